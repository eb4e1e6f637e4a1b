"""Trains the skimming network on text that it draws in openly licensed fonts."""

import argparse
import os
import random
from pathlib import Path

LINES = 250_000
EPOCHS = 3


def main() -> None:
    # onnxruntime reads this when it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from theia_grounding.reading.skimmer import MODEL
    from tools.skim_model import network
    from tools.skim_model.drawing import Typesetter
    from tools.skim_model.phrases import Phrases

    parser = argparse.ArgumentParser(prog="python -m tools.skim_model", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the downloaded fonts and phrases")
    parser.add_argument("--model", type=Path, default=MODEL, help="the file to write")
    arguments = parser.parse_args()
    rng = random.Random(0)
    typesetter = Typesetter(arguments.work, Phrases(arguments.work, rng), rng)
    lines = [typesetter.line() for _ in range(LINES)]
    network.export(network.train(lines, EPOCHS, rng), arguments.model)


if __name__ == "__main__":
    main()
