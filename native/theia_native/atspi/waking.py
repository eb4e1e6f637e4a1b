"""A browser gathers a fact about its pages only once somebody has asked for one of its kind.

Until then Chromium's window is empty, and Firefox answers with blanks. So the first answers are
thrown away here. No flag is needed, however the browser was started.
"""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from theia_native.atspi import methods
from theia_native.atspi.application import BROWSERS, AppClient, as_refs
from theia_native.atspi.space import as_rect
from theia_native.atspi.vocabulary import EMBEDS
from theia_native.atspi.wire import Method, Ref

_PATIENCE_SECONDS = 2.0
_POLL_SECONDS = 0.005
_ONE_OF_EACH_KIND = (
    methods.ATTRIBUTES,
    methods.RELATIONS,
    methods.ACTION_NAME.given(0),
    methods.GET_TEXT.given(0, 1),
    methods.TEXT_EXTENTS.given(0, 1, methods.SCREEN_COORDINATES),
)
T = TypeVar("T")


def wake(client: AppClient, window: Ref) -> None:
    app = client.app
    if app.toolkit not in BROWSERS:
        return

    def ask(ref: Ref, method: Method) -> Any:
        return app.read([(ref, method)], client.deadline)[0]

    # Chromium takes this very question for the sign of a reader.
    page = _page_in(client.get(window, methods.RELATIONS))
    if page is None and app.toolkit == "chromium" and not app.was_woken:
        page = _await(client, lambda: _page_in(ask(window, methods.RELATIONS)))
    is_new = page and page != app.woken_page
    if app.toolkit == "gecko" and (is_new or not app.was_woken):
        app.pixel_scale = _pixel_scale(client, window)
    app.was_woken = True
    if page and is_new:
        app.read([(page, method) for method in _ONE_OF_EACH_KIND], client.deadline)
        # The facts come in the order of the questions.
        _await(client, lambda: as_rect(ask(page, methods.EXTENTS)))
        app.woken_page = page


def _pixel_scale(client: AppClient, window: Ref) -> int:
    """A window's text is its children, which fill it."""
    count = client.get(window, methods.CHARACTER_COUNT) or 0
    as_text = methods.TEXT_EXTENTS.given(0, count, methods.SCREEN_COORDINATES)
    text, whole = map(as_rect, client.ask([(window, as_text), (window, methods.EXTENTS)]))
    return max(1, round(text.width / whole.width)) if text and whole else 1


def _page_in(relations: Any) -> Ref | None:
    pages = (ref for kind, refs in relations or () if kind == EMBEDS for ref in as_refs(refs))
    return next(pages, None)


def _await(client: AppClient, answer: Callable[[], T | None]) -> T | None:
    """Leaves half of the time for the caller's own questions."""
    now = time.monotonic()
    end = now + min(_PATIENCE_SECONDS, (client.deadline - now) / 2)
    while (found := answer()) is None and time.monotonic() < end:
        time.sleep(_POLL_SECONDS)
    return found
