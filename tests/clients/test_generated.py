import pytest

from tools.client_code.files import GENERATED


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.name)
def test_it_matches_the_daemons_models(path):
    stale = path.read_text(encoding="utf-8") != GENERATED[path]()
    assert not stale, "Run `python -m tools.client_code`."
