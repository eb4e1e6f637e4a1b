"""A reason why the desktop cannot be used just now, for an error or a doctor's check."""

from typing import NamedTuple

from theia_native.desktop import Check


class Obstacle(NamedTuple):
    cause: str
    remedy: str


LOCKED = Obstacle("The screen is locked.", "Unlock it.")


def check_for(name: str, obstacle: Obstacle | None, when_clear: str) -> Check:
    return Check(name, "fail", *obstacle) if obstacle else Check(name, "pass", when_clear)
