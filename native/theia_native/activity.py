"""Whether a program is at work."""

import contextlib
import sys

import psutil

_AT_WORK = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)


def is_at_work(pid: int) -> bool:
    """Whether one of its threads or child processes runs, or waits to. Only Linux tells."""
    if sys.platform != "linux":
        return False
    ids: list[int] = []
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        ids += [thread.id for thread in process.threads()]
        ids += [child.pid for child in process.children(recursive=True)]
    return any(map(_wants_a_processor, ids))


def _wants_a_processor(task_id: int) -> bool:
    try:
        return psutil.Process(task_id).status() in _AT_WORK
    except psutil.Error:
        return False
