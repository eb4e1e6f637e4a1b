"""The controls of a scene that a description may mean."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from theia_grounding.language.labels import SHORTCUT, key_of
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.roles import CAPTIONED, CAPTIONS, FIELDS_AND_COMBOS, TICKS, fit
from theia_grounding.matching.scene import Scene, is_picture, is_read_from_pixels, is_unknown
from theia_grounding.meaning.likeness import Offer
from theia_grounding.types import Control

_MOST, _ARROW = 2000, 7
_known: WeakKeyDictionary[Scene, list[tuple[Control, Offer]]] = WeakKeyDictionary()


def offers_for(scene: Scene) -> list[tuple[Control, Offer]]:
    if scene not in _known:
        _known[scene] = _offers(scene)
    return _known[scene]


def _offers(scene: Scene) -> list[tuple[Control, Offer]]:
    pairs = [
        (control, scene.wording(number))
        for number, control in enumerate(scene.controls)
        if fit("any", control) and control.role != "image"
    ][:_MOST]
    owners: dict[str, list[Control]] = {}
    for control, name in pairs:
        if control.role not in CAPTIONS:
            for words in (name, control.value, _tooltip(control)):
                owners.setdefault(key_of(words), []).append(control)
    lines = [c for c, _ in pairs if c.role == "text" and is_read_from_pixels(c)]

    def is_part(words: Control) -> bool:
        """A caption, or several lines that pixels offer as one wrapped label."""
        box = words.box
        if any(_is_caption(words, owner) for owner in owners.get(key_of(words.name), ())):
            return True
        inner = (c for c in lines if c.box.height < box.height and box.contains(*c.box.center))
        return " " in words.name and any(c.name[:1].isupper() and c.box.y1 > box.y1 for c in inner)

    return [
        (control, offer)
        for control, name in pairs
        if not (control.role in CAPTIONS and (SHORTCUT.fullmatch(name) or is_part(control)))
        if len(name) > 1 or control.role not in CAPTIONS
        if control.role != "icon" or not any(_adorns(control, line) for line in lines)
        for offer in _with_tooltip(control, _offer(control, name, scene))
    ]


def _with_tooltip(control: Control, offer: Offer) -> list[Offer]:
    """The ranking learned from pixels, which have no tooltips. So one passes for a second label."""
    is_told = offer.tooltip not in ("", offer.name) and not is_read_from_pixels(control)
    return [offer, Offer(offer.tooltip, offer.role)] if is_told else [offer]


def is_same(one: Control, other: Control) -> bool:
    return (one.box.contains(*other.box.center) and other.box.contains(*one.box.center)) or (
        one.name == other.name
        and one.box.grow(2 * one.box.height).intersect(other.box) is not None
        and one.role != other.role
    )


def family_of(control: Control) -> str:
    """What is counted together. The little arrow on a tool's button is no tool."""
    box = control.box
    if control.role in FIELDS_AND_COMBOS:
        return "field"
    if is_picture(control):
        is_arrow = control.name.endswith("chevron") and min(box.width, box.height) <= _ARROW
        return "arrow" if is_arrow else "icon"
    if control.role == "button" and len(control.name) <= 1:
        return "icon"
    return "tick" if control.role in TICKS else control.role


def offer_of(control: Control, scene: Scene) -> Offer:
    return _offer(control, scene.wording(scene.controls.index(control)), scene)


def _offer(control: Control, name: str, scene: Scene) -> Offer:
    role = scene.acting_role(control).role
    return Offer(_own_name(control, name), role, _tooltip(control), _shown(control))


def _tooltip(control: Control) -> str:
    """From pixels, the words before a labelled tick box may be a control of their own."""
    is_guess = control.role in TICKS and control.name and is_read_from_pixels(control)
    return "" if is_guess else control.description


def _is_caption(words: Control, owner: Control) -> bool:
    is_captioned = owner.role in CAPTIONED
    is_near = in_row(words.box, owner.box) or owner.box.grow(2 * words.box.height).intersect(
        words.box
    )
    return owner.box.contains(*words.box.center) or (is_captioned and bool(is_near))


def _adorns(icon: Control, words: Control) -> bool:
    gap = words.box.x1 - icon.box.x2
    return 0 <= gap <= 1.5 * icon.box.height and len(words.name) > 2 and in_row(icon.box, words.box)


def _shown(control: Control) -> str:
    return control.value if control.role == "combobox" else ""


def _own_name(control: Control, name: str) -> str:
    """What a field holds is not its name."""
    is_content = name == control.value and control.role != "combobox"
    return "" if is_content or is_unknown(control) else name
