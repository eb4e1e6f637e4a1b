"""Rebuilds vectors.npz and ranking.npz. WORK keeps the downloads and the screens' readings."""

import argparse
from pathlib import Path

from tools.meaning_model import ranker, words

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("work", type=Path, metavar="WORK")
parser.add_argument("icons", type=Path, metavar="ICONS", help="tools.icon_model's unversed.onnx")
parser.add_argument("--ranking-only", action="store_true", help="keep the word vectors")
arguments = parser.parse_args()
arguments.work.mkdir(parents=True, exist_ok=True)
if not arguments.ranking_only:
    words.train(arguments.work)
ranker.train(arguments.work, arguments.icons)
