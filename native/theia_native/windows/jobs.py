"""A job object through which Windows ends our workers when this process ends."""

from ctypes import byref, sizeof
from functools import cache

from theia_native.windows.api import closing, win32
from theia_native.windows.structs import JOBOBJECT_EXTENDED_LIMIT_INFORMATION

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_PROCESS_TERMINATE, _PROCESS_SET_QUOTA = 0x1, 0x100


def bind_to_this_process(pid: int) -> None:
    """That process, and those it starts, die with this one, however it ends."""
    with closing(win32.OpenProcess(_PROCESS_TERMINATE | _PROCESS_SET_QUOTA, False, pid)) as process:
        win32.AssignProcessToJobObject(_job(), process)


@cache
def _job() -> int:
    """Never closed and never inherited: the handle's end is the signal."""
    job: int = win32.CreateJobObjectW(None, None)
    limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION(LimitFlags=_KILL_ON_JOB_CLOSE)
    win32.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, byref(limits), sizeof(limits))
    return job
