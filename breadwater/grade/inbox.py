"""Read the files that students handed in, from folders and zips. Nothing is unpacked to disk."""

import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import click

from breadwater.errors import UserError
from breadwater.exercises.key import Key
from breadwater.grade import names
from breadwater.grade.platforms import find_sender
from breadwater.grade.submission import Status, Submission, read_submission, version_of
from helpers.backstage.handed_in import Outline

MAX_FILE_BYTES = 20_000_000
MAX_TOTAL_BYTES = 10_000_000_000
MAX_FILES = 20_000
# Receipts and indexes that an LMS or a file manager puts beside the submissions.
CLUTTER = (".txt", ".csv", ".ini", ".db", ".yml", "index.html")
UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Entry(NamedTuple):
    source: str  # the name of the folder or zip
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def read_inbox(
    paths: Sequence[Path], key: Key, outline: Outline, notices: list[str]
) -> list[Submission]:
    submissions = []
    where = " with ".join(map(str, paths))
    with ExitStack() as stack:
        entries = _within_limits(where, (entry for p in paths for entry in _entries(p, stack)))
        shown = names.distinct([(entry.source, entry.name) for entry in entries])
        with click.progressbar(entries, file=sys.stderr, hidden=len(entries) < 1000) as progress:
            for entry, name in zip(progress, shown, strict=True):
                submission = _read(entry._replace(name=name), key, outline)
                submission.path = f"{entry.source}/{entry.name}"
                submission.spellings = {name, *names.spellings(entry.source, entry.name)}
                submission.sender = find_sender(submission.path)
                submissions.append(submission)
    if clutter := _clutter(submissions):
        notices.append(f"Passed over {len(clutter)} other files, such as {clutter[0].file}.")
    passed_over = set(clutter)
    if len(passed_over) == len(submissions):
        raise UserError(f"There are no submissions in {where}.")
    return [submission for submission in submissions if submission not in passed_over]


def _clutter(submissions: list[Submission]) -> list[Submission]:
    """Receipts, indexes and data files, unless one is all that a student handed in."""
    other = {
        file: file.status is Status.NOT_A_NOTEBOOK and file.path.lower().endswith(CLUTTER)
        for file in submissions
    }
    accounts = {""} | {file.sender.account for file in submissions if not other[file]}
    return [file for file in submissions if other[file] and file.sender.account in accounts]


def _entries(path: Path, stack: ExitStack) -> Iterator[Entry]:
    if path.is_dir() or not (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)):
        root, files = (path, path.rglob("*")) if path.is_dir() else (path.parent, [path])
        source = names.tidy(root.resolve().name)
        for file in filter(Path.is_file, files):
            name = names.tidy(file.relative_to(root).as_posix())
            yield Entry(source, name, file.stat().st_size, partial(_open, file))
        return
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (*UNREADABLE, ValueError) as error:
        raise UserError(f"{path} is not a readable zip: {error}") from error
    for info in archive.infolist():
        if not info.is_dir():
            source, name = names.tidy(path.name), names.tidy(info.filename)
            yield Entry(source, name, info.file_size, partial(archive.open, info))


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _within_limits(where: str, entries: Iterator[Entry]) -> list[Entry]:
    kept, total = [], 0
    for count, entry in enumerate(entries, 1):
        total += entry.size if entry.size <= MAX_FILE_BYTES else 0
        if count > MAX_FILES or total > MAX_TOTAL_BYTES:
            raise UserError(
                f"{where} is over the limit of {MAX_FILES:,} files or "
                f"{MAX_TOTAL_BYTES / 1e9:g} GB. Grade it in parts."
            )
        parts = PurePosixPath(entry.name).parts
        if not {"__MACOSX", ".ipynb_checkpoints", ".git", ".DS_Store"}.intersection(parts):
            kept.append(entry)
    return sorted(kept, key=lambda entry: entry.name)


def _read(entry: Entry, key: Key, outline: Outline) -> Submission:
    version = version_of([entry.size])
    if entry.size > MAX_FILE_BYTES:
        note = f"{entry.size / 1e6:.1f} MB is over the limit of {MAX_FILE_BYTES / 1e6:g} MB."
        return Submission(entry.name, Status.OVERSIZED, [note], version)
    try:
        with entry.open() as file:
            content = file.read(MAX_FILE_BYTES)  # A zip may understate the size.
    except (*UNREADABLE, ValueError) as error:
        return Submission(entry.name, Status.CORRUPT, [f"It cannot be read: {error}."], version)
    return read_submission(entry.name, content, key, outline)
