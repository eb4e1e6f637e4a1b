"""Takes a scene's screenshot on a private desktop, with its controls' boxes for labelling.

Writes the image, NAME.controls.jsonl, and NAME.overlay.png with the boxes numbered as in that file.
"""

import argparse
import json
import shlex
import subprocess
import time
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageDraw

from theia_native.children import spawn_bound
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.desktop import Desktop
from theia_native.elements import TreeQuery
from theia_native.geometry import Rect
from theia_native.roles import INTERACTIVE
from theia_native.virtual import VirtualDesktop

HERE = Path(__file__).parent
STEP_SECONDS = 2.5
JPEG_QUALITY = 75
CHROMIUM = (
    "chromium --no-sandbox --test-type --no-first-run --disable-gpu --start-maximized "
    "--disable-background-networking --disable-component-update --password-store=basic "
    "--force-renderer-accessibility"
)
FOLDERS = ("Documents", "Downloads", "Music", "Pictures", "Projects")
FILES = {
    "notes.txt": "Shopping list\n\napples\nbread\ncoffee beans\n",
    "budget.csv": "item,cost\nrent,900\nfood,300\n",
}


@dataclass(frozen=True)
class Scene:
    command: str
    steps: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    size: tuple[int, int] = (1280, 800)
    jpeg: bool = False
    wait: float = 10


def furnish(home: Path, scene: Scene) -> None:
    for folder in FOLDERS:
        (home / folder).mkdir(exist_ok=True)
    for name, text in (FILES | scene.files).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")


def play(scene: Scene, env: Mapping[str, str]) -> None:
    time.sleep(scene.wait)
    for step in scene.steps:
        subprocess.run(["xdotool", *shlex.split(step)], env=env, check=True)
        time.sleep(STEP_SECONDS)


def controls(desktop: Desktop) -> Iterator[tuple[str, str, tuple[int, int, int, int]]]:
    for window in desktop.windows.stack():
        tree = window.kind != "popup" and desktop.accessibility.tree(window, TreeQuery(timeout=30))
        for element in tree.elements if tree else ():
            if element.role in INTERACTIVE and (box := element.box):
                yield element.role, element.name, (box.x, box.y, box.right, box.bottom)


def record(desktop: Desktop, scene: Scene, stem: Path) -> None:
    pixels = desktop.screen.grab(Rect(0, 0, *scene.size)).pixels
    image = Image.fromarray(pixels[..., 2::-1])
    image.save(stem.with_suffix(".jpg" if scene.jpeg else ".png"), quality=JPEG_QUALITY)
    pen = ImageDraw.Draw(image)
    with stem.with_suffix(".controls.jsonl").open("w", encoding="utf-8") as listing:
        for number, (role, name, box) in enumerate(controls(desktop), 1):
            print(json.dumps({"role": role, "name": name, "box": box}), file=listing)
            pen.rectangle(box, outline="red")
            pen.text(box[:2], str(number), "magenta")
    image.save(stem.with_suffix(".overlay.png"))


def capture(scene: Scene, stem: Path) -> None:
    with VirtualDesktop(*scene.size) as virtual:
        env = virtual.env | {"GSETTINGS_BACKEND": "keyfile"}
        furnish(Path(env["HOME"]), scene)
        command = scene.command.format(chromium=CHROMIUM, pages=shlex.quote(str(HERE / "pages")))
        application = spawn_bound(shlex.split(command), env=env | scene.env, cwd=env["HOME"])
        desktop = open_desktop(DesktopOptions(env))
        try:
            play(scene, env)
            record(desktop, scene, stem)
        finally:
            desktop.close()
            application.kill()
            application.wait()


def main() -> None:
    sets = tomllib.loads((HERE / "scenes.toml").read_text(encoding="utf-8"))
    scenes = {name: Scene(**fields) for each in sets.values() for name, fields in each.items()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", choices=scenes, metavar="SCENE", help="a name in scenes.toml")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    capture(scenes[arguments.scene], arguments.folder / arguments.scene)


if __name__ == "__main__":
    main()
