"""Builds the icon network from openly licensed icon sets, and measures it on others."""

import argparse
import random
from pathlib import Path

from theia_grounding.icons.reader import MODEL
from tools.icon_model import drawn, evaluate, network, samples, sets

TEXT_SCRAPS = 1500
LIBRARY_SAMPLES = 30_000
TEST_SAMPLES = 4000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.icon_model", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the downloaded icon sets")
    parser.add_argument("--model", type=Path, default=MODEL, help="the file to write")
    parser.add_argument("--samples", type=int, default=280_000)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--measure-only", action="store_true", help="keep the model as it is")
    arguments = parser.parse_args()

    rng = random.Random(0)
    labels = sets.Labels()
    pictures = [p for s in sets.icon_sets() for p in sets.pictures(s, labels, arguments.work)]
    known = [p for p in pictures if not p.source.held_out]
    scraps = [*drawn.scraps_of_widgets(rng), *drawn.scraps_of_text(rng, TEXT_SCRAPS)]
    cast = samples.stages([*known, *drawn.marks(rng), *scraps])
    if not arguments.measure_only:
        trained = network.train(samples.draw(cast, arguments.samples, rng), arguments.epochs)
        network.export(trained, arguments.model)

    rng = random.Random(1)
    unseen = [p for p in pictures if p.source.held_out]
    unseen_cast = samples.stages([*unseen, *drawn.scraps_of_text(rng, TEXT_SCRAPS // 10)])
    evaluate.report(
        arguments.model,
        samples.draw(cast, LIBRARY_SAMPLES, rng),
        samples.draw(unseen_cast, TEST_SAMPLES, rng),
    )


if __name__ == "__main__":
    main()
