"""Every operation, written once for both clients."""

from __future__ import annotations

from typing import Any

from theia_client.binding import operation
from theia_client.calls import Call


class Operations:
    @operation
    def request(self, method: str, path: str, /, **fields: Any) -> Call[Any]:
        """Any JSON route. The fields are a GET's query or a POST's body."""
        return Call(method, path, fields)
