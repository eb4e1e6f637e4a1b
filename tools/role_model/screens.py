"""Draws random interfaces in Chromium, GTK, Qt and Tk, which say what they have drawn where."""

import json
import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
from playwright.sync_api import sync_playwright

from tests.support.chromium import CLOSED_NETWORK
from theia_grounding import language
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.geometry import Rect
from theia_native.virtual import VirtualDesktop
from tools.debian import unpacked

HERE = Path(__file__).parent
_FONTS = {
    "fonts-dejavu-core": ("DejaVu Sans", "DejaVu Sans", "DejaVu Sans Mono"),
    "fonts-liberation2": ("Liberation Sans", "Liberation Sans", "Liberation Serif"),
    "fonts-cantarell": ("Cantarell",),
    "fonts-open-sans": ("Open Sans", "Open Sans"),
    "fonts-roboto-unhinted": ("Roboto",),
    "fonts-inter": ("Inter", "Inter"),
    "fonts-lato": ("Lato",),
    "fonts-crosextra-carlito": ("Carlito",),
    "fonts-wqy-microhei": (),
    "fonts-font-awesome": (),
}
_GTK_THEMES = {
    "arc-theme": ("Arc", "Arc-Dark"),
    "greybird-gtk-theme": ("Greybird",),
    "materia-gtk-theme": ("Materia", "Materia-compact"),
    "numix-gtk-theme": ("Numix",),
    "breeze-gtk-theme": ("Breeze",),
    "yaru-theme-gtk": ("Yaru", "Yaru-dark"),
    "mate-themes": ("Menta", "TraditionalOk"),
}
_QT_STYLES = ("qt5-style-plugins", "kde-style-breeze", "libkf5kirigami2-5", "libkf5style5")
_LIBRARIES = "usr/lib/x86_64-linux-gnu"
_SCREEN = (1400, 900)
# How many screens at which scale.
_PAGES = {1: 330, 1.25: 40, 1.5: 25, 2: 35}
_FORMS = {"gtk": {1: 75, 2: 9}, "qt": {1: 90, 2: 9}, "tk": {1: 70}, "adwaita": {1: 70, 2: 6}}


def draw(work: Path) -> Path:
    """The folder of the screens: NAME.png, and NAME.json with its controls."""
    folder = work / "screens"
    folder.mkdir(parents=True, exist_ok=True)
    env = _with_looks(work)
    order = {
        "words": _words(),
        "fonts": [name for names in _FONTS.values() for name in names],
        "themes": ["Adwaita"] * 5 + [name for names in _GTK_THEMES.values() for name in names],
    }
    for scale, count in _PAGES.items():
        _draw_pages(_missing(folder, f"page-{scale}x", count), scale, order, env)
    for toolkit, counts in _FORMS.items():
        for scale, count in counts.items():
            if stems := _missing(folder, f"{toolkit}-{scale}x", count):
                _draw_forms(stems, toolkit, scale, order, env)
    return folder


def _missing(folder: Path, kind: str, count: int) -> list[Path]:
    stems = (folder / f"{kind.replace('.', '_')}-{number}" for number in range(count))
    return [stem for stem in stems if not stem.with_suffix(".json").exists()]


def _seed(stem: Path) -> int:
    return int.from_bytes(stem.name.encode()) % 2_147_483_646 + 1


def _words() -> list[str]:
    """The glossary's terms, most of them English."""
    lines = Path(language.__file__).with_name("glossary.txt").read_text("utf-8").splitlines()
    rows = [re.split(r"\s*[|=:,;]\s*", line) for line in lines if line and line[0] != "#"]
    terms = [row[0] for row in rows] * 4 + [row[n % len(row)] for n, row in enumerate(rows)]
    return [term.capitalize() for term in terms if term]


def _with_looks(work: Path) -> dict[str, str]:
    """An environment in which the fonts, themes and styles are found."""
    fonts, themes, styles = (
        [unpacked(name, work / name) for name in names]
        for names in (_FONTS, _GTK_THEMES, _QT_STYLES)
    )
    folders = "".join(f"<dir>{each}</dir>" for each in fonts)
    (config := work / "fonts.conf").write_text(
        f"<fontconfig><include>/etc/fonts/fonts.conf</include>{folders}"
        f"<cachedir>{work / 'font-cache'}</cachedir></fontconfig>"
    )
    return {
        "FONTCONFIG_FILE": str(config),
        "XDG_DATA_DIRS": ":".join([*(f"{each}/usr/share" for each in themes), "/usr/share"]),
        "QT_PLUGIN_PATH": ":".join(f"{each}/{_LIBRARIES}/qt5/plugins" for each in styles),
        "LD_LIBRARY_PATH": ":".join(f"{each}/{_LIBRARIES}" for each in styles),
        "NO_AT_BRIDGE": "1",
        "GSK_RENDERER": "cairo",
    }


def _draw_pages(
    stems: list[Path], scale: float, order: dict[str, Any], env: dict[str, str]
) -> None:
    if not stems:
        return
    script = (HERE / "page.js").read_text("utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[*CLOSED_NETWORK, "--disable-gpu"],
            env={**os.environ, **env},
        )
        page = browser.new_page(viewport={"width": 1000, "height": 700}, device_scale_factor=scale)
        for stem in stems:
            controls = page.evaluate(script, order | {"seed": _seed(stem)})
            page.screenshot(path=stem.with_suffix(".png"), caret="initial")
            stem.with_suffix(".json").write_text(json.dumps(controls))


def _draw_forms(
    stems: list[Path], toolkit: str, scale: int, order: dict[str, Any], env: dict[str, str]
) -> None:
    (file := stems[0].parent.with_name("order.json")).write_text(
        json.dumps(order | {"seed": _seed(stems[0])})
    )
    command = ["/usr/bin/python3", HERE / f"toolkits/{toolkit}.py", file]
    size = (_SCREEN[0] * scale, _SCREEN[1] * scale)
    scaled = {"GDK_SCALE": str(scale), "QT_SCALE_FACTOR": str(scale)}
    with (
        VirtualDesktop(*size) as display,
        closing(open_desktop(DesktopOptions(display.env))) as desktop,
        subprocess.Popen(
            command, env=display.env | env | scaled, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as app,
    ):
        for stem, line in zip(stems, app.stdout, strict=False):
            form = json.loads(line)
            factor = scale if toolkit == "qt" else 1
            x, y, right, bottom = (edge * factor for edge in form["client"])
            client = Rect(x, y, min(right, size[0]) - x, min(bottom, size[1]) - y)
            cv2.imwrite(stem.with_suffix(".png"), desktop.screen.grab(client).pixels[..., :3])
            for each in form["controls"]:
                each["box"] = [
                    v * factor - at for v, at in zip(each["box"], (x, y) * 2, strict=True)
                ]
            stem.with_suffix(".json").write_text(json.dumps(form["controls"]))
            app.stdin.write(b"\n")
            app.stdin.flush()
        app.kill()
