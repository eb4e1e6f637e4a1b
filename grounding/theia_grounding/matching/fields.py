"""Finds a field that is called otherwise than its caption reads."""

from __future__ import annotations

from theia_grounding.language import labels, lexicon
from theia_grounding.language.query import Query
from theia_grounding.matching.captions import in_row, leads_to
from theia_grounding.matching.geometry import distance_towards
from theia_grounding.matching.names import Scores, holds
from theia_grounding.matching.roles import CAPTIONS, FIELDS_AND_COMBOS
from theia_grounding.matching.scene import SHOWN, Scene
from theia_grounding.types import Box

_SMALL_WORDS = frozenset({"a", "an", "the", "at", "of", "for", "in", "on", "to"})
_LONGEST_HEADING, _DEEPEST_SECTION = 5, 8
"""In words, and in heights of a field."""


def field_scores(query: Query, scene: Scene) -> Scores:
    words = labels.words_of(query.label)
    if query.kind not in ("field", "box", "combo", "any") or not words:
        return
    if query.kind == "any":
        if (
            words[0] not in lexicon.COMMANDS | lexicon.SOFT_VERBS
            and words[:1] not in lexicon.PREPOSITIONS
        ):
            yield from _by_heading(words, scene)  # "Add Folder" is a command.
        return
    yield from _by_heading(words, scene)
    yield from _by_loose_caption("".join(words), scene)
    yield from _by_group("".join(words), query, scene)
    yield from _by_value(query, words, scene)
    yield from _by_unit(words, scene)
    if len(words) > 1:
        yield from _gist(words, scene)
    if len(words) > 1 and query.kind != "combo":
        core = "".join(word for word in words if word not in lexicon.FIELD_QUALIFIERS)
        # "The file name field" is the Name field of a file dialog.
        named = scene.index.get(core or words[-1], ())
        yield from (
            (n, 0.8 * score) for n, score in named if scene.controls[n].role in FIELDS_AND_COMBOS
        )


def with_shared_captions(scores: dict[int, float], query: Query, scene: Scene) -> dict[int, float]:
    """One caption may stand before two numbers, or before a number and the list of its units."""
    named, shared = sorted(scores.keys() & scene.fields), dict(scores)
    if query.ordinal and len(named) == 1:
        return shared | dict.fromkeys(_sharing_caption(named[0], scene), scores[named[0]])
    for number in named if query.kind == "combo" else ():
        lists = [n for n in _sharing_caption(number, scene) if scene.controls[n].role == "combobox"]
        if lists and scene.controls[number].role != "combobox":
            shared[lists[0]] = shared.pop(number)
    return shared


def _sharing_caption(number: int, scene: Scene) -> list[int]:
    """The fields without a name that follow this one along its row."""
    box, sharing = scene.controls[number].box, []
    for other in sorted(scene.fields, key=lambda each: scene.controls[each].box.x1):
        after = scene.controls[other].box
        if in_row(box, after) and 0 <= after.x1 - box.x2 <= 3 * box.height:
            if len(scene.names[other]) > 1:
                break
            box = after
            sharing.append(other)
    return sharing


def _by_heading(words: tuple[str, ...], scene: Scene) -> Scores:
    """ "Page height" is the Height that is nearest under some words about the page."""
    said = _telling(words)
    distances: dict[int, float] = {}
    for number in scene.fields:
        caption = _telling(labels.words_of(labels.without_asides(scene.names[number])))
        if caption and caption < said:
            near = _from_heading(said - caption, scene.controls[number].box, scene)
            distances |= {number: near} if near is not None else {}
    if distances:
        yield min(distances, key=distances.__getitem__), 0.78


def _from_heading(topic: set[str], field: Box, scene: Scene) -> float | None:
    headings = (
        control.box
        for control in scene.controls
        if control.role in CAPTIONS and control.box.x1 < field.x2
        if field.y1 - control.box.y2 <= _DEEPEST_SECTION * field.height
        if len(words := labels.words_of(control.name)) <= _LONGEST_HEADING
        if topic <= _telling(words) and not scene.are_parted(control.box, field)
    )
    distances = (distance_towards("within", heading, field) for heading in headings)
    return min((each for each in distances if each is not None), default=None)


def _telling(words: tuple[str, ...]) -> set[str]:
    return {word.removesuffix("s") for word in words if word not in _SMALL_WORDS}


def _by_value(query: Query, words: tuple[str, ...], scene: Scene) -> Scores:
    """ "The duration that reads 5 seconds" need not be the whole of its caption."""
    for value in (alias.label for alias in query.aliases if alias.partial):
        for number, _ in scene.index.get(SHOWN + labels.key_of(value), ()):
            if _telling(words) & _telling(labels.words_of(scene.names[number])):
                yield number, 0.84


def _by_unit(words: tuple[str, ...], scene: Scene) -> Scores:
    """ "The seconds box" holds a number of them, and says so in it or just after it."""
    named = (scene.controls[number] for number, _ in scene.index.get("".join(words), ()))
    places = [control.box for control in named if control.role == "text"]
    for number in scene.fields:
        box, shown = scene.controls[number].box, labels.words_of(scene.controls[number].value)
        is_after = any(in_row(box, at) and 0 <= at.x1 - box.x2 <= 1.5 * box.height for at in places)
        if shown and shown[0][0].isdigit() and (shown[1:] == words or is_after):
            yield number, 0.77


def _gist(words: tuple[str, ...], scene: Scene) -> Scores:
    """ "Right margin column" is the field after "Display right margin at column:"."""
    for number in scene.fields:
        for caption in (scene.names[number], scene.controls[number].description):
            shown = labels.words_of(caption)
            telling = tuple(word for word in shown if word not in _SMALL_WORDS)
            if len(shown) >= 4 and holds(telling, words) and 2 * len(words) > len(telling):
                yield number, 0.78


def _by_loose_caption(key: str, scene: Scene) -> Scores:
    """A field without a name, close after or under these very words."""
    named = (scene.controls[number] for number, score in scene.index.get(key, ()) if score == 1)
    unnamed = [n for n in scene.fields if not any(map(str.isalpha, scene.names[n]))]
    for caption in (control for control in named if control.role in CAPTIONS):
        yield from ((n, 0.77) for n in unnamed if leads_to(caption, scene.controls[n].box))


def _by_group(key: str, query: Query, scene: Scene) -> Scores:
    """A tree's group lends its heading to the only field or drop-down list that it holds."""
    named = (scene.controls[number] for number, score in scene.index.get(key, ()) if score == 1)
    for group in (control for control in named if control.role == "group" and control.key):
        held = [n for n in scene.fields if group in scene.ancestors(scene.controls[n])]
        keys = {scene.controls[n].key for n in held}
        outermost = [n for n in held if scene.controls[n].parent not in keys]
        lists = [n for n in outermost if scene.controls[n].role == "combobox"]
        if len(meant := lists if query.kind == "combo" else outermost) == 1:
            yield meant[0], 0.77
