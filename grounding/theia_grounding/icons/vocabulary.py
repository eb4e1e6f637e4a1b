"""From what an agent calls an icon to the concepts that the reader can name."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product

UNKNOWN, NO_ICON = "picture", ""
"""The network's answers for an icon of no concept, and for a mark that is no icon."""
SWATCH = "swatch"
"""The one concept that the detector tells, and not the icon network."""

# A sign counts only where it stands alone: "+" is a name, the hyphen of "three-dot" is not.
_WORD = re.compile(r"\w+|^[^\w\s](?= |$)|(?<=[ \"'(])[^\w\s\"'(),.:](?=[ \"')]|$)")
_ARTICLE = re.compile(r"^an? ")
_FILLER = frozenset(
    {
        "the", "this", "current", "selected", "button", "icon", "symbol", "toolbar",
        "tool", "toggle", "browser", "shaped", "click", "press", "tap", "on",
    }
)  # fmt: skip
_LONGEST_PHRASE = 8

Words = tuple[str, ...]


def concepts() -> tuple[str, ...]:
    """Every concept, in the order of the phrase table."""
    return tuple(_table())


def concepts_for(phrase: str) -> frozenset[str]:
    """The concepts that `phrase` may mean; none if it says more than a picture can show.

    Two names side by side ("settings gear", "Cut (scissors)") mean what both can mean.
    """
    words = _words(phrase)
    if len(words) > _LONGEST_PHRASE:
        return frozenset()
    index = _index()
    if words in index:
        return index[words]
    halves = ((words[:cut], words[cut:]) for cut in range(1, len(words)))
    return frozenset(
        concept
        for first, second in halves
        if first in index and second in index
        for concept in index[first] & index[second]
    )


def phrases_of(concept: str) -> list[str]:
    patterns = _table().get(concept, ())
    return [spelling for pattern in patterns for spelling in _spellings(pattern)]


def _words(phrase: str) -> Words:
    text = _ARTICLE.sub("", phrase.casefold().strip()).replace("&", " and ")
    text = "ellipsis" if text in {"...", "…"} else text
    return tuple(word for word in _WORD.findall(text) if word not in _FILLER)


def _spellings(pattern: str) -> Iterator[str]:
    choices = [
        [*slot[1:-1].split("|"), ""] if slot.startswith("[") else slot.split("|")
        for slot in pattern.split()
    ]
    return (" ".join(chosen) for chosen in product(*choices))


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


@cache
def _index() -> dict[Words, frozenset[str]]:
    index = defaultdict(set)
    for concept, patterns in _table().items():
        for pattern in (concept, *patterns):
            for spelling in _spellings(pattern):
                index[_words(spelling)].add(concept)
    return {words: frozenset(meant) for words, meant in index.items() if words}
