"""The pause between two looks at something that is waited for."""

import time
from collections.abc import Callable
from threading import Event

_SOONEST_S, _SLICE_S, _LONGEST_S = 0.001, 0.01, 0.2


def pause_between_looks(
    pause: Callable[[float], None],
    news: Event | None,
    waited_s: float,
    left_s: float,
    poll_s: float,
) -> None:
    """Short at first, since most of what is waited for is a moment away.

    `news` was asked for before the last look, and ends the pause. Some changes bring none, so there
    is another look all the same. Without it, looks come every `poll_s`. `pause` may raise.
    """
    gap = min(_SOONEST_S + waited_s / 2, poll_s if news is None else _LONGEST_S, left_s)
    until = time.monotonic() + gap
    pause(gap if news is None else min(gap, poll_s / 2))
    while news and (rest := until - time.monotonic()) > 0 and not news.wait(min(rest, _SLICE_S)):
        pause(0)
