"""Interface wording, from Debian's packages and imagined. None is of a held-out application."""

import re
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import polib

from theia_grounding.meaning.vectors import words_in
from tools.debian import unpacked

_CATALOGUES = (
    "libgtk-3-common", "gimp-data", "vlc-l10n", "audacity-data", "rhythmbox-data",
    "evolution-common", "gnome-control-center-data", "nautilus-data", "kate5-data",
    "python3-django", "shotwell-common",
)  # fmt: skip
_DIALOGS = ("libreoffice-common", "libreoffice-calc", "libreoffice-writer", "libreoffice-impress")
_TIPS = ("AtkObject::accessible-description", "tooltip-text", "tooltip_text")
_ACCESSIBLE = "child[@internal-child='accessible']/object/property"
_LONGEST = 16


def _plain(text: str) -> str:
    """Its first sentence, without markup."""
    first = re.split(r"\.\s|\n", re.sub(r"<.*?>|%\S+|\{.*?\}|^.*\|", "", text))[0]
    return " ".join(words_in(first)[:_LONGEST])


def messages(work: Path) -> set[str]:
    folders = (unpacked(name, work / name) for name in _CATALOGUES)
    files = (path for folder in folders for path in folder.glob("**/de/LC_MESSAGES/*.mo"))
    texts = {_plain(entry.msgid) for path in files for entry in polib.mofile(str(path))}
    return {text for text in texts if text and text.isascii()}


def synonyms() -> list[tuple[str, str]]:
    lines = Path(__file__).with_name("synonyms.txt").read_text(encoding="utf-8").splitlines()
    return [pair for line in lines[1:] for pair in permutations(line.split(", "), 2)]


def tooltips(work: Path) -> set[tuple[str, str]]:
    """Labels, each with what its control is said to do."""
    files = (path for name in _DIALOGS for path in unpacked(name, work / name).rglob("*.ui"))
    return {pair for path in files for pair in _tooltips_in(path) if all(pair)}


def _tooltips_in(path: Path) -> Iterator[tuple[str, str]]:
    widgets = list(ElementTree.parse(path).iter("object"))
    said = [
        {p.get("name"): p.text or "" for p in (*w.findall("property"), *w.findall(_ACCESSIBLE))}
        for w in widgets
    ]
    captions = {s.get("mnemonic-widget", s.get("mnemonic_widget")): s.get("label") for s in said}
    for widget, own in zip(widgets, said, strict=True):
        if label := own.get("label") or (widget.get("id") and captions.get(widget.get("id"))):
            yield from ((_plain(label), _plain(own[tip])) for tip in _TIPS if tip in own)


def purposes() -> list[tuple[str, str]]:
    """Labels, each with something that may be wanted of its control."""
    lines = Path(__file__).with_name("purposes.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(" = ") for line in lines[1:])
    return [(label, wish) for label, wishes in rows for wish in wishes.split("; ")]
