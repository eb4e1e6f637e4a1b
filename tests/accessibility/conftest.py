import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.accessibility.reading import Reader
from tests.support.probe import TOOLKITS, Probe
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.connect import DesktopOptions, open_desktop

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="module")
def native(desktop):
    opened = open_desktop(DesktopOptions(desktop.env))
    yield opened
    opened.close()


@pytest.fixture(scope="module", params=TOOLKITS)
def toolkit(request):
    return request.param


@pytest.fixture(scope="module")
def _probe(toolkit, desktop):
    with Probe(toolkit, desktop.env) as running:
        yield running


@pytest.fixture
def probe(_probe):
    _probe.reset()
    return _probe


@pytest.fixture
def form(native, probe):
    return Reader(native, probe.pid, probe.title)


class App(Reader):
    def __init__(self, native, toolkit, title, process, output):
        super().__init__(native, process.pid, title)
        self.toolkit, self.pid, self._output = toolkit, process.pid, output

    def wait_for(self, line):
        wait_until(
            lambda: line in self._output.read_text().splitlines(), message=self._output.read_text
        )


@contextmanager
def run_app(name, toolkit, native, desktop, folder):
    script = Path(__file__).parent / "apps" / f"{toolkit}_{name}.py"
    output = folder / "output"
    with (
        output.open("wb") as sink,
        spawn_bound(["/usr/bin/python3", "-B", script], env=desktop.env, stdout=sink) as process,
    ):
        try:
            yield App(native, toolkit, name.capitalize(), process, output)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def gallery(toolkit, native, desktop, tmp_path_factory):
    with run_app("gallery", toolkit, native, desktop, tmp_path_factory.mktemp("gallery")) as app:
        yield app


@pytest.fixture(scope="module")
def twins(toolkit, native, desktop, tmp_path_factory):
    with run_app("twins", toolkit, native, desktop, tmp_path_factory.mktemp("twins")) as app:
        yield app
