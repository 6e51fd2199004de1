import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from breadwater.errors import UserError
from breadwater.folder import write_folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.name.startswith(".breadwater")
    }


@settings(max_examples=30)
@given(st.lists(st.dictionaries(st.sampled_from(["a", "b", "c/d", "c/e/f"]), st.binary())))
def test_a_folder_holds_the_last_files_written_and_the_readers_own(writes):
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        (out / "c").mkdir()
        (out / "c/mine").write_bytes(b"notes")
        for files in writes:
            write_folder(out, files, "build")
            assert contents(out) == {**files, "c/mine": b"notes"}


@pytest.mark.parametrize("name", ["page", "page/inside"])
def test_somebody_elses_file_stops_the_whole_write(tmp_path, name):
    (tmp_path / "page").write_bytes(b"mine")
    with pytest.raises(UserError, match="page is in the way"):
        write_folder(tmp_path, {"other": b"1", name: b"2"}, "build")
    assert contents(tmp_path) == {"page": b"mine"}


def test_a_file_edited_since_we_made_it_is_neither_replaced_nor_removed(tmp_path):
    write_folder(tmp_path, {"page": b"ours"}, "build")
    (tmp_path / "page").write_bytes(b"edited")
    with pytest.raises(UserError, match="edited"):
        write_folder(tmp_path, {"page": b"newer"}, "build")
    write_folder(tmp_path, {}, "build")
    assert contents(tmp_path) == {"page": b"edited"}


def test_a_locked_file_does_not_disown_those_written_before_it(tmp_path, monkeypatch):
    write_folder(tmp_path, {"report": b"1", "grades": b"1"}, "grade")
    write = Path.write_bytes

    def unless_locked(path, content):
        if path.name == "grades":
            raise PermissionError("open in a spreadsheet")
        write(path, content)

    with monkeypatch.context() as locked, pytest.raises(UserError, match="in a spreadsheet"):
        locked.setattr(Path, "write_bytes", unless_locked)
        write_folder(tmp_path, {"report": b"2", "grades": b"2"}, "grade")
    write_folder(tmp_path, {"report": b"3", "grades": b"3"}, "grade")
    assert contents(tmp_path) == {"report": b"3", "grades": b"3"}


def test_commands_can_share_a_folder(tmp_path):
    write_folder(tmp_path, {"a": b"1"}, "build")
    write_folder(tmp_path, {"b": b"2"}, "notebooks")
    assert contents(tmp_path) == {"a": b"1", "b": b"2"}


def test_nothing_outside_the_folder_is_written_or_removed(tmp_path):
    out = tmp_path / "out"
    write_folder(out, {"page": b"same"}, "build")
    (tmp_path / "page").write_bytes(b"same")
    manifest = out / ".breadwater-build.json"
    manifest.write_text(json.dumps({"../page": json.loads(manifest.read_bytes())["page"]}))
    write_folder(out, {}, "build")
    with pytest.raises(UserError, match="outside"):
        write_folder(out, {"../new": b""}, "build")
    assert contents(tmp_path) == {"page": b"same", "out/page": b"same"}
