import pytest


def in_desks(*quick, heavy=()):
    marked = [*quick, *(pytest.param(name, marks=pytest.mark.heavy) for name in heavy)]
    return pytest.mark.parametrize("desk", marked, indirect=True)
