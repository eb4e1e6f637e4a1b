"""Scores how well each control's name answers to a label.

A name with more or fewer words is another command: "Save" is not "Save As". The loose rules below
each say why they are safe, and are tried only when nothing bears the name itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from theia_grounding.language import labels
from theia_grounding.language.glossary import is_foreign, is_term, translations
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.matching.roles import FIELDS_AND_COMBOS, TICKS
from theia_grounding.matching.scene import SHOWN, Scene, forms_of, is_read_from_pixels
from theia_grounding.types import Control

Scores = Iterator[tuple[int, float]]

_TRANSLATED = 0.9
_AS_SAID = 1.17
"""Content counts nearly as a name does, where the description says that it is content."""
_REVERSING = (
    "不",
    "非",
    "未",
    "取消",
    "全部",
    "所有",
    "自动",
    "另",
    "重新",
    "退出",
    "删除",
    "关闭",
)
SIGNS = {
    name: frozenset(signs)
    for names, signs in (
        ("plus", "+"),
        ("minus subtract", "-"),
        ("times multiply multiplication * ×", "×*"),
        ("divide division / ÷", "÷/"),
        ("equals equal", "="),
        ("percent percentage", "%"),
    )
    for name in names.split()
}
_BROWSERS = ("firefox", "chrome", "google chrome", "chromium", "microsoft edge", "safari", "opera")


def strict_scores(query: Query, scene: Scene) -> Scores:
    label = query.label
    for key in _keys_of(label):
        yield from scene.index.get(key, ())
        yield from _by_content(key, query, scene)
    for key in translations(label) | SIGNS.get(labels.key_of(label), frozenset()):
        if key in scene.index and key.isascii() and is_foreign(key) and scene.is_english:
            continue  # "Extras" is Tools in German, and something else in English.
        yield from ((n, score * _TRANSLATED) for n, score in scene.index.get(key, ()))
        yield from ((n, score * _TRANSLATED) for n, score in _by_content(key, query, scene))


def _keys_of(label: str) -> tuple[str, ...]:
    return (
        labels.key_of(label),
        "l:" + labels.lookalike_key(label),
        "s:" + labels.singular_key(label),
    )


def _by_content(key: str, query: Query, scene: Scene) -> Scores:
    """Only for "the field containing Ada". A drop-down list also goes by the option it shows."""
    for number, score in scene.index.get(SHOWN + key, ()):
        is_list = scene.controls[number].role == "combobox" and query.kind != "field"
        if query.partial:
            yield number, score * _AS_SAID
        elif key[:1].isdigit() and query.kind in ("field", "box"):
            yield number, score  # No caption is a number.
        elif is_list and not key.startswith("s:"):
            yield number, score


def goes_by_content(description: str, field: Control, read: Control) -> bool:
    """Whether the description calls a tree's field by its content, and not as pixels caption it."""
    content = {key for key, _ in forms_of(field.value, True, True)}
    is_captioned = read.name and read.value
    keys = (key for q in understand(description) if not q.partial for key in _keys_of(q.label))
    return not is_captioned and not content.isdisjoint(keys)


def loose_scores(query: Query, scene: Scene) -> Scores:
    words = labels.words_of(query.label)
    key = "".join(words)
    if not key:
        return
    yield from _misread(key, words, scene)
    yield from _cut_short(key, words, scene)
    yield from _part_of_name(query, words, scene)
    yield from _compounds(query, scene)
    if key in {"browser", "webbrowser", "internetbrowser"}:
        for browser in _BROWSERS:
            yield from _application(labels.words_of(browser), scene)
    elif query.kind == "icon" or words[-1] == "browser":
        yield from _application(tuple(w for w in words if w not in {"web", "browser"}), scene)


def _misread(key: str, words: tuple[str, ...], scene: Scene) -> Scores:
    """A letter or two wrong, where the recogniser had its doubts. Never "Plan A" for "Plan B"."""
    # In Russian, one letter turns "enable" into "disable" and "log in" into "log out".
    if len(key) < 5 or labels.has_other_script(key):
        return
    near = process.extract(
        key, scene.keys, scorer=Levenshtein.distance, score_cutoff=1 + len(key) // 14
    )
    telling = [word for word in words if len(word) < 3 or not word.isalpha()]
    for other, distance, number in near:
        control = scene.controls[number]
        doubt = (1 - control.confidence) * len(other)
        shown = labels.words_of(scene.names[number])
        # An upright stroke can be lost without a doubt.
        stroke_lost = len(other) < len(key) and _without_strokes(key) == _without_strokes(other)
        plausible = doubt >= 0.15 * distance or (stroke_lost and is_read_from_pixels(control))
        if plausible and set(telling) <= set(shown):
            yield number, 0.84


def _without_strokes(key: str) -> str:
    return key.replace("i", "").replace("l", "")


def _cut_short(key: str, words: tuple[str, ...], scene: Scene) -> Scores:
    """ "Quarterly rep…" ends inside a word, so its ellipsis is not that of "Save…"."""
    for number, shown in enumerate(scene.keys):
        name = scene.names[number]
        # A long label may be cut off by the edge of its panel, with no ellipsis to show it.
        is_cut = len(shown) >= (7 if name.endswith(("..", "…")) else 20)
        begins = is_cut and key.startswith(shown)
        if begins and not is_term(shown) and not _ends_a_word(shown, words):
            yield number, 0.8


def _ends_a_word(start: str, words: tuple[str, ...]) -> bool:
    return start in accumulate(words)


def _part_of_name(query: Query, words: tuple[str, ...], scene: Scene) -> Scores:
    """Nobody spells out a whole sentence: "the terms checkbox" will do."""
    key = "".join(words)
    for number, control in enumerate(scene.controls):
        if query.partial:
            shown = (control.name, control.value, control.description)
            if any(holds(labels.words_of(text), words) for text in shown):
                yield number, 0.84
        elif key in scene.keys[number] and holds(
            name := labels.words_of(scene.names[number]), words
        ):
            negated = {"not", "no", "dont", "never"} & (set(name) - set(words))
            if control.role in TICKS and query.kind in ("checkbox", "switch", "radio", "box"):
                if len(name) >= len(words) + 3 and not negated:
                    yield number, 0.78
            elif control.role in FIELDS_AND_COMBOS and query.kind in ("field", "box", "combo"):
                if "/" in scene.names[number]:
                    continue  # "First/last name" stands for several fields.
                if 4 <= len(name) <= 8 or (name[0] == words[0] and _is_prompt(name, len(words))):
                    yield number, 0.8
            elif (
                query.ordinal
                and query.kind != "any"
                and not query.among_several
                and name[: len(words)] == words
            ):
                yield number, 0.8  # "The last Import button" is one of several Import somethings.
            elif len(words) >= 4 and name[: len(words)] == words and len(name) >= len(words) + 3:
                yield number, 0.78


def _is_prompt(name: tuple[str, ...], length: int) -> bool:
    """ "Filter by name" and "Message Ada" go by their first word; "Password hint" does not."""
    joined = not {"by", "with", "for", "or", "in", "to"}.isdisjoint(name[length : length + 1])
    return joined or name[0] in {"message", "filter", "find", "ask", "reply", "comment"}


def holds(name: tuple[str, ...], words: tuple[str, ...]) -> bool:
    return any(name[start : start + len(words)] == words for start in range(len(name)))


def _compounds(query: Query, scene: Scene) -> Scores:
    """A Chinese compound ends in what it is: 纸张大小 (paper size) is the Size button."""
    terms = tuple(t for t in translations(query.label) if len(t) > 1 and labels.has_ideographs(t))
    if not terms or query.kind == "any":
        return
    for number, shown in enumerate(scene.keys):
        compound = len(shown) <= 4 and shown.endswith(terms) and not is_term(shown)
        if compound and not shown.startswith(_REVERSING):
            yield number, 0.76


def _application(words: tuple[str, ...], scene: Scene) -> Scores:
    """A launcher adds to the product's name: "Firefox Web Browser", "Firefox W…", "Firefox ESR"."""
    key = "".join(words)
    for number, shown in enumerate(scene.keys):
        if key and shown.startswith(key):
            rest = shown.removeprefix(key)
            if "webbrowser".startswith(rest) or rest in {"browser", "esr"}:
                yield number, 0.88
