"""What the plugin keeps between calls, for as long as Hermes runs."""

import hashlib
import json
import os
from typing import Any

from .daemon import Daemon, Json, ToolError
from .pictures import Pictures, bounded_image


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


class Session:
    def __init__(self) -> None:
        self.daemon = Daemon()
        self.pictures = Pictures()
        switch = os.environ.get("COMPUTER_USE_DRY_RUN", "").strip().lower()
        self.dry_run = switch not in ("", "0", "false", "no", "off")
        self.asked: dict[str, tuple[str, int | None]] = {}
        """By call: what the person was shown, and the window that was active then."""
        self._in_doubt: set[str] = set()

    def act(self, route: str, request: Json) -> Json:
        """A request whose outcome is unknown is not sent again until the model has looked."""
        key = digest(route, {**request, "image": None})
        if key in self._in_doubt:
            raise ToolError(
                "look_first",
                "This very call may already have taken effect, so it was not repeated.",
                "Look with computer_use_capture_screen or computer_use_snapshot, then decide.",
                outcome="refused",
            )
        image = bounded_image() if request.get("image") else None
        try:
            return self.daemon.post(route, {**request, "image": image, "dry_run": self.dry_run})
        except ToolError as error:
            if error.problem.get("outcome") == "unknown" and request.get("action") != "release_all":
                self._in_doubt.add(key)
            raise

    def has_looked(self) -> None:
        self._in_doubt.clear()

    def active_window(self) -> Json | None:
        """None too where the desktop or the token does not allow the question."""
        try:
            return self.daemon.post("/act", {"action": "get_active_window"}).get("active_window")
        except ToolError:
            return None
