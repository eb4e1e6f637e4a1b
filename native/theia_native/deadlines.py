"""Deadlines for system calls that have none of their own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from theia_native.errors import NotRespondingError

T = TypeVar("T")


def call_within(seconds: float, who: str, call: Callable[[], T]) -> T:
    """Run `call` on a thread of its own, which is left behind if it overruns."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
            outcome.set_exception(error)

    threading.Thread(target=run, name="deadline", daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise NotRespondingError(
            f"{who} did not answer within {seconds:g} s.", "Wait for it to recover, then try again."
        ) from None
