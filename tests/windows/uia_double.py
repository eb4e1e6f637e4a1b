"""A stand-in for UI Automation, which Wine lacks. It enforces the rules of the cache."""

import itertools
from types import SimpleNamespace

from theia_native.windows.uia_client import UiaClient

_ids = itertools.count(1)
_DEFAULTS = {"IsEnabled": True, "BoundingRectangle": (10.0, 20.0, 30.0, 40.0)}
CHILDREN, DESCENDANTS = 0x2, 0x4


class ComError(Exception):
    def __init__(self, code):
        self.hresult = code - 2**32


class Control:
    def __init__(self, kind, name="", *children, patterns=(), **properties):
        self.children, self.parent, self.calls, self.failure = children, None, [], None
        self.properties = {
            **_DEFAULTS,
            "RuntimeId": (42, next(_ids)),
            "ControlType": f"UIA_{kind}ControlTypeId",
            "Name": name,
            **{f"Is{pattern}PatternAvailable": True for pattern in patterns},
            **properties,
        }
        for child in children:
            child.parent = self


class _Request:
    def __init__(self):
        self.TreeScope, self.names = 1, []
        self.AddProperty = self.names.append


class _Names:
    """Each identifier of the type library is its own name."""

    def __getattr__(self, name):
        return name


class _Pattern:
    def __init__(self, control, interface):
        self._control, self._interface = control, interface

    def __getattr__(self, method):
        return lambda *arguments: self._control.calls.append((self._interface, method, *arguments))


class _Element:
    def __init__(self, automation, control, request, scope):
        self.automation, self.control, self._children = automation, control, None
        self._cache = {
            name: control.properties.get(name.removeprefix("UIA_").removesuffix("PropertyId"))
            for name in request.names
        }
        if scope & (CHILDREN | DESCENDANTS):
            below = scope & DESCENDANTS
            self._children = [_Element(automation, c, request, below) for c in control.children]

    def GetCachedPropertyValue(self, name):
        return self._cache[name]

    def GetCachedChildren(self):
        assert self._children is not None, "its children were not requested"
        array = SimpleNamespace(Length=len(self._children), GetElement=self._children.__getitem__)
        return array if self._children else None

    def BuildUpdatedCache(self, request):
        return self.automation.fetch(self.control, request)

    def GetCurrentPattern(self, _identifier):
        return SimpleNamespace(QueryInterface=lambda name: _Pattern(self.control, name))


class Automation:
    def __init__(self, root):
        self.root, self.under_pointer, self.round_trips = root, None, 0
        self.ControlViewWalker, self.CreateCacheRequest = self, _Request
        self.client = UiaClient(self, _Names())

    def fetch(self, control, request):
        self.round_trips += 1
        if control and control.failure:
            raise ComError(control.failure)
        return control and _Element(self, control, request, request.TreeScope)

    def ElementFromHandleBuildCache(self, _hwnd, request):
        return self.fetch(self.root, request)

    def ElementFromPointBuildCache(self, _point, request):
        return self.fetch(self.under_pointer, request)

    def GetParentElementBuildCache(self, element, request):
        return self.fetch(element.control.parent, request)

    def GetFirstChildElementBuildCache(self, element, request):
        return self.fetch(next(iter(element.control.children), None), request)

    def GetNextSiblingElementBuildCache(self, element, request):
        siblings = [*element.control.parent.children, None]
        return self.fetch(siblings[siblings.index(element.control) + 1], request)
