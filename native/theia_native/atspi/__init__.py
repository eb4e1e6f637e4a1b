"""The accessibility tree on Linux, under X11 and Wayland alike."""

from theia_native.atspi.accessibility import AtspiAccessibility

__all__ = ["AtspiAccessibility"]
