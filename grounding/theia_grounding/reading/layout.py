"""Turns the marks and frames of a page into controls with roles and names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from theia_grounding.language.glossary import translations
from theia_grounding.language.labels import key_of, words_of
from theia_grounding.matching.captions import caption_of, ends_in_colon, in_row
from theia_grounding.matching.roles import FIELDS, TOGGLES
from theia_grounding.reading.bare_fields import find_bare_fields
from theia_grounding.reading.faces import Face, find_faces
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import background_of, median, window
from theia_grounding.reading.texts import Mark, joined
from theia_grounding.reading.toggles import switch_at
from theia_grounding.types import Box, Control

_SHAPE_CONFIDENCE = 0.95
_MENUS = ("file", "edit", "view", "help", "tools", "window", "options")
_HEADING = 1.65


def find_controls(page: Page) -> list[Control]:
    faces = find_faces(page)
    faces += find_bare_fields(page, faces)
    taken = {mark for face in faces if face.role in ("button", "window") for mark in face.texts}
    taken |= {face.label for face in faces if face.label}
    # A field's content stays text as well, in case the "field" is a row, a tab or a cell.
    prompts = {mark for face in faces for mark in face.texts if _is_prompt(mark, face, page)}
    free = [mark for mark in page.texts if mark not in taken]
    menus = _menu_bars(free)
    texts = [
        _control("label" if mark in prompts else _text_role(mark, page, menus), mark.text, mark)
        for mark in free
    ]
    framed = {_face_control(face, page): face for face in faces}
    toggles = [
        Control(role, "", box, confidence=_SHAPE_CONFIDENCE, key=_key(role, box))
        for box, role in (*page.shapes.toggles, *_switches(page))
        if not any(face.box.contains(*box.center) for face in faces if face.role == "button")
    ]
    controls = _with_captions([*framed, *toggles, *texts], framed, page)
    return controls + [_control("text", mark.text, mark) for mark in _wrapped(free, page)]


def _switches(page: Page) -> list[tuple[Box, str]]:
    """Those whose knob or track is large enough to be a frame, unless they are known already."""
    found: list[Box] = []
    for frame in page.frames:
        box = frame.box
        sized = 1.3 <= box.height / page.unit <= 3.2 and box.width <= 2.3 * box.height
        if not sized or any(len(mark.text) > 1 for mark in page.contents.get(frame, ())):
            continue
        switch = switch_at(page.grey, box)
        known = (*found, *(other for other, _ in page.shapes.toggles))
        if switch and not any(other.intersect(switch) for other in known):
            found.append(switch)
    return [(box, "switch") for box in found]


def _is_prompt(mark: Mark, face: Face, page: Page) -> bool:
    return face.evident and face.box.width > 3 * face.box.height and page.is_faint(mark)


def _key(role: str, box: Box) -> str:
    return f"{role}@{box.x1},{box.y1},{box.x2}"


def _control(role: str, name: str, mark: Mark) -> Control:
    return Control(role, name, mark.box, confidence=mark.confidence, key=_key(role, mark.box))


def _face_control(face: Face, page: Page) -> Control:
    control = Control(face.role, "", face.box, confidence=_SHAPE_CONFIDENCE)
    control = replace(control, key=_key(face.role, face.box))
    if face.label:
        value = " ".join(mark.text for mark in face.texts)
        return replace(control, name=face.label.text.strip("-—_* "), value=value)
    if not face.texts:
        return control
    ordered = face.texts
    if not in_row(ordered[0].box, ordered[-1].box):
        ordered = tuple(sorted(ordered, key=lambda mark: mark.box.y1))
    shown = joined(ordered)
    control = replace(control, confidence=shown.confidence)
    if face.role not in FIELDS or (page.is_faint(shown) and face.role != "combobox"):
        return replace(control, name=shown.text)
    return replace(control, value=shown.text)


def _text_role(mark: Mark, page: Page, menus: set[Mark]) -> str:
    box = mark.box
    if mark in menus:
        return "menu"
    centred = abs(box.center[0] - page.bounds.center[0]) < 4 * page.unit
    if box.y2 < 1.9 * page.unit and centred and page.bounds.height > 20 * page.unit:
        if len(page.marks_in(Box(0, 0, box.x1 - round(page.unit), box.y2))) <= 3:
            return "window"
    if mark.text.endswith((":", "：")):
        return "label"
    if mark.text.endswith((".", "。")) and ".." not in mark.text and len(words_of(mark.text)) > 2:
        return "label"
    # By its letters, in case a picture is part of the line.
    large = [piece for piece in mark.pieces if piece.height > 1.1 * page.unit]
    is_large = box.height > _HEADING * page.unit and len(large) > max(2, len(mark.pieces) / 2)
    return "heading" if is_large else "text"


def _menu_bars(texts: Sequence[Mark]) -> set[Mark]:
    """Short words side by side, two of which are what menu bars usually hold."""
    usual = {key for name in _MENUS for key in (name, *translations(name))}
    known = [mark for mark in texts if key_of(mark.text) in usual]
    menus: set[Mark] = set()
    for seed in known:
        if seed in menus or sum(in_row(seed.box, mark.box) for mark in known) < 2:
            continue
        bars: list[list[Mark]] = []
        for mark in (each for each in texts if in_row(seed.box, each.box)):
            if not bars or mark.box.x1 - bars[-1][-1].box.x2 > 3.5 * seed.box.height:
                bars.append([])
            bars[-1].append(mark)
        for bar in bars:
            if len({key_of(mark.text) for mark in bar} & usual) >= 2:
                menus.update(bar)
    return menus


def _wrapped(texts: Sequence[Mark], page: Page) -> Iterator[Mark]:
    """Labels set in two or three centred lines, as under a desktop icon or on a ribbon."""
    for first in texts:
        lines = [first]
        while len(lines) < 3 and (following := _centred_under(lines[-1].box, page)):
            lines.append(following)
            if any(abs(line.box.x1 - first.box.x1) > 2 for line in lines):
                yield joined(lines)


def _centred_under(box: Box, page: Page) -> Mark | None:
    x = box.center[0]
    under = Box(x, box.y2, x + 1, box.y2 + round(1.4 * max(box.height, page.unit)))
    marks = page.marks_in(under) if box.width <= 14 * box.height else []
    return next((m for m in marks if len(m.text) > 1 and abs(m.box.center[0] - x) <= 3), None)


def _with_captions(
    controls: list[Control], faces: dict[Control, Face], page: Page
) -> list[Control]:
    """Names fields and tick boxes after the words beside them, which become their labels."""
    changed: dict[str, Control | None] = {}
    for control in controls:
        face = faces.get(control)
        if face and face.role == "button":
            changed |= _button_or_field(control, face, controls, page)
        if control.role not in FIELDS | TOGGLES or (face and face.label):
            continue
        caption = _caption(control, controls, page)
        if caption is None:
            if face and face.needs_caption:
                changed[control.key] = None
        elif face is None:
            name = _continued(caption, page)
            changed[control.key] = replace(control, name=name, confidence=caption.confidence)
            changed[caption.key] = replace(caption, parent=control.key)
        else:
            changed[control.key] = _captioned(control, caption)
            sure = _is_surely_caption(caption, control, face, controls)
            if sure:
                changed[caption.key] = replace(caption, role="label", parent=control.key)
            else:
                changed[control.key] = replace(control, description=caption.name)
    kept = (changed.get(control.key, control) for control in controls)
    return [control for control in kept if control]


def _button_or_field(
    button: Control, face: Face, controls: Sequence[Control], page: Page
) -> dict[str, Control]:
    """Text that fills a small field looks centred too. Its caption gives it away."""
    box = button.box
    tight = face.texts[0].box.x1 - box.x1 <= 0.7 * page.unit
    caption = _caption(button, controls, page)
    if caption is None or not in_row(caption.box, box):
        return {}
    if tight and ((button.name[0].isdigit() and len(button.name) > 1) or ends_in_colon(caption)):
        field = _captioned(replace(button, role="textbox", name="", value=button.name), caption)
        return {button.key: field, caption.key: replace(caption, role="label", parent=button.key)}
    return {button.key: replace(button, description=caption.name)} if ends_in_colon(caption) else {}


def _captioned(field: Control, caption: Control) -> Control:
    name = caption.name.rstrip(":：* ")
    return replace(field, name=name, description=field.name, confidence=caption.confidence)


def _caption(control: Control, controls: Sequence[Control], page: Page) -> Control | None:
    box = control.box
    top, bottom = box.y1 - 4 * page.unit, box.y2
    near = [c for c in controls if c.box.y2 > top and c.box.y1 < bottom and c is not control]
    near = [c for c in near if not c.box.contains(*box.center) and not box.contains(*c.box.center)]
    caption = caption_of(control, near)
    if caption is None or len(key_of(caption.name)) < 1 + caption.name.isascii():
        return None
    if control.role == "switch":
        # A settings row has its name over a line that explains it.
        stack = (c for c in near if abs(c.box.x1 - caption.box.x1) <= 4 and c.box.y2 > box.y1)
        return min((c for c in stack if c.role == "text"), key=lambda c: c.box.y1, default=caption)
    if control.role in TOGGLES:
        return caption
    ticks = [c for c in near if c.role in TOGGLES]
    if not ends_in_colon(caption) and any(caption_of(tick, near) is caption for tick in ticks):
        return None
    fits = caption.box.height <= max(0.8 * box.height, 1.3 * page.unit)
    return caption if fits and _on_one_ground(caption.box, box, page) else None


def _on_one_ground(caption: Box, field: Box, page: Page) -> bool:
    """Whether nothing, not even a change of shade, lies between a field and the words."""
    ground = background_of(window(page.grey, caption.grow(3)))
    beside = caption.x2 <= field.x1
    x, y = (field.x1 - 5, field.center[1]) if beside else (caption.x2 + 4, field.y1 - 5)
    spot = window(page.grey, Box(x - 1, y - 1, x + 1, y + 2))
    if field.x1 - caption.x2 > 12 and spot.size and abs(ground - median(spot)) > 7:
        return False
    if not beside and spot.size and abs(ground - median(spot)) > 14:
        return False
    between = window(page.grey, Box(caption.x2 + 8, caption.y1, field.x1 - 8, caption.y2))
    return not between.size or int(between.max()) - int(between.min()) < 30


def _is_surely_caption(
    caption: Control, field: Control, face: Face, controls: Sequence[Control]
) -> bool:
    """The last link of a navigation bar may well stand beside a search box."""
    ticks = (c for c in controls if c.role in TOGGLES and c.box.x2 <= caption.box.x1)
    if any(caption_of(tick, [caption]) for tick in ticks):
        return False
    if ends_in_colon(caption):
        return True
    if not in_row(caption.box, field.box):
        return face.evident or (face.needs_caption and not face.texts)
    reach = Box(
        caption.box.x1 - 3 * caption.box.height, caption.box.y1, caption.box.x1, caption.box.y2
    )
    in_bar = any(c.role == "text" and c.box.intersect(reach) for c in controls)
    if field.box.width < 2 * field.box.height and not field.value:
        return False
    far = field.box.x1 - caption.box.x2 > 6 * field.box.height
    return not in_bar and not (field.name and far)


def _continued(caption: Control, page: Page) -> str:
    """A tick box's label, with the line that it wraps onto."""
    box = caption.box
    if box.width > 16 * box.height:
        under = Box(box.x1, box.y2, box.x1 + 4, box.y2 + round(1.1 * box.height))
        for mark in page.marks_in(under):
            if mark.text[:1].islower():
                return f"{caption.name} {mark.text}"
    return caption.name
