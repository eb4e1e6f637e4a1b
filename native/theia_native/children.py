"""Child processes: those that must die with this one, and applications that must not."""

import ctypes
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from theia_native.errors import LaunchError

_PR_SET_PDEATHSIG = 1
# Linux sends the death signal when the parent *thread* ends, so one lasting thread spawns them all.
_spawner = ThreadPoolExecutor(1, "spawner")


def spawn_bound(argv: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Popen, for a child that the system kills when this process dies, even if it is frozen.

    macOS has no such means: there a child must also exit when its standard input closes.
    """
    if sys.platform == "win32":
        from theia_native.windows.jobs import bind_to_this_process

        child = subprocess.Popen(argv, creationflags=subprocess.CREATE_NO_WINDOW, **options)
        bind_to_this_process(child.pid)
        return child
    elif sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        options["preexec_fn"] = lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        return _spawner.submit(lambda: subprocess.Popen(argv, **options)).result()
    else:
        return subprocess.Popen(argv, **options)


def find_program(name: str, env: Mapping[str, str]) -> str:
    """Its full path."""
    path = shutil.which(name, path=env.get("PATH"))
    if path is None:
        raise LaunchError(
            "command: there is no such program on the daemon's PATH.",
            'Give the program and each argument as items of a list: ["mousepad", "notes.txt"].',
        )
    return path


def launch(argv: Sequence[str], env: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Start an application, without a shell, so that it outlives this process."""
    flags = 0
    if sys.platform == "win32":  # Which ignores start_new_session.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NEW_CONSOLE
    try:
        child = subprocess.Popen(
            argv,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=flags,
        )
    except OSError as error:
        raise LaunchError(
            f"Cannot start {argv[0]!r}: {error.strerror}.",
            "Name a program on the daemon's PATH, or give its full path.",
        ) from error
    threading.Thread(target=child.wait, name="reaper", daemon=True).start()
    return child
