"""Fits the ranking, and shows how it does on applications that it was not fitted to."""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from theia_grounding.icons import IconReader
from theia_grounding.language.clues import clues_in
from theia_grounding.matching import Scene, choose_in
from theia_grounding.matching.evidence import evidence_for
from theia_grounding.matching.suggestions import RASH, SURE, is_open
from theia_grounding.meaning import ranking
from theia_grounding.types import Hit, Image
from tools.meaning_model import cases, network
from tools.meaning_model.network import cross_validated, fitted
from tools.screens import application_of, layout_of

_EPOCHS = 8


@dataclass(frozen=True)
class Example(network.Example):
    ruled: Hit = field(kw_only=True)


def train(work: Path, icons: Path) -> None:
    examples = list(_examples(work, IconReader(icons)))
    _report(list(cross_validated(examples, _EPOCHS)))
    fitted(examples, _EPOCHS).save(ranking.FILE)


def _examples(work: Path, icons: IconReader) -> Iterator[Example]:
    (work / "read").mkdir(exist_ok=True)
    for path, own in cases.by_screen().items():
        image = Image.of(cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2BGRA))
        if not (kept := work / "read" / f"{path.name}.pkl").exists():
            layout = layout_of(image, [case.description for case in own])
            kept.write_bytes(pickle.dumps(layout.with_icons(icons)))
        scene = Scene(pickle.loads(kept.read_bytes()), image.bounds, image)
        for case in own:
            if is_open(case.description, ruled := choose_in(scene, case.description)):
                evidence = evidence_for(case.description, scene, ruled)
                right = np.array([case.is_met_by(control) for control, _ in evidence.offers])
                words, application = clues_in(case.description).words, application_of(path.name)
                is_refused = ruled.status == "not_found"
                yield Example(evidence.rows, right, application, words, is_refused, ruled=ruled)


def _report(ranked: Sequence[tuple[Example, list[float]]]) -> None:
    """Before the vetoes."""
    answered = Counter((e.right[0], p[0] < RASH) for e, p in ranked if e.ruled.control)
    for is_right, name in ((False, "wrong"), (True, "right")):
        overruled, kept = answered[is_right, True], answered[is_right, False]
        print(f"It overrules {overruled} of the rules' {overruled + kept} {name} answers.")
    ties = ((e, p[: len(e.ruled.candidates)]) for e, p in ranked if e.ruled.status == "ambiguous")
    settled = [e.right[np.argmax(p)] if max(p) >= SURE else None for e, p in ties]
    print(f"Of {len(settled)} ties, it settles {settled.count(True)} rightly", end=" ")
    print(f"and {settled.count(False)} wrongly.")
    refused = [(max(p), e.right[np.argmax(p)]) for e, p in ranked if e.was_refused]
    for least in (0.5, 0.6, 0.7, 0.8, 0.9):
        verdicts = [is_right for chance, is_right in refused if chance >= least]
        print(f"At {least}, it answers {len(verdicts)} of {len(refused)}", end=" ")
        print(f"refusals, {len(verdicts) - sum(verdicts)} of them wrongly.")
