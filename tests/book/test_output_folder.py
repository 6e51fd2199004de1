import errno
import json
import shutil
import tempfile
from itertools import count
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
        if path.is_file() and ".breadwater" not in str(path)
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


OLD, NEW = {"a": b"1", "b/c": b"1", "gone": b"1"}, {"a": b"2", "b/c": b"2", "added": b"2"}


@pytest.mark.parametrize("room", range(4))
def test_a_full_disk_changes_nothing_and_the_rerun_works(tmp_path, monkeypatch, room):
    write_folder(tmp_path, OLD, "grade")
    write, writes = Path.write_bytes, count()

    def until_full(path, content):
        if next(writes) >= room:
            write(path, b"")
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    with monkeypatch.context() as full, pytest.raises(UserError, match="No space"):
        full.setattr(Path, "write_bytes", until_full)
        write_folder(tmp_path, NEW, "grade")
    assert contents(tmp_path) == OLD
    write_folder(tmp_path, NEW, "grade")
    assert contents(tmp_path) == NEW


@pytest.mark.parametrize("moves", range(5))
def test_a_kill_at_any_step_leaves_whole_files_and_the_rerun_works(tmp_path, monkeypatch, moves):
    out, killed = tmp_path / "out", tmp_path / "as the kill left it"
    write_folder(out, OLD, "grade")
    replace, done = Path.replace, count()

    def keeping_a_copy(path, target):
        if next(done) == moves:
            shutil.copytree(out, killed)
        replace(path, target)

    with monkeypatch.context() as watched:
        watched.setattr(Path, "replace", keeping_a_copy)
        write_folder(out, NEW, "grade")
    assert {*contents(killed).items()} <= {*OLD.items(), *NEW.items()}
    write_folder(killed, {"a": b"3", "added": b"3"}, "grade")
    assert contents(killed) == {"a": b"3", "added": b"3"}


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
