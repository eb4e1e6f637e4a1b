"""Fits the ranking, and shows how it does on applications that it was not fitted to."""

import pickle
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from theia_grounding.icons import IconReader
from theia_grounding.matching import Scene, choose_in
from theia_grounding.matching.evidence import evidence_for
from theia_grounding.matching.suggestions import RASH, is_open
from theia_grounding.meaning import ranking
from theia_grounding.reading.page_layout import PageLayout
from theia_grounding.reading.pixels import grey_of
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.shapes import find_shapes
from theia_grounding.reading.skimmer import Skimmer
from theia_grounding.reading.transcript import Transcript
from theia_grounding.reading.triage import Triage
from theia_grounding.types import Control, Image
from tools.meaning_model import cases, network

_FOLDS = 5


@dataclass(frozen=True)
class Example(network.Example):
    fold: int


def train(work: Path, icons: Path) -> None:
    examples = list(_examples(work, IconReader(icons)))
    _report(
        [
            (each, ranking.chances(each.rows, weights))
            for fold in range(_FOLDS)
            for weights in [network.fitted([each for each in examples if each.fold != fold])]
            for each in examples
            if each.fold == fold
        ]
    )
    halved = {name: each.astype(np.float16) for name, each in network.fitted(examples).items()}
    np.savez_compressed(ranking.FILE, allow_pickle=False, **halved)


def _controls(image: Image, descriptions: Sequence[str], icons: IconReader) -> list[Control]:
    """As much as a search reads."""
    with ThreadPoolExecutor(1) as pool:
        shapes = find_shapes(grey_of(image.pixels))
        triage = Triage(descriptions, shapes)
        transcript = Transcript(shapes.grey, Skimmer(pool), Recogniser(pool), triage.expected)
        transcript.skim(triage.possible, triage.may_be_wanted)
        transcript.resolve_doubts()
        transcript.skim(triage.prose, triage.may_be_in)
        return PageLayout(image, shapes, transcript).with_icons(icons)


def _examples(work: Path, icons: IconReader) -> Iterator[Example]:
    (work / "read").mkdir(exist_ok=True)
    for path, own in cases.by_screen().items():
        image = Image.of(cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2BGRA))
        if not (kept := work / "read" / f"{path.name}.pkl").exists():
            kept.write_bytes(pickle.dumps(_controls(image, [c.description for c in own], icons)))
        scene = Scene(pickle.loads(kept.read_bytes()), image.bounds, image)
        fold = zlib.crc32(re.split("[-.]", path.name)[0].encode()) % _FOLDS
        for case in own:
            if is_open(case.description, ruled := choose_in(scene, case.description)):
                evidence = evidence_for(case.description, scene, ruled)
                right = np.array([case.is_met_by(control) for control, _ in evidence.offers])
                yield Example(evidence.rows, right, ruled.control is None, fold)


def _report(ranked: Sequence[tuple[Example, list[float]]]) -> None:
    """Before the vetoes."""
    answered = Counter((e.right[0], p[0] < RASH) for e, p in ranked if not e.was_refused)
    for is_right, name in ((False, "wrong"), (True, "right")):
        overruled, kept = answered[is_right, True], answered[is_right, False]
        print(f"It overrules {overruled} of the rules' {overruled + kept} {name} answers.")
    refused = [(max(p), e.right[np.argmax(p)]) for e, p in ranked if e.was_refused]
    for least in (0.5, 0.6, 0.7, 0.8, 0.9):
        verdicts = [is_right for chance, is_right in refused if chance >= least]
        print(f"At {least}, it answers {len(verdicts)} of {len(refused)}", end=" ")
        print(f"refusals, {len(verdicts) - sum(verdicts)} of them wrongly.")
