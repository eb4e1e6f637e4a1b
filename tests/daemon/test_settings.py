"""Settings as people write them."""

import pytest

from theia_daemon.home import Home
from theia_daemon.settings import SettingsError, load_settings
from theia_daemon.surfaces.manifest import load_manifest
from theia_daemon.textfiles import FileError


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_flags_beat_variables_and_variables_beat_the_file(home):
    home.config.write_text("port = 1\nhistory_mb = 1\nframe_budget_mb = 1\n")
    variables = {"THEIA_PORT": "2", "THEIA_HISTORY_MB": "2", "THEIA_FRAME_BUDGET_MB": ""}
    settings = load_settings(home, variables, {"port": 3, "history_mb": None})
    assert (settings.port, settings.history_mb, settings.frame_budget_mb) == (3, 2, 1)


def test_theias_variables_work_and_ours_win(home):
    old = {"COMPUTER_USE_DRY_RUN": "true", "COMPUTER_USE_LOCATE_BACKEND": "external"}
    assert (load_settings(home, old).dry_run, load_settings(home, old).backend) == (True, "torch")
    assert load_settings(home, {**old, "THEIA_BACKEND": "ocr"}).backend == "ocr"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_the_file_is_read_as_windows_saves_it(home, encoding):
    home.config.write_bytes("# Grüße\r\nversion = 1\r\nport = 9\r\n".encode(encoding))
    assert load_settings(home, {}).port == 9


@pytest.mark.parametrize(
    ("content", "variables", "words"),
    [
        (b"prot = 1", {}, "config.toml: prot: no such setting; did you mean port?"),
        (b"port = 1\nmode = bounded", {}, "line 2"),
        (b"port = 1\n# Gr\xfc\xdfe", {}, "line 2: not UTF-8"),
        (b"version = 2", {}, "version"),
        (b'mode = "bounded"', {}, "manifest"),
        (b"", {"THEIA_PORT": "many"}, "THEIA_PORT: port: "),
    ],
)
def test_an_error_gives_the_place(home, content, variables, words):
    home.config.write_bytes(content)
    with pytest.raises(SettingsError) as raised:
        load_settings(home, variables)
    assert words in str(raised.value)


def test_a_misspelt_manifest_is_refused_rather_than_read_as_empty(tmp_path):
    manifest = tmp_path / "manifest.toml"
    for content, words in (("aplications = []", "aplications"), ('actions = ["clik"]', "clik")):
        manifest.write_text(content)
        with pytest.raises(FileError, match=words):
            load_manifest(manifest)
