"""Icons on the CPU: a small network names pictures, and a vocabulary maps phrases to its names."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from theia_grounding.icons.reader import IconReader

__all__ = ["IconReader"]


def __getattr__(name: str) -> Any:
    # The daemon imports the vocabulary; only a worker should pay for OpenCV and onnxruntime.
    if name in __all__:
        from theia_grounding.icons import reader

        return getattr(reader, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
