"""These tests run in Windows Python and use its desktop: Wine's, or a CI runner's."""

import ctypes
import sys

import pytest

from tests.windows.native.window import EditWindow
from theia_native.connect import DesktopOptions, open_desktop

collect_ignore_glob = [] if sys.platform == "win32" else ["*"]


@pytest.fixture
def under_wine():
    return hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


@pytest.fixture
def desktop():
    desktop = open_desktop(DesktopOptions())
    yield desktop
    desktop.close()


@pytest.fixture
def app(desktop):
    with EditWindow(desktop) as app:
        yield app
