"""The steps from icon sets to a trained and measured network."""

import random
from functools import partial
from pathlib import Path

from theia_grounding.icons.vocabulary import NO_ICON
from tools.icon_model import drawn, evaluate, network, real, samples, sets

TEXT_SCRAPS = 1500
ROUNDS, RATE = 32, 4e-3
LAST_ROUNDS, LAST_RATE = 4, 8e-4
TEST_SAMPLES = 8000
UNVERSED = "unversed.onnx"
"""The network before it has seen the dev screens' icons. The ranking is fitted to its guesses."""


def build(work: Path, model: Path, measure_only: bool) -> None:
    rng = random.Random(0)
    labels = sets.Labels()
    pictures = [p for s in sets.icon_sets() for p in sets.pictures(s, labels, work)]
    if not measure_only:
        known = [p for p in pictures if not p.source.held_out]
        scraps = [*drawn.scraps_of_widgets(rng), *drawn.scraps_of_text(rng, TEXT_SCRAPS)]
        stages = samples.stages([*known, *drawn.marks(rng), *scraps])
        cuttings, net = list(real.cuttings()), network.untrained()
        no_icons = [each for each in cuttings if each.classes == (NO_ICON,)]
        network.train(net, partial(samples.draw, [*stages, *no_icons], rng=rng), ROUNDS, RATE)
        network.export(net, work / UNVERSED)
        with_real = partial(samples.draw, [*stages, *cuttings], rng=rng)
        network.train(net, with_real, LAST_ROUNDS, LAST_RATE)
        network.export(net, model)

    rng = random.Random(1)
    unseen = [p for p in pictures if p.source.held_out]
    cast = samples.stages([*unseen, *drawn.scraps_of_text(rng, TEXT_SCRAPS // 10)])
    evaluate.report(model, samples.draw(cast, TEST_SAMPLES, rng))
