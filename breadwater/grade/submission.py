"""One file that was handed in: what can be read from it, or what is wrong with it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from breadwater.exercises.key import Key
from breadwater.grade import format_1
from breadwater.grade.platforms import Sender
from helpers.backstage.handed_in import (
    PRIVATE_OUTPUTS,
    Cell,
    Outline,
    Reading,
    Written,
    ids_used,
    is_unrecorded,
    read_notebook,
)
from helpers.backstage.records import Record

MAX_ID_LENGTH = 100


class Status(StrEnum):
    GRADED = "graded"
    EXCUSED = "excused"
    TO_MARK = "to mark"
    PARTLY_RUN = "partly run"
    DISPUTED = "markers disagree"
    UNCLEAR_MARK = "unclear mark"
    NOT_ON_ROSTER = "not on roster"
    NOT_SUBMITTED = "not submitted"
    DUPLICATE_ID = "duplicate ID"
    BORROWED_ID = "borrowed ID"
    MISSING_ID = "missing ID"
    ID_CHANGED = "ID changed"
    NEVER_RUN = "never run"
    WRONG_ASSIGNMENT = "wrong assignment"
    CORRUPT = "corrupt"
    OVERSIZED = "oversized"
    NOT_A_NOTEBOOK = "not a notebook"
    LEFT_OUT = "left out"  # on the marking page only, where it can be brought back


@dataclass(eq=False)
class Submission:
    file: str
    status: Status | None = None  # None when nothing stands in the way of grading
    notes: list[str] = field(default_factory=list)
    version: str = ""  # of all its work
    versions: dict[str, str] = field(default_factory=dict)  # of the work in each column
    format_1_versions: dict[str, str] = field(default_factory=dict)
    path: str = ""  # from its folder or zip on
    spellings: set[str] = field(default_factory=set)  # by which a marks file may name it
    sender: Sender = field(default_factory=Sender)
    ids: list[str] = field(default_factory=list)  # each that was typed, the latest last
    records: list[Record] = field(default_factory=list)  # oldest first
    unrecorded: list[str] = field(default_factory=list)  # exercises worked on, with parts missing
    work: dict[str, list[Cell]] = field(default_factory=dict)
    written: dict[str, Written] = field(default_factory=dict)

    @property
    def student(self) -> str:
        return self.ids[-1] if self.ids else ""

    @property
    def last_run(self) -> str:
        return self.records[-1].time.isoformat() if self.records else ""

    @property
    def when_run(self) -> str:
        return f"last run {self.records[-1].time:%Y-%m-%d %H:%M} UTC" if self.records else ""

    @property
    def is_other_file(self) -> bool:
        """Whether it is surely not an attempt at this assignment's notebook."""
        return self.status in (Status.NOT_A_NOTEBOOK, Status.WRONG_ASSIGNMENT)


def version_of(contents: Iterable[object]) -> str:
    # The letter stops a spreadsheet from reading the digest as a number.
    return f"v{hashlib.sha256(json.dumps(list(contents)).encode()).hexdigest()[:8]}"


def outline_of(key: Key, handed_out: Iterable[str] = ()) -> Outline:
    parts = {question.slug: question.parts for question in key.questions if question.auto_points}
    written = [question.slug for question in key.questions if question.written_points]
    return Outline(parts, written, {*key.handed_out, *handed_out})


def read_submission(file: str, content: bytes, key: Key, outline: Outline) -> Submission:
    try:
        reading = read_notebook(json.loads(content), outline)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        found = _unreadable(file, content)
    else:
        found = _readable(file, reading, key, outline)
    if found.versions:
        found.version = version_of([*found.ids, *found.versions.values()])
    else:
        found.version = version_of([hashlib.sha256(content).hexdigest()])
    return found


def _unreadable(file: str, content: bytes) -> Submission:
    name = file.lower()
    if name.endswith(".zip"):
        return Submission(file, Status.NOT_A_NOTEBOOK, ["Unzip it, and grade what it holds."])
    if name.endswith(".ipynb") or b'"cell_type"' in content:
        note = "The file, or a recorded answer in it, is damaged. Ask for it again."
        return Submission(file, Status.CORRUPT, [note])
    return Submission(file, Status.NOT_A_NOTEBOOK, ["Ask for the .ipynb file."])


def _readable(file: str, reading: Reading, key: Key, outline: Outline) -> Submission:
    ours = [record for record in reading.records if record.assignment == key.assignment]
    ids = [
        student[:MAX_ID_LENGTH] for student in ids_used(ours or reading.records, reading.typed_ids)
    ]
    found = Submission(file, ids=ids, records=ours)

    if not ours and not any(key.assignment in cell.source for cell in reading.cells):
        other = f", but of {reading.records[0].assignment:.60}" if reading.records else ""
        found.status = Status.WRONG_ASSIGNMENT
        found.notes.append(f"It is not a copy of {key.assignment}{other}.")
        return found
    if not ours:
        found.status = Status.NEVER_RUN
        advice = "It has no recorded outputs. Run all its cells and save it."
        found.notes.append(PRIVATE_OUTPUTS if reading.private_outputs else advice)

    found.work, found.written = reading.work, reading.written
    for question in key.questions:
        slug, work = question.slug, reading.work[question.slug]
        if question.auto_points:
            if is_unrecorded(slug, outline, ours, work):
                found.unrecorded.append(slug)
            given = {
                p: [r.student, r.answer[p]] for r in ours if r.exercise == slug for p in r.answer
            }
            # Where every part is recorded, a mark by hand is for the numbers and their code.
            seen = [cell for cell in work if cell.is_code or slug in found.unrecorded]
            found.versions[question.auto_column] = version_of(
                [sorted(given.items()), *_contents(seen)]
            )
        if question.written_points:
            found.versions[question.written_column] = version_of(
                _contents(found.written[slug].cells)
            )
    if key.format == 1:
        found.format_1_versions = format_1.written_versions(reading.cells, key)
    return found


def _contents(cells: list[Cell]) -> list[object]:
    return [[cell.source.split(), *cell.attachments.values()] for cell in cells]
