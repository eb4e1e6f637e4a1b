"""How launchd and Task Scheduler start the daemon: they keep no log, so it writes its own."""

import contextlib
import os
import sys

from theia_daemon.home import Home
from theia_daemon.serve import serve
from theia_native.private_files import make_private_dir

if __name__ == "__main__":
    os.environ["THEIA_HOME"] = sys.argv[1]
    with contextlib.suppress(OSError):  # `serve` then names the cause.
        make_private_dir(Home().path)
    sys.exit(serve({"log_file": Home().log}))
