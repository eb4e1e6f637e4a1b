"""Runs the role networks, once for each look that a box has. tools/role_model trains them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from xxhash import xxh3_128_intdigest

from theia_grounding.networks import load_network
from theia_grounding.priority import give_way_if_asked
from theia_grounding.roles.view import around, excerpt_of, view_of
from theia_grounding.types import Box
from theia_native.cache import Cache
from theia_native.roles import Role

MODEL = Path(__file__).with_name("roles.onnx")
TABS_MODEL = Path(__file__).with_name("tabs.onnx")
_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class Guess:
    role: Role
    """`other` for what is no control: a panel, a row, a cell, a tab, a picture or a letter."""
    chances: dict[Role, float]
    checked: float
    disabled: float


_known: Cache[tuple[Path, int], Guess] = Cache(_REMEMBERED)


def guess(grey: NDArray[np.uint8], box: Box) -> Guess:
    """Of a rectangle or a mark."""
    return _guess(MODEL, grey, box)


def chance_of_tab(grey: NDArray[np.uint8], words: Box) -> float:
    """Many tabs have no frame, so they are judged by what lies around their words."""
    return _guess(TABS_MODEL, grey, around(words)).chances["tab"]


def _guess(model: Path, grey: NDArray[np.uint8], box: Box) -> Guess:
    excerpt = excerpt_of(grey, box)
    key = model, xxh3_128_intdigest(excerpt.data, seed=box.width << 16 | box.height)
    if (known := _known.get(key)) is None:
        give_way_if_asked()
        session, roles = _loaded(model)
        sizes = np.array([(box.width, box.height)], np.float32)
        given = {"views": view_of(excerpt)[None], "sizes": sizes}
        *chances, checked, disabled = session.run(None, given)[0][0].tolist()
        by_role = dict(zip(roles, chances, strict=True))
        known = Guess(max(by_role, key=by_role.__getitem__), by_role, checked, disabled)
        _known.put(key, known)
    return known


@cache
def _loaded(model: Path) -> tuple[onnxruntime.InferenceSession, list[Role]]:
    session, metadata = load_network(model)
    return session, json.loads(metadata["roles"])
