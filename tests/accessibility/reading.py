"""Short ways to look at one window's tree in tests."""

from tests.support.waiting import wait_until
from theia_native.elements import TreeQuery


class Reader:
    """Reads the first window of a process that has a title, as it is now."""

    def __init__(self, native, pid, title):
        self.native, self.access = native, native.accessibility
        self._id = wait_until(
            lambda: next(
                (w.id for w in native.windows.stack() if w.pid == pid and title in w.title), None
            ),
            60,
        )
        wait_until(lambda: len(self.elements()) > 1, 60)

    @property
    def window(self):
        return self.native.windows.get(self._id)

    def tree(self, **query):
        return self.access.tree(self.window, TreeQuery(**{"timeout": 60, **query}))

    def elements(self, **query):
        tree = self.tree(**query)
        return tree.elements if tree else ()

    def names(self, **query):
        return [element.name for element in self.elements(**query)]

    def control(self, name, **query):
        """Waits for it to appear."""
        return wait_until(
            lambda: next(
                (e for e in self.elements(**query) if e.name == name and e.role != "label"), None
            ),
            message=lambda: f"{name!r} among {self.names(**query)}",
        )

    def perform(self, name, action="press"):
        self.access.perform(self.control(name).handle, action)

    def at(self, point):
        """The element that a click would reach, through whichever window is on top there."""
        path = self.access.path_at(self.native.windows.at(point), point)
        return path[0] if path else None
