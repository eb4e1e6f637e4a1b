"""Holds candidates to every part of a description besides the name.

A part holds for a candidate, fails for it, or cannot be checked. One that fails rules it out. One
that cannot be checked might have told rivals apart, so it leaves them rivals.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from theia_grounding.language.labels import key_of
from theia_grounding.language.lexicon import COLOURS, PANELS
from theia_grounding.language.pictures import pictures_for
from theia_grounding.language.query import Place, Query, Relation
from theia_grounding.language.sentences import understand
from theia_grounding.matching import geometry
from theia_grounding.matching.candidates import candidates_for
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.colours import share_of
from theia_grounding.matching.containers import container
from theia_grounding.matching.dialogs import is_cross
from theia_grounding.matching.geometry import Candidate, leaders
from theia_grounding.matching.landmarks import (
    OPPOSITES,
    are_apart,
    is_anothers,
    is_past_a_caption,
    is_that_way,
    may_be_in,
)
from theia_grounding.matching.roles import CAPTIONS
from theia_grounding.matching.scene import Scene, is_picture
from theia_grounding.types import Box, Control

Find = Callable[[Sequence[Query]], list[Control]]
"""Whatever bears a name, of any role."""

_CLOSE, _WIDE = 0.11, 0.25
_TRACE, _MOSTLY_GREY = 0.03, 0.7
_PALE = frozenset({"pale", "light"})
_OWN_WINDOW = frozenset({"bar", "screen", "corner", "header", "app", "application", "browser"})


class Sieve:
    """One query's candidates, as its parts leave them."""

    def __init__(self, candidates: list[Candidate], query: Query, scene: Scene, find: Find) -> None:
        self.left, self.unchecked = candidates, query.vague
        self._query, self._scene, self._find = query, scene, find
        self._area: Box | None = None
        self._by_aliases()
        self._by_colour()
        self._by_state()
        loose = []
        for relation in query.relations:
            if relation.direction == "within" and self._by_container(relation):
                continue
            if relation.required:
                self.left = self._related(self.left, relation, self._anchors(relation))
            else:
                loose.append(relation)
        # A side of some other thing says nothing until that thing is found.
        if query.place and not query.ordinal:
            self._by_place(query.place)
        for relation in loose:
            self._by_landmark(relation)
        self._by_purpose()

    def _by_state(self) -> None:
        if (checked := self._query.checked) is not None:
            self.left = [each for each in self.left if each.control.checked in (checked, None)]

    def _by_purpose(self) -> None:
        """Of two curved arrows, the one "to undo" is that which means so."""
        words = self._query.purpose.split()
        if len(self.left) > 1 and words and all(is_picture(each.control) for each in self.left):
            meant = pictures_for(self._query.purpose) or pictures_for(words[0])
            self.left = [each for each in self.left if each.control.name in meant] or self.left

    def _by_aliases(self) -> None:
        if len(self.left) < 2 or not self._query.aliases:
            return
        readings = (replace(alias, kind="any", certainty=1) for alias in self._query.aliases)
        found = [c.control for query in readings for c in candidates_for(query, self._scene, False)]
        agreed = [c for c in self.left if any(c.control.box.intersect(f.box) for f in found)]
        self.left = agreed or self.left

    def _by_colour(self) -> None:
        colours, image = self._query.colours, self._scene.image
        is_pale = not _PALE.isdisjoint(self._query.label.split())
        if not colours and not is_pale and all(is_picture(each.control) for each in self.left):
            # "Green arrow" is the name of no picture, but of an arrow that is green.
            colours = frozenset(COLOURS[w] for w in self._query.label.split() if w in COLOURS)
        if not colours:
            return
        if image is None:
            self.unchecked = True
            self.left = self.left if self._query.label else []
            return
        hues = colours - {"grey"}

        def shows(box: Box) -> float:
            if hues:
                return max(share_of(hue, box, image) for hue in hues)
            return float(share_of("grey", box, image) >= _MOSTLY_GREY)

        shares = [shows(each.control.box.grow(2)) for each in self.left]
        least = max(_TRACE, max(shares, default=0) / 3)
        coloured = [each for each, share in zip(self.left, shares, strict=True) if share >= least]
        if not coloured and self._query.label:
            # The colour may be that of the picture by its words, and grey may be that of its ink.
            coloured = [
                each
                for each in self.left
                if not hues
                or shows(_with_picture(each.control)) > _TRACE * is_picture(each.control)
            ]
            self.unchecked = True
        self.left = coloured

    def _by_container(self, relation: Relation) -> bool:
        """Whether that settled it."""
        if not self.left:
            return True
        found = container(relation.anchor, self._scene)
        self._area = self._area or found.area
        verdicts = [(each, found.holds(each.control)) for each in self.left]
        self.left = [each for each, verdict in verdicts if verdict is not False]
        rivals = leaders(self.left, _WIDE if found.is_plain else _CLOSE)
        held = [each for each, verdict in verdicts if verdict and each in rivals]
        self.left = held or self.left
        return bool(held)

    def _by_place(self, place: Place) -> None:
        """A weaker match, such as an icon, wins only if no better one is on that side."""
        bounds = self._area or self._scene.bounds
        if self._area:
            place = replace(place, of_image=True)
        close = leaders(self.left, _CLOSE)
        better = [each for each in close if geometry.on_side(each.control.box, place, bounds)]
        self.left = geometry.at_place(better or leaders(self.left, _WIDE), place, bounds)

    def _by_landmark(self, relation: Relation) -> None:
        """It is only described, so it may not be made out, or be taken for something else."""
        is_section = relation.direction == "within"
        if is_section:
            self.left = [c for c in self.left if may_be_in(c.control, relation.anchor, self._scene)]
        pictured = any(is_picture(c.control) or is_cross(c.control) for c in self.left)
        if len(self.left) < 2 and is_section and not pictured:
            return
        anchors = self._anchors(relation)
        close = leaders(self.left, _CLOSE if is_section else _WIDE)
        if related := self._related(close, relation, anchors):
            self.left = related
        else:
            self.unchecked = True
            if anchors and not is_section:
                self.left = [c for c in self.left if is_that_way(c.control, relation, anchors)]
        if relation.anchor.rpartition(" ")[2].strip(".") not in _OWN_WINDOW:
            # Every window, tab and banner has a cross, so it is known only by what it is on.
            self.left = [
                each
                for each in self.left
                if not is_cross(each.control) or any(in_row(a, each.control.box) for a in anchors)
            ]

    def _related(
        self, candidates: list[Candidate], relation: Relation, anchors: list[Box]
    ) -> list[Candidate]:
        direction, scene = relation.direction, self._scene
        if direction == "within" and relation.anchor.rpartition(" ")[2] in PANELS:
            direction = "below"  # What is level with a panel's title belongs to the next panel.
        if direction == "near" and not self._query.label:
            candidates = [c for c in candidates if not is_anothers(c.control, anchors)]

        if direction == "row":
            candidates = [c for c in candidates if not is_past_a_caption(c.control, anchors, scene)]

        def distance(box: Box) -> float | None:
            each = (geometry.distance_towards(direction, anchor, box) for anchor in anchors)
            return min((d for d in each if d is not None), default=None)

        if self._query.ordinal:
            # The rows of a form lie close together, so a count stays on one of them if it can.
            level = direction == "row" and [c for c in candidates if distance(c.control.box) == 0]
            return level or [c for c in candidates if distance(c.control.box) is not None]
        if not self._query.label and direction in OPPOSITES and are_apart(anchors, scene):
            # Each of two landmarks that are alike has its own neighbour.
            each = (self._related(candidates, relation, [anchor]) for anchor in anchors)
            return list(dict.fromkeys(candidate for found in each for candidate in found))
        nearest = geometry.nearest(candidates, distance)
        if not nearest and direction == "below" and self._query.label and relation.required:
            # What is "under" a heading is in its section, however that is laid out.
            words = [each for each in candidates if not is_picture(each.control)]
            return self._related(words, Relation("within", "", required=True), anchors)
        if direction != "within":
            return nearest
        # Neighbours are in the same section, whichever is nearer to its heading.
        return [
            c for c in candidates if any(c is n or geometry.side_by_side(c, n) for n in nearest)
        ]

    def _anchors(self, relation: Relation) -> list[Box]:
        return anchors_of(relation, self._scene, self._find) if self.left else []


def anchors_of(relation: Relation, scene: Scene, find: Find) -> list[Box]:
    """Anything that bears the name will do as a landmark, whatever its role."""
    anchor, direction = relation.anchor, relation.direction
    queries = understand(anchor)
    has_role = any(query.kind not in ("any", "text") for query in queries)
    queries += understand(f"the {anchor.removesuffix(chr(39) + 's')}")
    if direction == "within" or (has_role and not relation.required):
        queries += understand(anchor.rpartition(" ")[0])
    if direction in ("row", "near") or (direction == "within") == relation.required:
        queries += tuple(replace(query, partial=True) for query in queries)
    found = find([query for query in queries if query.label or relation.required])
    keys = {control.key for control in found if control.key}
    if direction in ("below", "right") and not has_role:
        # "The field below Name" is under the word, which may well be that field's own caption.
        words = {key_of(control.name) for control in found}
        captions = [
            control
            for control, key in zip(scene.controls, scene.keys, strict=True)
            if control.role in CAPTIONS and key in words and (control.parent in keys or not keys)
        ]
        if direction == "right":
            found = [c for c in found if not any(in_row(c.box, own.box) for own in captions)]
        else:
            found = [c for c in found if not any(_is_over(own, c) for own in captions)]
        found += captions
    return [control.box for control in found]


def _is_over(caption: Control, field: Control) -> bool:
    return caption.parent == field.key != "" and not in_row(caption.box, field.box)


def _with_picture(control: Control) -> Box:
    box, size = control.box, min(control.box.height, 24)
    if control.role in CAPTIONS:
        return Box(box.x1 - 3 * size, box.y1 - 4 * size, box.x2 + size, box.y2 + size)
    return box.grow(size // 4)
