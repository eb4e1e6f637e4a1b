"""The Accessibility interface, on AT-SPI."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from theia_native import roles
from theia_native.atspi import actions, choices, locate, methods
from theia_native.atspi.application import Application, Session
from theia_native.atspi.describe import as_element, describe_path
from theia_native.atspi.frames import Frame, Frames, Guess
from theia_native.atspi.handles import Handle, gone, parse_handle
from theia_native.atspi.nodes import Node
from theia_native.atspi.registry import Registry
from theia_native.atspi.snapshot import read_tree
from theia_native.atspi.space import Space
from theia_native.atspi.values import has_text, mark_masked_entries, read_texts
from theia_native.atspi.vocabulary import Is
from theia_native.atspi.walk import read_chain
from theia_native.desktop import Check, Window
from theia_native.elements import Element, ElementAction, Tree, TreeQuery
from theia_native.errors import NotRespondingError, UnsupportedError
from theia_native.geometry import Point

_SECONDS = 5.0


class AtspiAccessibility:
    """Connects on first use, and again after the bus restarts. Starts no thread."""

    def __init__(
        self, env: Mapping[str, str], active_window: Callable[[], Window | None] = lambda: None
    ) -> None:
        """`active_window` tells apart two windows with the same title and bounds."""
        self._registry = Registry(env)
        self._is_wayland = bool(env.get("WAYLAND_DISPLAY"))
        self._frames = Frames(self._registry, active_window)

    def close(self) -> None:
        self._registry.close()

    def check(self) -> Check:
        try:
            count = len(self._registry.applications(time.monotonic() + _SECONDS))
        except OSError as error:
            return Check(
                "accessibility",
                "fail",
                f"No accessibility bus: {error.strerror or str(error) or 'it does not answer'}",
                "Install at-spi2-core, and start the daemon inside the desktop session.",
            )
        return Check("accessibility", "pass", f"AT-SPI; applications with a tree: {count}.")

    def tree(self, window: Window, query: TreeQuery) -> Tree | None:
        with _responding():
            frame = self._frame(window, query.timeout)
            if frame is None:
                return None
            root = self._node_in(frame, query.root) if query.root else frame.root
            return read_tree(frame, root, query)

    def path_at(self, window: Window, point: Point) -> list[Element] | None:
        with _responding():
            frame = self._frame(window, guess=lambda habits: habits.calls_at(point))
            if frame is None:
                return None
            item = self._is_wayland and locate.open_menu_item_at(frame.session, frame.root, point)
            path = locate.path_from(item or locate.node_at(frame.session, frame.root, point), point)
            describe_path(frame.session, path)
        app = frame.session.app
        if path[0].box:
            app.habits.remember(path[0].box, frame.session.asked())
        elements: list[Element] = []
        for depth, node in enumerate(reversed(path)):
            parent = elements[-1].handle if elements else None
            elements.append(as_element(app, node, values=False, parent=parent, depth=depth))
        return elements[::-1]

    def focused(self, window: Window) -> Element | None:
        with _responding():
            frame = self._frame(window, guess=lambda habits: habits.focus_calls)
            if frame is None:
                return None
            node = locate.focused_node(frame.session, frame.root)
            element = _describe(frame.session, node, values=False) if node else None
        frame.session.app.habits.focus_calls = frame.session.asked()
        return element

    def refresh(self, window: Window, handle: str) -> Element:
        with _responding():
            frame = self._require_frame(window)
            return _describe(frame.session, self._node_in(frame, handle), values=True)

    def read_text(self, handle: str) -> str:
        with self._element(handle) as (session, node):
            mark_masked_entries(session, [node])
            if node.role == "password":
                raise UnsupportedError("A password is never read.", "Ask the person for it.")
            if has_text(node) and node.role not in ("combobox", "slider"):
                return read_texts(session, [node], None)[0]
            element = _describe(session, node, values=True)
        if element.value is None and node.role not in roles.ITEMS | {"label"}:
            raise UnsupportedError(f"This {node.role} holds no text.", "Read its name instead.")
        return element.name if node.value is None else node.value

    def perform(self, handle: str, action: ElementAction) -> None:
        with self._element(handle) as (session, node):
            actions.perform(session, node, action)

    def set_value(self, handle: str, value: str) -> None:
        with self._element(handle) as (session, node):
            actions.set_value(session, node, value)

    def insert_text(self, handle: str, text: str) -> None:
        with self._element(handle) as (session, node):
            actions.insert_text(session, node, text)

    def find_option(self, window: Window, handle: str, label: str) -> Element:
        with _responding():
            frame = self._require_frame(window)
            option = choices.find_option(frame.session, self._node_in(frame, handle), label)
            return _describe(frame.session, option, values=True)

    def find_menu_item(self, window: Window, path: Sequence[str]) -> Element:
        with _responding():
            frame = self._frame(window)
            if frame is None:
                raise UnsupportedError(
                    "This window has no accessibility tree.", "Click through its menu instead."
                )
            item = choices.find_menu_item(frame.session, frame.root, path)
            return _describe(frame.session, item, values=True)

    def _frame(
        self, window: Window, seconds: float = _SECONDS, guess: Guess | None = None
    ) -> Frame | None:
        return self._frames.find(window, time.monotonic() + seconds, guess)

    def _require_frame(self, window: Window) -> Frame:
        if frame := self._frame(window):
            return frame
        raise gone()

    def _node_in(self, frame: Frame, handle: str) -> Node:
        target = parse_handle(handle)
        if not target.belongs_to(frame.session.app):
            raise gone()
        ref = target.resolve(frame.session)
        return _alive(read_chain(frame.session, ref, frame.root.space, frame.root))

    @contextmanager
    def _element(self, handle: str) -> Iterator[tuple[Session, Node]]:
        target = parse_handle(handle)
        deadline = time.monotonic() + _SECONDS
        with _responding():
            session = Session(self._application(target, deadline), deadline)
            try:
                ref = target.resolve(session)
                node = _alive(read_chain(session, ref, Space()))
                node.interfaces = session.get(ref, methods.INTERFACES) or []
            except ConnectionError as error:
                raise gone() from error
            yield session, node

    def _application(self, target: Handle, deadline: float) -> Application:
        try:
            apps = self._registry.of_process(target.pid) or self._registry.applications(deadline)
        except OSError as error:
            raise gone() from error
        for app in apps:
            if target.belongs_to(app):
                return app
        raise gone()


def _alive(node: Node) -> Node:
    if node.states & Is.DEFUNCT:
        raise gone()
    return node


def _describe(session: Session, node: Node, *, values: bool) -> Element:
    describe_path(session, [node, *list(node.ancestors())[:1]], values=values)
    return as_element(session.app, node, values=values)


@contextmanager
def _responding() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise NotRespondingError(
            "The application did not answer in time.", "Wait for it, then look again."
        ) from error
    except OSError as error:
        raise NotRespondingError(
            "The application closed its connection before it answered.", "Look again."
        ) from error
