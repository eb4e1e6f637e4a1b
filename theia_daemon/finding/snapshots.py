"""Snapshots of a window's elements, and the refs that point into them."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from theia_daemon.finding.trees import Parents
from theia_daemon.finding.windows import select_window
from theia_daemon.link import View
from theia_daemon.models.snapshots import SnapshotRequest
from theia_daemon.policy.bounds import Bounds
from theia_daemon.problems import ProblemError, invalid
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.comparing import looks_same
from theia_daemon.seeing.store import FrameStore
from theia_grounding.grounder import Grounder
from theia_native.desktop import Window
from theia_native.elements import INTERACTIVE_ROLES, Element, Tree, TreeQuery
from theia_native.errors import StaleElementError, UnsupportedError, WindowGoneError

_MAX_SNAPSHOTS = 64
_MAX_ELEMENTS_KEPT = 12_000
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_PIXEL_ROLES = {"icon": "button", "text": "label"}


@dataclass(frozen=True)
class Snapshot:
    id: str
    """Random, so that a ref from before a restart cannot name another element."""
    window: Window
    tree: Tree
    frame_id: str | None = None
    """Set when the elements were read from that frame's pixels."""

    @property
    def source(self) -> Literal["accessibility", "pixels"]:
        return "pixels" if self.frame_id else "accessibility"

    @cached_property
    def refs(self) -> dict[str, str]:
        """By handle."""
        return {e.handle: f"{self.id}{index}" for index, e in enumerate(self.tree.elements)}

    @property
    def parents(self) -> Parents:
        return {element.handle: element.parent for element in self.tree.elements}


@dataclass(frozen=True)
class Referent:
    """What a ref stands for, as it is now."""

    snapshot: Snapshot
    window: Window
    element: Element

    @property
    def in_tree(self) -> bool:
        return self.snapshot.source == "accessibility"


def _stale(cause: str) -> ProblemError:
    return ProblemError("stale_ref", f"ref: {cause}.", "Take a new snapshot and use its refs.")


class Snapshots:
    def __init__(
        self, camera: Camera, frames: FrameStore, grounder: Grounder, bounds: Bounds
    ) -> None:
        self._camera = camera
        self._frames = frames
        self._grounder = grounder
        self._bounds = bounds
        self._lock = threading.Lock()
        self._kept: OrderedDict[str, Snapshot] = OrderedDict()

    def take(self, view: View, request: SnapshotRequest) -> Snapshot:
        root = self.resolve(view, request.root) if request.root else None
        if root and not root.in_tree:
            raise invalid("root", "an element read from pixels holds no others")
        window = root.window if root else select_window(view, self._bounds, request.window)
        tree = None
        if request.source == "accessibility" or (request.source == "auto" and view.has_trees):
            query = TreeQuery(
                root=root.element.handle if root else None,
                max_depth=request.depth,
                max_elements=request.max_elements,
                timeout=request.timeout_ms / 1000,
                include_offscreen=request.include_offscreen,
            )
            tree = view.desktop.accessibility.tree(window, query)
        if tree is None and request.source == "accessibility":
            raise UnsupportedError(
                "That window has no accessibility tree.", "Use the source auto or pixels."
            )
        if tree is None or (request.source == "auto" and not root and _is_hollow(tree)):
            return self._keep(window, *self._from_pixels(view, window, request.max_elements))
        return self._keep(window, tree)

    def get(self, snapshot_id: str) -> Snapshot:
        with self._lock:
            if snapshot_id not in self._kept:
                raise _stale("that snapshot is unknown or has been dropped")
            self._kept.move_to_end(snapshot_id)
            return self._kept[snapshot_id]

    def recorded(self, ref: str) -> tuple[Snapshot, Element]:
        """The element as its snapshot saw it."""
        snapshot = self.get(ref.rstrip("0123456789"))
        handle = next((h for h, known in snapshot.refs.items() if known == ref), None)
        if handle is None:
            raise _stale("its snapshot has no such element")
        return snapshot, snapshot.tree.elements[int(ref.removeprefix(snapshot.id))]

    def current(self, view: View, ref: str) -> Referent:
        """The same element as it is now, even if it has been renamed."""
        snapshot, then = self.recorded(ref)
        try:
            window = view.desktop.windows.get(snapshot.window.id)
            if window.pid != snapshot.window.pid:
                raise _stale("its window has closed")
            self._bounds.require_window(window)
            if snapshot.frame_id is None:
                now = view.desktop.accessibility.refresh(window, then.handle)
                return Referent(snapshot, window, now)
        except (WindowGoneError, StaleElementError) as error:
            raise _stale("the element or its window has gone") from error
        if window.bounds != snapshot.window.bounds or not self._looks_same(view, snapshot, then):
            raise _stale("the window no longer looks the same there")
        return Referent(snapshot, window, then)

    def resolve(self, view: View, ref: str) -> Referent:
        """The element, provided that it is still the one that the snapshot described."""
        referent, (_, then) = self.current(view, ref), self.recorded(ref)
        if (referent.element.role, referent.element.name) != (then.role, then.name):
            raise _stale("the element has another name or role now")
        return referent

    def _looks_same(self, view: View, snapshot: Snapshot, element: Element) -> bool:
        assert snapshot.frame_id is not None and element.box is not None
        then = self._frames.get(snapshot.frame_id)
        now = self._camera.of_window(view, snapshot.window, with_popups=True)
        return element.box.intersect(now.area) == element.box and looks_same(
            then.cut(element.box), now.cut(element.box), then.scale
        )

    def _from_pixels(self, view: View, window: Window, limit: int) -> tuple[Tree, str]:
        frame = self._frames.add(self._camera.of_window(view, window, with_popups=True))
        elements = []
        for control in self._grounder.read(frame.image).controls:
            box, role = frame.to_desktop(control.box), _PIXEL_ROLES.get(control.role, control.role)
            elements.append(
                Element(
                    handle=f"{role}@{box.x // 4},{box.y // 4}#{control.name}",
                    role=role,
                    name=control.name,
                    box=box,
                    value=None if role == "password" else control.value or None,
                )
            )
        truncated: Literal["max_elements"] | None = (
            "max_elements" if len(elements) > limit else None
        )
        return Tree(tuple(elements[:limit]), truncated), frame.id

    def _keep(self, window: Window, tree: Tree, frame_id: str | None = None) -> Snapshot:
        name = "".join(secrets.choice(_ID_LETTERS) for _ in range(5))
        snapshot = Snapshot(name, window, tree, frame_id)
        self._frames.touch()
        with self._lock:
            self._kept[snapshot.id] = snapshot
            while len(self._kept) > _MAX_SNAPSHOTS or (
                len(self._kept) > 2
                and sum(len(s.tree.elements) for s in self._kept.values()) > _MAX_ELEMENTS_KEPT
            ):
                self._kept.popitem(last=False)
        return snapshot


def _is_hollow(tree: Tree) -> bool:
    """A toolkit that draws its own controls offers a frame with nothing in it."""
    return not tree.truncated and not any(
        element.role in INTERACTIVE_ROLES or element.name for element in tree.elements[1:]
    )
