"""Reads the marked steps of steps.txt, and makes more of them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from theia_grounding.language.tokens import Tokens, tokenise

FILE = Path(__file__).with_name("steps.txt")
_TAGS = {"[": "name", "<": "role", "~": "which", "|": "value", "{": "where"}
_MARKED = re.compile(r"(\[.*?\]|<.*?>|~.*?~|\|.*?\||\{.*?\})")
_NAME = re.compile(r"""(?<=\[)(?P<quote>["'“]?)(?P<name>[^\]]*?)["'”]?(?P<stop>[,.;]?)(?=\])""")
_WHERE = re.compile(r"(?<=\{)[a-z][^}]*?(?=[,.;]?\})")


@dataclass(frozen=True)
class Step:
    action: str
    tokens: Tokens
    tags: list[str]


def lines() -> list[str]:
    return [line for line in FILE.read_text("utf-8").splitlines() if line and line[0] != "#"]


def parsed(line: str) -> Step:
    action, _, marked = line.replace(" — ", " , ").partition(": ")
    text, letters = "", []
    for part in filter(None, _MARKED.split(marked)):
        tag = _TAGS.get(part[0], "other")
        words = part if tag == "other" else part[1:-1]
        first = len(words.split(" ")[0])
        text += words
        letters += [tag] * first + ["more of where" if tag == "where" else tag] * len(words[first:])
    tokens, tags, at = tokenise(text), [], 0
    for token in tokens:
        at = max(text.casefold().find(token.text.casefold(), at), at)
        is_stop = not (token.word or token.quoted) and letters[at] == "name"
        is_last = letters[at + len(token.text) :][:1] != ["name"]
        tags.append("other" if is_stop and is_last and token.text in ",.;" else letters[at])
        at += len(token.text)
    return Step(action, tokens, tags)


def varied(written: Sequence[str], rng: random.Random) -> Iterator[Step]:
    """Without end. Names and places change steps, so that the words around them must tell."""
    names = defaultdict(list)
    for match in filter(None, map(_NAME.search, written)):
        names[match["name"].islower()].append(match["name"])
    places = [place for line in written for place in _WHERE.findall(line)]
    # An observation from one step can open another.
    openings = [m[1] for line in written if (m := re.match(r"\w+: ([A-Z][^[<~|{]+\. )[A-Z]", line))]

    def renamed(match: re.Match[str]) -> str:
        is_lower = match["name"].islower() and not match["quote"]
        name = rng.choice(names[is_lower]) if rng.random() < 0.6 else match["name"]
        is_quoted = bool(match["quote"]) != (rng.random() < 0.3 and not is_lower)
        return (f'"{name}"' if is_quoted else name) + match["stop"]

    while True:
        action, _, text = rng.choice(written).partition(": ")
        text = _NAME.sub(renamed, text)
        if rng.random() < 0.25:
            text = _WHERE.sub(lambda _: rng.choice(places), text)
        if rng.random() < 0.06 and text[0].isupper():
            text = rng.choice(openings) + text
        if rng.random() < 0.03:
            action, text = "click", f"[{rng.choice(names[False])}]"
        if rng.random() < 0.08:
            text = text.lower()
        elif rng.random() < 0.15 and text[0].isalpha():
            text = text[0].swapcase() + text[1:]
        yield parsed(f"{action}: {text}")
