"""Stand-ins for the parts of a Desktop that a platform lacks."""

from collections.abc import Callable
from typing import Any, NoReturn

from theia_native.errors import UnsupportedError

_DEFAULT_REMEDY = "Run `theia doctor` to see what this desktop can do."


def unsupported(reason: str, remedy: str = _DEFAULT_REMEDY) -> Any:
    """A part of any kind (Windows, Clipboard...) whose every method raises UnsupportedError."""
    return _Unsupported(reason, remedy)


class _Unsupported:
    def __init__(self, reason: str, remedy: str) -> None:
        self._reason, self._remedy = reason, remedy

    def __getattr__(self, name: str) -> Callable[..., NoReturn]:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._refuse

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise UnsupportedError(self._reason, self._remedy)
