"""Takes the processor away from a program that a test started."""

import threading
from contextlib import contextmanager

import psutil

from tests.support.waiting import wait_until


@contextmanager
def frozen(pid):
    process = psutil.Process(pid)
    process.suspend()
    try:
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
        yield
    finally:
        process.resume()


@contextmanager
def starved(pid, seconds=0.12):
    """It runs only for a moment between pauses of that length, as on a busy machine."""
    done = threading.Event()

    def starve():
        while not done.wait(0.02):
            with frozen(pid):
                done.wait(seconds)

    thread = threading.Thread(target=starve)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
