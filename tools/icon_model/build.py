"""The steps from icon sets to a trained and measured network."""

import random
from pathlib import Path

from tools.icon_model import drawn, evaluate, network, samples, sets

TEXT_SCRAPS = 1500
TRAINING_SAMPLES = 280_000
EPOCHS = 3
LIBRARY_SAMPLES = 30_000
TEST_SAMPLES = 4000


def build(work: Path, model: Path, measure_only: bool) -> None:
    rng = random.Random(0)
    labels = sets.Labels()
    pictures = [p for s in sets.icon_sets() for p in sets.pictures(s, labels, work)]
    known = [p for p in pictures if not p.source.held_out]
    scraps = [*drawn.scraps_of_widgets(rng), *drawn.scraps_of_text(rng, TEXT_SCRAPS)]
    cast = samples.stages([*known, *drawn.marks(rng), *scraps])
    if not measure_only:
        trained = network.train(samples.draw(cast, TRAINING_SAMPLES, rng), EPOCHS)
        network.export(trained, model)

    rng = random.Random(1)
    unseen = [p for p in pictures if p.source.held_out]
    unseen_cast = samples.stages([*unseen, *drawn.scraps_of_text(rng, TEXT_SCRAPS // 10)])
    evaluate.report(
        model,
        samples.draw(cast, LIBRARY_SAMPLES, rng),
        samples.draw(unseen_cast, TEST_SAMPLES, rng),
    )
