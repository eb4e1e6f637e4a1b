"""Trains a role network on interfaces that it draws, and on the screens of the dev cases."""

import argparse
import os
from pathlib import Path

STEPS = {"boxes": 14_000, "tabs": 3000}


def main() -> None:
    # onnxruntime reads this when it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from theia_grounding.roles.network import MODEL, TABS_MODEL
    from tools.role_model import network, samples, screens, tabs

    parser = argparse.ArgumentParser(prog="python -m tools.role_model", description=__doc__)
    parser.add_argument("network", choices=STEPS, help="what it judges")
    parser.add_argument("work", type=Path, help="a folder for fonts, themes and drawn screens")
    arguments = parser.parse_args()
    folder = screens.draw(arguments.work.absolute())
    if arguments.network == "boxes":
        roles, model = samples.ROLES, MODEL
        real = [*samples.real_samples(), *samples.named_samples()]
        examples = samples.balanced(list(samples.drawn_samples(folder)), real)
    else:
        roles, model = tabs.ROLES, TABS_MODEL
        examples = [*tabs.drawn_samples(folder), *tabs.real_samples()]
    learner = network.Network(roles)
    network.train(learner, examples, STEPS[arguments.network])
    network.export(learner, model)


if __name__ == "__main__":
    main()
