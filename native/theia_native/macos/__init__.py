"""macOS 12 and later, through pyobjc. Desktop coordinates are Quartz's points."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theia_native.errors import DesktopUnavailableError

if TYPE_CHECKING:
    from theia_native.desktop import Desktop, DesktopOptions


def open_macos(options: DesktopOptions) -> Desktop:
    try:
        from theia_native.macos.assembly import assemble
    except ImportError as error:
        raise DesktopUnavailableError(
            f"The macOS bindings cannot be loaded ({error}).",
            "Install Theia again, which brings the pyobjc packages.",
        ) from error
    return assemble(options)
