"""The one control that a request describes: in view, scrolled away, or yet to come."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from theia_daemon.finding import on_pages, quoted, treeless
from theia_daemon.finding.locator import LONE_TARGET, Locator, Lookup
from theia_daemon.finding.out_of_view import OutOfView
from theia_daemon.finding.snapshots import Referent
from theia_daemon.finding.trees import ancestors
from theia_daemon.models.base import Area
from theia_daemon.models.locating import Sought, Target, TargetResult
from theia_daemon.problems import ProblemError, disabled
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import OpenSurface, Surface
from theia_daemon.surfaces.windows import is_browser, window_reached
from theia_grounding.grounder import Grounder
from theia_native import roles
from theia_native.desktop import Window
from theia_native.elements import Element, Tree
from theia_native.errors import WindowGoneError
from theia_native.geometry import Rect

MAY_PASS = frozenset(
    {
        "target_not_found",
        "window_not_found",
        "page_not_found",
        "disabled",
        "covered",
        "stale_target",
        "not_responding",
    }
)
"""The refusals that waiting may mend."""

_SURE = 0.95
"""The confidence of a control that has the very name, and a role that fits."""
_BETWEEN_LOOKS_S = 0.05
_WORDS: roles.Roles = frozenset({"label", "heading", "text"})
T = TypeVar("T")


@dataclass(frozen=True)
class Found:
    window: Window | None
    element: Element
    """Without a box while it is scrolled away. From pixels, it has no states or actions."""
    tree: Tree | None = None
    """The one that holds it; None where it was made out from pixels."""
    lookup: Lookup | None = None
    """The look that found it in view."""
    is_landmark: bool = False
    """It is not the target, which should be near it."""
    witness: Frame | None = None
    """Where no look found it: pixels that stay as they are while it is in its place."""
    seen_in: Frame | None = None
    again: Callable[[], "Found"] | None = None
    """Without a lookup: its place must look as it did there, or it must be found there again."""

    @classmethod
    def of_ref(cls, referent: Referent) -> "Found":
        tree = referent.snapshot.tree if referent.in_tree else None
        return cls(referent.window, referent.element, tree)

    @classmethod
    def in_view(cls, surface: Surface, lookup: Lookup, result: TargetResult) -> "Found":
        assert result.box is not None
        handle, box = lookup.handles.get(result.id), result.box.rect
        for window_id, tree in lookup.tree.trees.items():
            if element := next((e for e in tree.elements if e.handle == handle), None):
                return cls(surface.windows.get(window_id), element, tree, lookup)
        element = treeless.as_element(lookup.controls[result.id], box)
        window = lookup.frame.origin.window or window_reached(surface, box.center)
        return cls(window, element, lookup=lookup)

    @property
    def in_tree(self) -> bool:
        return self.tree is not None

    @property
    def ancestors(self) -> Sequence[Element]:
        """Nearest first."""
        return ancestors(self.tree.elements, self.element) if self.tree else ()

    @property
    def page(self) -> Element | None:
        """The document that holds it."""
        return next((above for above in self.ancestors if above.role == "document"), None)


class Targets:
    def __init__(self, open_surface: OpenSurface, locator: Locator, grounder: Grounder) -> None:
        self._open_surface = open_surface
        self._locator = locator
        self._grounder = grounder

    def find(
        self, surface: Surface, sought: Sought, target_id: str = LONE_TARGET, acting: bool = True
    ) -> Found:
        """What is in view wins, unless it fits badly and something out of view fits well."""
        assert sought.target is not None
        target = Target(id=target_id, description=sought.target, within=sought.within)
        options = self._locator.options(sought, acting=acting)
        area = Area(window=sought.window)
        look = partial(self._locator.look, area, sought.frame_id, [target], options, acting=acting)
        if not surface.page or sought.frame_id or options.backend not in ("auto", "accessibility"):
            return self._found_by(surface, sought, look())
        glance = self._locator.glance(area, [target], options)
        try:
            return self._found_by(surface, sought, glance)
        except ProblemError as problem:
            if problem.code != "target_not_found":
                raise
            if surface.page.has_dialog:
                raise on_pages.under_dialog(problem) from None
            shown = [element for tree in glance.tree.trees.values() for element in tree.elements]
            if options.backend != "auto" or not on_pages.has_pictures(shown):
                raise
            found = self._found_by(surface, sought, look())
            box = found.element.box
            if not (found.in_tree or (box and on_pages.may_be_meant(shown, box.center))):
                raise
            return found

    def _found_by(self, surface: Surface, sought: Sought, lookup: Lookup) -> Found:
        lookup.frame.origin.require_current(surface)
        lookup.require_answered()
        (result,) = lookup.result.targets
        if words := self._words(surface, sought, lookup):
            return words
        found = Found.in_view(surface, lookup, result) if result.status == "found" else None
        if result.status != "ambiguous" and not (found and _is_sure(found, result)):
            found = self._elsewhere(surface, sought, lookup, found) or found
        if found is None:
            try:
                lookup.require_found()
            except ProblemError as problem:
                raise treeless.explained(problem, sought, lookup) from None
        assert found is not None
        return found

    def wait_for(
        self,
        sought: Sought,
        deadline: float,
        pause: Callable[[float], None],
        acting: bool = True,
        search_at: float = math.inf,
    ) -> Found:
        """Until it is there and still, and enabled for `acting`. It sends nothing.

        From `search_at` on, it gives up on a target that only scrolling could show.
        """

        def usable() -> Found:
            found = self.find(self._open_surface(), sought, acting=acting)
            if acting and "disabled" in found.element.states:
                raise disabled()
            return found

        def still() -> Found:
            found = usable()
            if (box := found.element.box) is not None and not self._is_calm(found, box):
                pause(_BETWEEN_LOOKS_S)
                if (found := usable()).element.box not in (None, box):
                    raise ProblemError(
                        "stale_target", "The target kept moving.", "Wait longer with timeout_ms."
                    )
            return found

        return persist(still, deadline, pause, search_at)

    def _is_calm(self, found: Found, box: Rect) -> bool:
        """Whether a second look can be spared. A browser's tree may lag behind its pixels."""
        if page := self._open_surface().page:
            return not page.activity(time.monotonic()).is_busy
        return found.page is None and self._locator.is_at_rest(box)

    def _words(self, surface: Surface, sought: Sought, lookup: Lookup) -> Found | None:
        (result,), frame = lookup.result.targets, lookup.frame
        quote = quoted.quote_in(result.description) if sought.takes_words else None
        labels = [result.label or "", *(each.label for each in result.candidates or ())]
        if quote is None or not quote.is_meant(labels):
            return None
        window, words = frame.origin.window, None
        within = sought.within or quote.within
        holder = self._locator.container(lookup, Sought(target=within)) if within else None
        if holder or not within:
            area = holder.box if holder else None
            if window and (tree := lookup.tree.trees.get(window.id)):
                words = quoted.in_tree(surface, window, tree, area, quote)
            if words is None and lookup.options.backend != "accessibility":
                words = quoted.in_pixels(frame.part(area or frame.area), self._grounder.read, quote)
        if words is None and quote.is_explicit:
            raise treeless.explained(quoted.not_found(), sought, lookup)
        if words is None:
            return None
        again = partial(self.find, surface, sought, result.id)
        own = Tree((words,)) if words.handle else None
        return Found(window, words, own, seen_in=frame, again=again)

    def trail(self, within: str) -> treeless.SectionTrail:
        return treeless.SectionTrail(self._grounder, within)

    def _elsewhere(
        self, surface: Surface, sought: Sought, lookup: Lookup, in_view: Found | None
    ) -> Found | None:
        window, away = lookup.frame.origin.window, None
        if window and window.id in lookup.tree.trees and sought.frame_id is None:
            away = OutOfView(surface, window, self._grounder)
        is_control = in_view is not None and in_view.element.role not in _WORDS
        if away and (match := away.control(sought, lookup)):
            bar = lookup.result.targets[0].confidence if in_view and in_view.in_tree else 0
            if in_view is None or match.confidence >= max(_SURE, bar or 0):
                return Found(window, match.element, away.tree, is_landmark=not match.is_certain)
        # The reader tells roughly where a slider is, but setting it takes its very track.
        is_rough = not is_control or (in_view and in_view.element.role == "slider")
        may_be_drawn = is_rough and treeless.lacks_tree(lookup)
        if may_be_drawn and (drawn := treeless.drawn_control(self._grounder, lookup, sought)):
            return Found(window, drawn[0], witness=drawn[1])
        if sought.takes_containers and not is_control:
            if away and (match := away.container(sought, lookup)):
                return Found(window, match.element, away.tree, is_landmark=not match.is_certain)
            if holder := self._locator.container(lookup, sought):
                return Found(window, holder)
        landmark = away.landmark(sought) if away and in_view is None else None
        return Found(window, landmark, away.tree, is_landmark=True) if landmark and away else None


def persist(
    attempt: Callable[[], T],
    deadline: float,
    pause: Callable[[float], None],
    search_at: float = math.inf,
) -> T:
    """Tries again while waiting may mend the refusal. Scrolling is due at `search_at`."""
    while True:
        try:
            return attempt()
        except ProblemError as problem:
            until = search_at if isinstance(problem, treeless.UnseenError) else deadline
            if problem.code not in MAY_PASS or time.monotonic() >= min(until, deadline):
                raise
        except WindowGoneError:  # The next look says what there is now.
            if time.monotonic() >= deadline:
                raise
        pause(_BETWEEN_LOOKS_S)


def _is_sure(found: Found, result: TargetResult) -> bool:
    """A browser's own control gives way to one of its page."""
    if not found.in_tree or found.element.role in _WORDS or (result.confidence or 0) < _SURE:
        return False
    return found.page is not None or found.window is None or not is_browser(found.window)


def refreshed(surface: Surface, found: Found) -> Found:
    """The same element of a tree, as it is now."""
    assert found.window is not None
    now = surface.elements.refresh(found.window, found.element.handle)
    return replace(found, element=now, lookup=None, seen_in=None)
