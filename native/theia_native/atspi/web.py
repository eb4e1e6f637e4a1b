"""What only the browser knows of a page: its stacking order, and its forms."""

import time
from collections.abc import Sequence

from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, as_ref
from theia_native.atspi.nodes import Node
from theia_native.atspi.space import as_rect
from theia_native.atspi.vocabulary import Is, RoleNumber
from theia_native.atspi.walk import read_chain, search
from theia_native.atspi.wire import Ref
from theia_native.geometry import Point

_RENDERER_SECONDS = 0.25
_POLL_SECONDS = 0.005


def web_node_at(client: AppClient, page: Node, point: Point) -> Node:
    """Chromium answers with a guess, and with the truth once its renderer has been heard.

    Nothing tells the two apart, so the truth is waited for where another control is at the point.
    """
    guess = _hit(client, page, point)
    node = read_chain(client, guess, page.space, page)
    if client.app.toolkit != "chromium":
        return node
    rivals = _controls_at(client, page, point) - {n.ref for n in (node, *node.ancestors())}
    patience = time.monotonic() + (_RENDERER_SECONDS if rivals else 0)
    while (answer := _hit(client, page, point)) == guess and time.monotonic() < patience:
        time.sleep(_POLL_SECONDS)
    return node if answer == guess else read_chain(client, answer, page.space, page)


def _hit(client: AppClient, page: Node, point: Point) -> Ref:
    return as_ref(client.get(page.ref, page.hit_test(point, client.app.pixel_scale))) or page.ref


def _controls_at(client: AppClient, page: Node, point: Point) -> set[Ref]:
    controls = search(client, page.ref, Is.SHOWING | Is.FOCUSABLE)
    boxes = map(as_rect, client.ask([(ref, methods.EXTENTS) for ref in controls]))
    return {
        ref
        for ref, box in zip(controls, boxes, strict=True)
        if box and page.space.to_desktop(box).contains(point)
    }


def mark_forms(client: AppClient, nodes: Sequence[Node]) -> None:
    """By the tag, since a form that has a name is a landmark like any other."""
    holders = [node for node in nodes if node.number in (RoleNumber.FORM, RoleNumber.LANDMARK)]
    read_tags(client, holders)
    for node in holders:
        if node.tag == "form":
            node.role = "form"


def read_tags(client: AppClient, nodes: Sequence[Node]) -> None:
    answers = client.ask([(node.ref, methods.ATTRIBUTES) for node in nodes])
    for node, attributes in zip(nodes, answers, strict=True):
        node.tag = (attributes or {}).get("tag", "")
