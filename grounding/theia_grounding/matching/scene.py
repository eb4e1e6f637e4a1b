"""The controls of one image, indexed by every form of their names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from theia_grounding.icons.vocabulary import UNKNOWN
from theia_grounding.language import labels, lexicon
from theia_grounding.language.glossary import is_english, is_foreign
from theia_grounding.matching.captions import caption_of, mirrored_caption
from theia_grounding.matching.frames import are_parted, frames_in
from theia_grounding.matching.roles import CAPTIONED, CAPTIONS, FIELDS_AND_COMBOS, TICKS
from theia_grounding.types import Box, Control, Image
from theia_native import roles

SHOWN = "v:"
"""Before a key of the index that comes from what a field shows."""

_MOST_UNNAMED = 60
_MANY_TERMS = 5
_NUMBERED = re.compile(r"\d[.)]? +(\D.*)")
_AFTER_PICTURE = re.compile(r"[O0QX]([A-Z][a-z]{3,}.*)")
"""A ring, a magnifier or a cross that was read as the first letter."""
_EXPLAINED = re.compile(r"(\S+ .*?\S): \S")


class Scene:
    """Build it once to choose for many descriptions."""

    def __init__(
        self, controls: Sequence[Control], bounds: Box, image: Image | None = None
    ) -> None:
        """Without the image, colours and dialogs that are only drawn cannot be checked."""
        self.bounds, self.image = bounds, image
        self.controls = [control for control in controls if control.box.area > 0]
        self.by_key = {control.key: control for control in self.controls if control.key}
        self.names = self._names()
        self.fields = [
            i for i, control in enumerate(self.controls) if control.role in FIELDS_AND_COMBOS
        ]
        self.index: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, control in enumerate(self.controls):
            for key, score in _keys(control, self.names[number]):
                self.index[key].append((number, score))

    @cached_property
    def keys(self) -> list[str]:
        pairs = zip(self.controls, self.names, strict=True)
        return ["" if is_picture(control) else labels.key_of(name) for control, name in pairs]

    @cached_property
    def frames(self) -> list[Box]:
        return frames_in(self.image) if self.image else []

    @cached_property
    def is_english(self) -> bool:
        """Whether it shows many common terms, and at most one in another language."""
        keys = set(self.keys)
        return sum(map(is_foreign, keys)) <= 1 and sum(map(is_english, keys)) >= _MANY_TERMS

    @cached_property
    def pictures(self) -> list[int]:
        return [number for number, control in enumerate(self.controls) if is_picture(control)]

    @cached_property
    def icon_buttons(self) -> list[int]:
        """The buttons of a tree that are too narrow to show their names."""
        return [
            number
            for number, control in enumerate(self.controls)
            if control.role in roles.BUTTONS and not is_read_from_pixels(control)
            if control.box.width < 1.7 * control.box.height
        ]

    def wording(self, number: int) -> str:
        """A control's name, or failing that whatever else it says."""
        control = self.controls[number]
        return self.names[number] or control.description or control.value

    def are_parted(self, a: Box, b: Box) -> bool:
        return self.image is not None and are_parted(a, b, self.image)

    def ancestors(self, control: Control) -> Iterator[Control]:
        for _ in range(len(self.by_key)):  # Bounded, as a faulty tree can hold a cycle.
            if control.parent not in self.by_key:
                return
            control = self.by_key[control.parent]
            yield control

    def acting_role(self, control: Control) -> Control:
        """A label inside a button or a row of a tree acts as that button or row."""
        if control.role == "label":
            for ancestor in self.ancestors(control):
                if ancestor.role in {"button", "listitem", "treeitem", "tab", "menuitem", "link"}:
                    # In GTK 3, a tab holds its whole page too. From pixels, it is a caption.
                    may_be_off = ancestor.role == "tab" or is_read_from_pixels(control)
                    is_on_it = not may_be_off or ancestor.box.contains(*control.box.center)
                    return replace(control, role=ancestor.role) if is_on_it else control
        return control

    def _names(self) -> list[str]:
        """Trees often leave a field unnamed beside its label. Pixels come already named."""
        names = [control.name for control in self.controls]
        unnamed = [
            number
            for number, control in enumerate(self.controls)
            if not control.name and control.role in CAPTIONED
            if not is_read_from_pixels(control)
        ]
        if unnamed:
            leaves = [
                c
                for c in self.controls
                if c.role in CAPTIONS | FIELDS_AND_COMBOS | TICKS | {"button"}
            ]
            for number in unnamed[:_MOST_UNNAMED]:
                field = self.controls[number]
                caption = mirrored_caption(field, leaves) or caption_of(field, leaves)
                names[number] = caption.name if caption else ""
        return names


def is_read_from_pixels(control: Control) -> bool:
    return control.source in ("ocr", "icon")


def is_picture(control: Control) -> bool:
    """Its name is the concept that was recognised, not words on the screen."""
    return control.role == "icon" or (control.role == "image" and is_read_from_pixels(control))


def is_unknown(control: Control) -> bool:
    """An icon that the network could not name."""
    return control.name == UNKNOWN and is_picture(control)


def _keys(control: Control, name: str) -> Iterator[tuple[str, float]]:
    if is_picture(control):
        return
    field, read = control.role in FIELDS_AND_COMBOS, is_read_from_pixels(control)
    yield from forms_of(name, field, read)
    if control.description:
        weight = 0.8 if read and control.role in TICKS else 0.888
        yield from ((k, weight * score) for k, score in forms_of(control.description, field, read))
    if field and control.value:
        # Pixels cannot tell a dark prompt from content. Elsewhere, content is no name.
        may_be_prompt = read and not name
        for key, score in forms_of(control.value, field, read):
            yield SHOWN + key, 0.85 * score
            if may_be_prompt and not key.startswith("s:"):
                yield key, 0.85 * score


@lru_cache(16_384)
def forms_of(name: str, field: bool, read: bool) -> tuple[tuple[str, float], ...]:
    """Each key that a name answers to, and how well. Looser keys have a prefix of their own."""
    forms = {labels.key_of(labels.without_asides(name)): 0.9}
    if field:
        # "Enter your email address" is the Email field.
        words = labels.words_of(labels.without_asides(name))
        core = [word for word in words if word not in lexicon.FIELD_FILLERS - {"new"}]
        if len(core) > 1 and core[-1] in {"address", "number"}:
            forms["".join(core[:-1])] = 0.88
        forms["".join(core).removeprefix("请输入").removeprefix("输入")] = 0.92
    else:
        # "2. Destination" and "Avery 3111: square labels" go by their main words.
        if main := _NUMBERED.fullmatch(name) or _EXPLAINED.match(name):
            forms[labels.key_of(main[1])] = 0.84
        # "Log in / Register" offers both.
        parts = name.split("/")
        if len(parts) == 2 and (labels.has_ideographs(name) or " / " in name):
            forms |= {labels.key_of(part): 0.85 for part in parts}
    forms["s:" + labels.singular_key(name)] = 0.825
    if read:
        if pictured := _AFTER_PICTURE.fullmatch(name):
            forms[labels.key_of(pictured[1])] = 0.84
        forms["l:" + labels.lookalike_key(labels.without_asides(name))] = 0.83
        forms["l:" + labels.lookalike_key(name)] = 0.91
    forms[labels.key_of(name)] = 1.0
    return tuple((key, score) for key, score in forms.items() if key not in {"", "s:", "l:"})
