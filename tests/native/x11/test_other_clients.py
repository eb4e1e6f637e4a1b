"""Clients for which borrowed keys are hard: Java, and Openbox as it is shipped."""

import json
from pathlib import Path

import psutil
import pytest

from tests.support.driving import press, type_text
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.errors import UntypableError
from theia_native.virtual import VirtualDesktop

pytestmark = pytest.mark.heavy
NOTE = Path(__file__).parent / "apps/Note.java"


def test_java_gets_characters_beyond_16_bits_exactly(x11, display, tmp_path):
    printed = tmp_path / "printed"

    def shown():
        lines = printed.read_text().split("\n")[:-1]
        return "".join(map(chr, json.loads(lines[-1]))) if lines else ""

    def takes_keys():
        press(x11, "a")
        return shown()

    text = "é😀日𠮷b" + "".join(map(chr, range(0x1F600, 0x1F614)))
    with (
        printed.open("w") as output,
        spawn_bound(["java", NOTE], env=display.env, stdout=output) as java,
    ):
        try:
            wait_until(lambda: any(w.title == "Note" for w in x11.windows.stack()), 120)
            wait_until(takes_keys, 60)
            with pytest.raises(UntypableError):
                press(x11, "😀")
            type_text(x11, text)
            wait_until(lambda: shown().lstrip("a") == text, 30, shown)
        finally:
            java.kill()


class StockOpenbox(VirtualDesktop):
    """It parses the Compose table again after each change of the keymap."""

    def _run_until_ready(self, *argv, **variables):
        variables.pop("XCOMPOSEFILE", None)
        return super()._run_until_ready(*argv, **variables)


def test_a_click_after_long_chinese_text_finds_the_window_manager_free(start_daemon):
    text = "".join(chr(0x4E00 + 7 * n) for n in range(1000))
    with StockOpenbox() as desktop, Probe("gtk", desktop.env) as probe:
        openbox = psutil.Process(desktop._servers[-1].pid)
        daemon = start_daemon(desktop.env, model_engine="none")
        point = probe.center("Apply")
        probe.focus("Notes")
        daemon.act("type", text=text, verify=False)
        work_while_typing = sum(openbox.cpu_times()[:2])
        assert daemon.act("click", x=point.x, y=point.y)["outcome"] == "delivered"
        work_left = sum(openbox.cpu_times()[:2]) - work_while_typing
        assert (probe.clicked(), probe.text("Notes")) == (["Apply"], text)
    assert work_left < work_while_typing / 5
