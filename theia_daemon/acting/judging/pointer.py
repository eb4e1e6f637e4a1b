"""What lies under the pointer's point."""

import functools
from collections.abc import Generator

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.judging.verdict import Verdict, Verdicts, activation
from theia_daemon.finding.receiver import Receiver
from theia_daemon.policy.policy import Policy
from theia_daemon.problems import covered, disabled
from theia_daemon.surfaces.windows import belongs_to
from theia_native.desktop import Window


def place(context: Context, policy: Policy, touch: t.PointerTouch) -> Verdicts:
    """Moving and scrolling activate nothing, so the place need only be the one meant."""
    yield from _reach(context, touch.aim, touch.aim.window)


def click(context: Context, policy: Policy, touch: t.Click) -> Verdicts:
    yield from _press(context, policy, touch.aim, opens=touch.opens)


def button(context: Context, policy: Policy, touch: t.ButtonChange) -> Verdicts:
    held = context.input
    # Releasing over a menu item chooses it, so a release elsewhere is judged like a press.
    if touch.down or not held.buttons or touch.aim.point != held.pressed_at:
        yield from _press(context, policy, touch.aim, is_drop=not touch.down)


def drag(context: Context, policy: Policy, touch: t.Drag) -> Verdicts:
    yield from _press(context, policy, t.Aim.at(touch.through[-1]), is_drop=True)
    yield from _press(context, policy, touch.aim)


def list_choice(context: Context, policy: Policy, touch: t.ListChoice) -> Verdicts:
    """The aim's own check shows that the option is there. It counts as its window's."""
    yield from _reach(context, touch.aim, touch.aim.window)
    yield Verdict(touch.window)
    if policy.judges:
        yield activation(context, policy, touch.window, Receiver.of_element(touch.option))


def _press(
    context: Context, policy: Policy, aim: t.Aim, opens: bool = False, is_drop: bool = False
) -> Verdicts:
    window, hit_test = yield from _reach(context, aim, aim.window)
    if not policy.judges:
        return
    receiver = context.inspector.at(window, aim.point, hit_test())
    if receiver.is_disabled and not is_drop:
        yield Verdict(window, receiver)
        raise disabled()
    yield activation(context, policy, window, receiver, opens)
    if receiver.source != "accessibility":
        # Reading pixels takes long enough for a window to open over the place.
        yield from _reach(context, aim, window)


def _reach(
    context: Context, aim: t.Aim, meant: Window | None
) -> Generator[Verdict, None, tuple[Window | None, t.HitTest]]:
    """Checks the place again. Returns the window there, and a hit test that is made only once."""
    there = context.surface.window_at(aim.point)
    context.surface.input.ensure_ready(there)
    if meant and not (there and belongs_to(there, meant)):
        raise covered("Another window lies over that place, or its window has moved.")
    yield Verdict(there)
    hit_test = functools.cache(lambda: context.inspector.path_at(there, aim.point))
    aim.recheck(there, hit_test)
    return there, hit_test
