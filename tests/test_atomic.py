import os

import pytest

from causalweave import InputError, atomic


def test_text_is_utf8_with_its_own_line_ends(tmp_path):
    atomic.write(str(tmp_path / "a.txt"), "Größe\r\n\n")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ["Größe\r\n\n".encode()]


@pytest.mark.parametrize(("cause", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, InputError)])
def test_an_interrupted_write_keeps_the_old_file_and_nothing_else(tmp_path, monkeypatch, cause, raised):
    def fail(_):
        raise cause

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        atomic.write(tmp_path / "a", b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_permissions_are_those_of_an_ordinary_write(tmp_path):
    (tmp_path / "plain").write_text("")
    (tmp_path / "private").touch(0o600)
    atomic.write(tmp_path / "new", "")
    atomic.write(tmp_path / "private", "")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_a_link_is_followed(tmp_path):
    (tmp_path / "link").symlink_to("file")
    atomic.write(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "file").read_text() == "new"


@pytest.mark.parametrize(
    ("name", "message"), [("no/a", "folder does not exist"), (".", "directory"), ("\0", "path")]
)
def test_bad_paths_are_explained(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        atomic.write(tmp_path / name, "")
    assert not list(tmp_path.iterdir())
