"""POSIX modes; tests/windows/native has the ACLs."""

import os

import pytest

from theia_native.private_files import (
    is_private,
    make_private_dir,
    open_private_append,
    write_private,
)


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def test_new_files_and_folders_are_private_whatever_the_umask(tmp_path):
    home = tmp_path / "a" / "home"
    make_private_dir(home)
    write_private(home / "token", b"t")
    open_private_append(home / "log").close()
    modes = {path.name: path.stat().st_mode & 0o777 for path in (home, *home.iterdir())}
    assert modes == {"home": 0o700, "token": 0o600, "log": 0o600}


def test_an_existing_log_is_tightened_and_kept(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"1")
    assert not is_private(log)
    with open_private_append(log) as file:
        file.write(b"2")
        assert log.read_bytes() == b"12"
    assert is_private(log)


def test_a_failed_write_keeps_the_old_content_and_leaves_no_draft(tmp_path):
    token = tmp_path / "token"
    write_private(token, b"old")
    with pytest.raises(TypeError):
        write_private(token, "not bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
