"""Rebuilds detector.onnx or captions.npz."""

import argparse
import os
import random
from functools import partial
from pathlib import Path

STEPS = 32_000


def main() -> None:
    # onnxruntime reads this when it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from theia_grounding.roles.detector import MODEL
    from tools.detector_model import captions, crops, network, screens
    from tools.role_model.screens import draw

    parser = argparse.ArgumentParser(prog="python -m tools.detector_model", description=__doc__)
    parser.add_argument("network", choices=("detector", "captions"))
    parser.add_argument("work", type=Path, help="a folder for fonts, themes and drawn screens")
    arguments = parser.parse_args()
    real = list(screens.real_screens())
    drawn = list(screens.drawn_screens(draw(arguments.work.absolute())))
    if arguments.network == "captions":
        captions.train(real, drawn)
        return
    shown = ([screen.unscaled() for screen in each] for each in (real, drawn))
    network.export(network.trained(partial(crops.draw, *shown, random.Random(0)), STEPS), MODEL)


if __name__ == "__main__":
    main()
