"""Trains the network that marks the words of a step, on steps.txt."""

import argparse
from collections import Counter

import torch

from theia_grounding.language.name_spans import names_in
from theia_grounding.language.tagger import MODEL, tag
from tools.step_model import network, steps

STEPS = 9000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.step_model", description=__doc__)
    parser.add_argument("--check", action="store_true", help="keep every tenth step for a score")
    is_check = parser.parse_args().check
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    written = steps.lines()
    learned = [line for number, line in enumerate(written) if number % 10 or not is_check]
    learner = network.Network(learned)
    network.train(learner, learned, STEPS)
    network.export(learner, MODEL)
    if is_check:
        report([steps.parsed(line) for line in written[::10]])


def report(unseen: list[steps.Step]) -> None:
    verdicts = Counter()
    for step in (each for each in unseen if each.action != "none"):
        places = range(len(step.tokens))
        found = [list(places[span]) for span in names_in(tag(step.tokens)[0])]
        right = [index for index in places if step.tags[index] == "name"]
        verdicts["right" if right in found else "wrong" if found else "unsure"] += 1
    print(dict(verdicts))


if __name__ == "__main__":
    main()
