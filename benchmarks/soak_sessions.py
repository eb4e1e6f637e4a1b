"""Sessions that drag in three requests, and hold refs and frames, amid the soak's other clients."""

import threading
from dataclasses import dataclass, field

from tests.support.daemon import Daemon
from tests.support.probe import Probe
from theia_native.geometry import Point

_REST_S = 0.3


@dataclass
class Dragger:
    session: Daemon
    start: Point
    drops: list[Point] = field(default_factory=list)
    """Where each press should have ended."""
    lost: list[str] = field(default_factory=list)

    def run(self, field_point: Point, done: threading.Event) -> None:
        session = self.session
        ref = session.ref("Apply", interactive_only=True)
        frame_id = session.ok("/capture", scope="active_window")["frame_id"]
        while not done.wait(_REST_S):
            self._drag(10 + len(self.drops) % 50)
            self._act("click", x=field_point.x, y=field_point.y)
            kept = {
                "ref": session.get(f"/elements/{ref}/text").json().get("code") != "stale_ref",
                "frame": session.get(f"/frames/{frame_id}", max_side=16).is_success,
            }
            self.lost += [f"its {name}" for name, is_kept in kept.items() if not is_kept]

    def _drag(self, distance: int) -> None:
        start = self.start
        if not self._act("mouse_down", x=start.x, y=start.y):
            return
        # A killed worker cannot judge the drop. The button then goes back, and up.
        dropped = self._act("move_relative", dx=distance, dy=0) and self._act("mouse_up")
        self.drops.append(Point(start.x + distance, start.y) if dropped else start)
        self._act("release_all")

    def _act(self, action: str, **fields: object) -> bool:
        return self.session.post("/act", action=action, verify=False, **fields).is_success

    def disturbances(self, probe: Probe) -> list[str]:
        """By the window's own record: between a press and its release, only that drag moved."""
        found, drops, is_down = list(self.lost), [], False
        for event in probe.events():
            if event["type"] == "press" and Point(event["x"], event["y"]) == self.start:
                is_down = True
            elif is_down and event["type"] == "release":
                drops.append(Point(event["x"], event["y"]))
                is_down = False
            elif is_down and event.get("y") != self.start.y:
                found.append(f"a {event['type']} during its drag")
        return found if drops == self.drops else [*found, "a drop in another place"]
