"""The clipboard, against xclip."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.support.waiting import wait_until

TEXTS = {"short": "Grüße 日本語 😀\nline", "long": "ü日😀 0123456789\n" * 70_000}


@contextmanager
def copied_by_xclip(display, data, *options):
    command = ["xclip", "-quiet", "-selection", "clipboard", *options]
    with subprocess.Popen(
        command, env=display.env, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as xclip:
        xclip.stdin.write(data)
        xclip.stdin.close()
        xclip.stderr.readline()
        try:
            yield
        finally:
            xclip.kill()


@pytest.mark.parametrize("size", TEXTS)
def test_written_text_reaches_other_programs(x11, run, size):
    x11.clipboard.write(TEXTS[size])
    assert run("xclip", "-o", "-selection", "clipboard").decode() == TEXTS[size]
    assert x11.clipboard.read() == TEXTS[size]


@pytest.mark.parametrize("size", TEXTS)
def test_text_copied_elsewhere_is_read(x11, display, size):
    x11.clipboard.clear()
    with copied_by_xclip(display, TEXTS[size].encode()):
        assert wait_until(x11.clipboard.read) == TEXTS[size]


def test_an_image_is_not_text(x11, display):
    x11.clipboard.write("earlier")
    with copied_by_xclip(display, b"\x89PNG", "-t", "image/png"):
        wait_until(lambda: x11.clipboard.read() != "earlier")
        assert x11.clipboard.read() is None


def test_clearing_leaves_no_text(x11):
    x11.clipboard.write("secret")
    x11.clipboard.clear()
    assert x11.clipboard.read() is None
