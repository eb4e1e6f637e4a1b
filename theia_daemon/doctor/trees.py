"""Which open applications are read from pixels, and how each would get a tree."""

from theia_daemon.finding.trees import read_tree
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import disclosed, shown
from theia_native.desktop import Check
from theia_native.elements import TreeQuery

_GLANCE = TreeQuery(max_depth=0, max_elements=1, timeout=1.0, values=False)
_MAX_APPLICATIONS = 20


def check_trees(surface: Surface) -> Check:
    """A window without one is no failure: it can still be worked."""
    windows = [w for w in disclosed(surface, shown(surface.stack())) if w.kind == "normal"]
    topmost = list({(w.app, w.pid): w for w in reversed(windows)}.values())[-_MAX_APPLICATIONS:]
    advice = {
        window.app or "An application": surface.elements.advice(window)
        for window in topmost
        if read_tree(surface, window, _GLANCE) is None
    }
    if not advice:
        return Check("trees", "pass", f"Applications in view: {len(topmost)}; none lacks a tree.")
    remedy = " ".join(f"{app}: {how}" for app, how in advice.items())
    return Check("trees", "skip", f"Read from pixels: {', '.join(advice)}.", remedy)
