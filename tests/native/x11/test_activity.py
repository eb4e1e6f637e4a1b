"""Hearing that a program has drawn, and seeing whether it has more to do."""

import itertools
import platform
import subprocess
import sys
import threading

import pytest

from tests.support.driving import window_titled
from tests.support.waiting import wait_until
from theia_native import activity
from theia_native.children import spawn_bound
from theia_native.elements import TreeQuery


def test_drawing_is_announced_each_time_it_is_asked_for(x11, gtk):
    for colour in ("#102030", "#405060", "#708090"):
        wait_until(lambda: not x11.next_drawing().wait(0.05))
        drawn = x11.next_drawing()
        gtk.set_colour(colour)
        assert drawn.wait(30)
        if colour == "#405060":
            x11.rest()


def test_a_changed_element_is_announced_until_nobody_asks_any_more(x11, gtk):
    def is_announced():
        changed = x11.next_element_change()
        gtk.relabel("Next", next(texts))
        return changed and changed.wait(0.2)

    x11.accessibility.tree(window_titled(x11, gtk.title), TreeQuery())  # GTK makes them lazily.
    texts = map(str, itertools.count())
    wait_until(is_announced)
    wait_until(lambda: "atspi-events" not in [thread.name for thread in threading.enumerate()])


@pytest.mark.parametrize("children_are_listed", [True, False])
def test_a_program_is_at_work_while_a_process_under_it_is(monkeypatch, children_are_listed):
    if not children_are_listed:
        monkeypatch.setattr(activity, "_LISTS_CHILDREN", "/nonexistent")
    spinning = "import select\nwhile not select.select([0], [], [], 0)[0]: pass"
    command = ["sh", "-c", '"$0" -c "$1"; read line; read line', sys.executable, spinning]
    with spawn_bound(command, stdin=subprocess.PIPE, bufsize=0) as shell:
        wait_until(lambda: all(activity.is_at_work(shell.pid) for _ in range(20)))
        shell.stdin.write(b"stop\n")
        wait_until(lambda: not activity.is_at_work(shell.pid))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Only there is the timeout seen.")
def test_a_timer_that_is_due_is_seen():
    with spawn_bound([sys.executable, "-c", "import select; select.poll().poll(90_000)"]) as app:
        try:
            wait_until(lambda: activity.has_no_timer_within(app.pid, 60))
            assert not activity.has_no_timer_within(app.pid, 120)
        finally:
            app.kill()
    assert not activity.has_no_timer_within(app.pid, 60)
