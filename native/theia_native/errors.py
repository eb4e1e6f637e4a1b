"""What the desktop interface raises. Messages never hold typed text or clipboard content."""


class DesktopError(Exception):
    """A failure with a stable `code` and a `remedy` that a person can follow."""

    code = "desktop_error"

    def __init__(self, message: str, remedy: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy
        if code is not None:
            self.code = code


class DesktopUnavailableError(DesktopError):
    """There is no desktop, or the connection was lost. Close the Desktop and open a new one."""

    code = "no_desktop"


class UnsupportedError(DesktopError):
    """The platform, toolkit or element cannot do this. Nothing was done."""

    code = "unsupported"


class InputRefusedError(DesktopError):
    """The system would drop this input (lock screen, elevated window). Nothing was sent."""

    code = "input_refused"


class UntypableError(DesktopError):
    """A key or character cannot be produced here. Nothing was sent."""

    code = "untypable"


class WindowGoneError(DesktopError):
    code = "window_not_found"


class StaleElementError(DesktopError):
    """The element no longer exists. Nothing was done."""

    code = "stale_ref"


class ElementNotFoundError(DesktopError):
    """No menu item or option has that label. Nothing was done."""

    code = "element_not_found"


class AmbiguousLabelError(ElementNotFoundError):
    """Several menu items or options have that label. Nothing was done."""

    code = "ambiguous"


class NotRespondingError(DesktopError):
    """An application missed its deadline. A request to act may still land."""

    code = "not_responding"


class LaunchError(DesktopError):
    code = "launch_failed"
