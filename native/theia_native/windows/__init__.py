"""Windows 10 and later. Importing this package loads nothing: `acl` and `jobs` must stay light."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theia_native.desktop import Desktop, DesktopOptions


def open_windows(options: DesktopOptions) -> Desktop:
    from theia_native.windows.assembly import assemble
    from theia_native.windows.dpi import become_per_monitor_aware

    become_per_monitor_aware()
    return assemble(options)
