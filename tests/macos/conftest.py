import sys
from unittest import mock

import pytest

from tests.macos.double import Mac
from theia_native.connect import DesktopOptions
from theia_native.macos import open_macos


@pytest.fixture
def mac():
    """Our macOS modules, loaded afresh over a double of the frameworks."""
    mac = Mac()
    with mock.patch.dict(sys.modules, mac.modules):
        for name in [name for name in sys.modules if name.startswith("theia_native.macos.")]:
            del sys.modules[name]
        vars(sys.modules["theia_native.macos"]).pop("ax", None)
        mac.desktop = open_macos(DesktopOptions(env={"__CFBundleIdentifier": "com.apple.Terminal"}))
        yield mac
        mac.desktop.close()
