"""Checks our Win32 and UI Automation calls against bindings made from Microsoft's metadata."""

import ast
import re

import pytest

from tests.support.rigs import ROOT, rig_folder
from theia_native.windows import uia_model
from theia_native.windows.api import CALLS

pytestmark = pytest.mark.heavy

SOURCES = ROOT / "native/theia_native/windows"


def calls_in(*paths):
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in paths)
    nodes = (node for tree in trees for node in ast.walk(tree))
    return [n for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute)]


def signatures(source):
    """Name and number of parameters of each function and method."""
    found = re.findall(r"def (\w+)\((.*)\) ->", source)
    return {(name, parameters.count(": ")) for name, parameters in found}


@pytest.fixture(scope="module")
def metadata():
    return rig_folder("bindings") / "windows/win32more/Windows/Win32"


@pytest.fixture(scope="module")
def uia(metadata):
    return (metadata / "UI/Accessibility/__init__.py").read_text(encoding="utf-8")


def test_the_table_agrees_with_microsofts_declarations(metadata):
    areas = ("Foundation", "Graphics", "Security", "Storage", "System", "UI")
    files = (path for area in areas for path in (metadata / area).rglob("*.py"))
    declared = set().union(*(signatures(path.read_text(encoding="utf-8")) for path in files))
    assert not {(name, len(entry) - 2) for name, entry in CALLS.items()} - declared


def test_every_win32_call_agrees_with_the_table():
    calls = [c for c in calls_in(*SOURCES.glob("*.py")) if ast.unparse(c.func.value) == "win32"]
    assert len(calls) > 80
    for call in calls:
        assert len(call.args) == len(CALLS[call.func.attr]) - 2, call.func.attr


def test_every_property_control_type_and_pattern_exists(uia):
    properties = (*uia_model.PROPERTIES, *uia_model.VALUE_PROPERTIES)
    wanted = {f"UIA_{name}PropertyId" for name in properties}
    wanted |= {f"UIA_{name}ControlTypeId" for name in uia_model.ROLES}
    assert not wanted - set(re.findall(r"^(UIA_\w+):", uia, re.MULTILINE))
    interfaces = dict(re.findall(r"^class (\w+)\(ComPtr\):\n((?:    .*\n)+)", uia, re.MULTILINE))
    for calls in uia_model.ACTION_CALLS.values():
        for pattern, method in calls:
            assert f"\nUIA_{pattern}PatternId:" in uia
            assert f"def {method}(" in interfaces[f"IUIAutomation{pattern}Pattern"]


def test_every_com_method_exists_with_its_arguments(uia):
    declared = signatures(uia)
    calls = [call for call in calls_in(SOURCES / "uia.py") if call.func.attr[0].isupper()]
    used = {(c.func.attr, len(c.args)) for c in calls if c.func.attr not in CALLS}
    assert len(used) > 10
    for name, count in used - {("QueryInterface", 1)}:
        # comtypes returns the last parameter where that is an output.
        assert {(name, count), (name, count + 1)} & declared, name
