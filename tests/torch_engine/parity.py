"""The cases on which the engines are compared, and locate-anything.cpp's recorded answers.

After changing a case or the random model, record again with that engine's command:

    python -m tests.torch_engine.parity PATH/TO/locate-anything-cli
"""

import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import PIL.Image

from tests.torch_engine.random_model import random_tensors, write_model
from theia_grounding.model import Question
from theia_grounding.types import Image

RECORDED = Path(__file__).with_name("recorded.jsonl")
SEEDS = (2, 4)
# Stretched both ways, one way, not at all, from less than a cell, and past the 64 learnt places.
SIZES = ((201, 123), (84, 151), (112, 56), (19, 9), (933, 31))
MODES = ("slow", "hybrid", "fast")
ONE = "Locate the region that matches the following description: "
SEVERAL = "Locate all the instances that matches the following description: "
PROMPTS = {
    f"{ONE}the Save button.": Question(("the Save button",)),
    f"{ONE}the user's  3rd icon (2024)!.": Question(("the user's  3rd icon (2024)!",)),
    f"{ONE}Größe ändern 保存.": Question(("Größe ändern 保存",)),
    f"{SEVERAL}search field</c>close button.": Question(("search field", "close button")),
}
QUESTIONS = list(PROMPTS.values())


def picture(size, seed=0):
    """Patches of colour with grain, so that both the resampling and the layout matter."""
    (width, height), random = size, np.random.RandomState(seed)
    patches = random.randint(0, 200, (height // 11 + 1, width // 11 + 1, 4))
    colours = patches.repeat(11, 0).repeat(11, 1)[:height, :width]
    return Image.of((colours + random.randint(0, 56, colours.shape)).astype(np.uint8))


def in_thousandths(box, size):
    return [round(value * 1000 / side) for value, side in zip(box, size * 2, strict=True)]


def recorded():
    """For each (seed, size, mode), the [label, box] pairs of each prompt."""
    rows = map(json.loads, RECORDED.read_text(encoding="utf-8").splitlines())
    return {(row["seed"], tuple(row["size"]), row["mode"]): row["answers"] for row in rows}


def answers(model, size, mode, questions=QUESTIONS):
    found = model.ask(picture(size), questions, mode, 256).detections
    return [[[d.label, in_thousandths(d.box, size)] for d in each] for each in found]


def _reference(command, model, image, size, mode, prompt):
    arguments = ["--model", model, "--input", image, "--prompt", prompt, "--mode", mode]
    done = subprocess.run(
        [command, "detect", *arguments, "--threads", "1"], capture_output=True, check=True
    )
    stretched = tuple(side + -side % 28 for side in size)
    found = json.loads(done.stdout)["detections"]
    return [[each["label"], in_thousandths(each["box"], stretched)] for each in found]


def record(command, folder):
    for seed in SEEDS:
        model = write_model(folder / "model.gguf", random_tensors(seed))
        for size, mode in product(SIZES, MODES):
            image = folder / "image.png"
            PIL.Image.fromarray(picture(size).pixels[..., 2::-1]).save(image)
            found = [_reference(command, model, image, size, mode, text) for text in PROMPTS]
            yield json.dumps({"seed": seed, "size": size, "mode": mode, "answers": found}) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        RECORDED.write_text("".join(record(sys.argv[1], Path(scratch))), encoding="utf-8")
