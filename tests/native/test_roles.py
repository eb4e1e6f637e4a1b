"""mypy checks a role that is assigned or compared with `==`, but not `role in ("a", "b")`."""

import ast
from pathlib import Path
from typing import get_args

import pytest

import theia_daemon
import theia_grounding
import theia_native
from theia_native.roles import Role


def role_groups(tree):
    for node in ast.walk(tree):
        match node:
            case ast.Compare(
                left=ast.Name(id="role") | ast.Attribute(attr="role"), comparators=[group]
            ):
                yield group
            case ast.AnnAssign(annotation=ast.Name(id="Roles"), value=ast.expr() as group):
                yield group


@pytest.mark.parametrize(
    "package", [theia_native, theia_grounding, theia_daemon], ids=lambda p: p.__name__
)
def test_every_role_that_the_code_tests_for_exists(package):
    named = {
        node.value
        for path in Path(package.__file__).parent.rglob("*.py")
        for group in role_groups(ast.parse(path.read_bytes()))
        for node in ast.walk(group)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    assert "button" in named
    assert named <= set(get_args(Role))
