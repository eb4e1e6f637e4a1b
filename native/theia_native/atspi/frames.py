"""Matches a desktop window to the top-level accessible that draws it."""

import time
from dataclasses import dataclass
from pathlib import Path

from theia_native.atspi import methods
from theia_native.atspi.application import Application, Session, as_refs
from theia_native.atspi.nodes import Node, place
from theia_native.atspi.registry import Registry
from theia_native.atspi.space import Space, as_rect, exact_space, fit_space, misfit
from theia_native.atspi.vocabulary import MENUS, Is, state_bits
from theia_native.atspi.walk import Walk
from theia_native.atspi.wire import Ref
from theia_native.desktop import Window

_SHADOW = 130
"""The most by which a frame and its window differ in size, in pixels."""
_POPUP_BORDER = 24
_STRANGER_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class Frame:
    session: Session
    root: Node


@dataclass(frozen=True, slots=True)
class TopLevel:
    node: Node
    title: str


def find_frame(registry: Registry, window: Window, deadline: float) -> Frame | None:
    """Matched afresh on every call, since titles and bounds are all there is to go by."""
    own = registry.of_process(window.pid) if window.pid else []
    if frame := _search(registry, own, window, deadline):
        return frame
    try:
        everyone = registry.applications(deadline)
    except OSError:
        return None
    newly = [app for app in everyone if app.pid == window.pid and app not in own]
    if any(app.pid == window.pid for app in everyone):
        return _search(registry, newly, window, deadline)
    strangers = [app for app in everyone if window.pid is None or _is_sandbox_proxy(app.pid)]
    return _search_strangers(strangers, window, deadline)


def top_levels(session: Session) -> list[TopLevel]:
    """Those that are showing, read but not yet placed."""
    refs = as_refs(session.get(session.app.root, methods.CHILDREN))
    rows = session.table(refs, methods.STATE, methods.ROLE, methods.EXTENTS, methods.NAME)
    found = [
        TopLevel(_node(ref, state_bits(words), number or 0, extents), title or "")
        for ref, (words, number, extents, title) in zip(refs, rows, strict=True)
    ]
    # A minimised window is visible but not showing.
    return [top for top in found if top.node.extents and top.node.states & _ON_DESKTOP]


_ON_DESKTOP = Is.SHOWING | Is.VISIBLE


def _node(ref: Ref, states: int, number: int, extents: tuple[int, int, int, int] | None) -> Node:
    return Node(ref, None, Space(), states, number, extents=as_rect(extents))


def _search(
    registry: Registry, apps: list[Application], window: Window, deadline: float
) -> Frame | None:
    for app in apps:
        session = Session(app, deadline)
        try:
            tops = top_levels(session)
        except TimeoutError:
            raise
        except OSError:
            registry.forget(app)
            continue
        root = _match_popup(session, tops, window) if window.kind == "popup" else None
        if root := root or _match(session, tops, window):
            return Frame(session, root)
    return None


def _search_strangers(apps: list[Application], window: Window, deadline: float) -> Frame | None:
    """With no process to go by, the title must match too, and nobody hung is waited for."""
    frames = []
    for app in apps:
        try:
            if app.is_stalled():
                continue
            tops = top_levels(Session(app, min(deadline, time.monotonic() + _STRANGER_SECONDS)))
        except OSError:
            continue
        session = Session(app, deadline)
        titled = [top for top in tops if top.title == window.title]
        if (root := _match(session, titled, window)) and _misfit(root, window) <= _SHADOW:
            frames.append(Frame(session, root))
    return min(frames, key=lambda frame: _misfit(frame.root, window), default=None)


def _match(session: Session, tops: list[TopLevel], window: Window) -> Node | None:
    def doubt(top: TopLevel) -> float:
        is_titled = bool(window.title) and top.title.startswith(window.title)
        return _misfit(top.node, window) + (0 if top.title == window.title else 2 - is_titled)

    limit = _POPUP_BORDER if window.kind == "popup" else _SHADOW
    fitting = [top for top in tops if _misfit(top.node, window) <= limit]
    if not fitting and window.title and window.kind != "popup":
        fitting = [top for top in tops if top.title == window.title]
    if not fitting:
        return None
    least = min(map(doubt, fitting))
    best = [top.node for top in fitting if doubt(top) == least]
    if len(best) > 1:
        return None  # Twins: the wrong one's tree would be worse than none.
    root = best[0]
    assert root.extents
    root.space = fit_space(root.extents, window)
    place(root, session.app.toolkit)
    return root


def _match_popup(session: Session, tops: list[TopLevel], window: Window) -> Node | None:
    """Qt and GTK 4 list an open menu only under the control that opened it."""
    if session.app.toolkit not in ("qt", "gtk4"):
        return None
    for top in reversed(tops):
        place(top.node, session.app.toolkit)
        Walk(session).expand(top.node)
        for node in top.node.subtree():
            is_list = node.number in MENUS or node.role == "list"
            if is_list and node.extents and (space := exact_space(node.extents, window)):
                node.space, node.parent = space, None
                place(node, session.app.toolkit)
                return node
    return None


def _misfit(node: Node, window: Window) -> float:
    assert node.extents
    return misfit(node.extents, window)


def _is_sandbox_proxy(pid: int) -> bool:
    """A Flatpak application reaches the bus through another process."""
    try:
        return Path(f"/proc/{pid}/comm").read_bytes().strip() == b"xdg-dbus-proxy"
    except OSError:
        return False
