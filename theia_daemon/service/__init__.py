"""Installs the daemon with the platform's service manager, from the definitions in deploy/."""

import sys

from theia_daemon.home import Home
from theia_daemon.service.base import Manager


def manager_for(home: Home) -> Manager:
    if sys.platform == "win32":
        from theia_daemon.service.task_scheduler import TaskScheduler

        return TaskScheduler(home)
    elif sys.platform == "darwin":
        from theia_daemon.service.launchd import Launchd

        return Launchd(home)
    else:
        from theia_daemon.service.systemd import Systemd

        return Systemd(home)
