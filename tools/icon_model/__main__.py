"""Builds the icon network from openly licensed icon sets, and measures it on others."""

import argparse
import os
from pathlib import Path


def main() -> None:
    # onnxruntime reads this when it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from theia_grounding.icons.reader import MODEL
    from tools.icon_model.build import build

    parser = argparse.ArgumentParser(prog="python -m tools.icon_model", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the downloaded icon sets")
    parser.add_argument("--model", type=Path, default=MODEL, help="the file to write")
    parser.add_argument("--measure-only", action="store_true", help="keep the model as it is")
    build(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
