"""The situations in which Windows gives black frames or drops input without a word."""

from dataclasses import dataclass

from theia_native.obstacle import LOCKED, Obstacle

ELEVATED = 0x3000


@dataclass(frozen=True, slots=True)
class LogonState:
    number: int
    disconnected: bool
    locked: bool
    own_desktop: str
    input_desktop: str | None
    """None when it cannot be opened, as with the secure desktop."""

    def obstacle(self) -> Obstacle | None:
        if self.number == 0:
            return Obstacle(
                "Theia runs in Session 0 (as a service, or over SSH), which has no desktop.",
                "Start it in the user's session: from a terminal there, or by a task at logon.",
            )
        if self.disconnected:
            return Obstacle(
                "The session is disconnected, so Windows neither draws it nor takes input.",
                "Reconnect, and keep the Remote Desktop window open and not minimised.",
            )
        if self.locked:
            return LOCKED
        if self.input_desktop != self.own_desktop:
            return Obstacle(
                "Another desktop has the input: sign-in, a UAC prompt or a screen saver.",
                "A person must dismiss it.",
            )
        return None


def integrity_obstacle(ours: int, theirs: int | None) -> Obstacle | None:
    """`theirs` is None for a process that we may not even inspect."""
    if theirs is not None and theirs <= ours:
        return None
    return Obstacle(
        "The window belongs to a program with more privileges than Theia (elevated, or another "
        "account's), and Windows discards input sent to it.",
        "Start that program without 'Run as administrator'. Theia never elevates itself.",
    )
