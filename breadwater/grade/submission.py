"""Find the ID, the recorded answers and the written answers in one notebook, without running it."""

import json
import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from breadwater.exercises.key import Key, digest, without_pictures
from breadwater.exercises.records import Record, read_records
from helpers.backstage.workbook import WRITTEN_MARKER, WRITTEN_PLACEHOLDER, Data, clean_id

MAX_ID_LENGTH = 100
MAX_WRITTEN_LENGTH = 20_000

_TYPED_ID = re.compile(r"""^student_id *= *(?:["']([^"'\n]*)["']|(\d+)\b)""", re.MULTILINE)
# A call of answer() with something in it besides blanks and comments.
_TYPED_ANSWER = re.compile(r"^ *(\w+)\.answer\((?:\w+ *= *\.\.\.|[\s,]|#.*)*+[^)]", re.MULTILINE)
_STATEMENT = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)


class Status(StrEnum):
    GRADED = "graded"
    TO_MARK = "to mark"
    PARTLY_RUN = "partly run"
    NOT_ON_ROSTER = "not on roster"
    NOT_SUBMITTED = "not submitted"
    DUPLICATE_ID = "duplicate ID"
    MISSING_ID = "missing ID"
    ID_CHANGED = "ID changed"
    NEVER_RUN = "never run"
    WRONG_ASSIGNMENT = "wrong assignment"
    CORRUPT = "corrupt"
    OVERSIZED = "oversized"
    NOT_A_NOTEBOOK = "not a notebook"


class Cell(NamedTuple):
    is_code: bool
    source: str
    printed: str
    failed: bool


@dataclass
class Submission:
    file: str
    status: Status | None = None  # None when nothing stands in the way of grading
    notes: list[str] = field(default_factory=list)
    student: str = ""
    spellings: set[str] = field(default_factory=set)  # by which the marks file may name the file
    records: list[Record] = field(default_factory=list)  # oldest first
    unrecorded: list[str] = field(default_factory=list)  # answers that were typed but not run
    written: dict[str, str] = field(default_factory=dict)
    stray_text: str = ""  # the student's text cells that follow no marker


def read_submission(file: str, content: bytes, key: Key) -> Submission:
    try:
        cells = [_cell(cell) for cell in json.loads(content)["cells"]]
        records = read_records(cell.printed for cell in cells)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        if file.lower().endswith(".zip"):
            return Submission(file, Status.NOT_A_NOTEBOOK, ["Unzip it, and grade what it holds."])
        if ".ipynb" not in file.lower():
            return Submission(file, Status.NOT_A_NOTEBOOK, ["Ask for the .ipynb file."])
        note = "The file, or a recorded answer in it, is damaged. Ask for it again."
        return Submission(file, Status.CORRUPT, [note])

    ours = [record for record in records if record.assignment == key.assignment]
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    typed = [clean_id(quoted or bare) for quoted, bare in _TYPED_ID.findall(code)]
    # Answers given with no ID were worked on the data for no ID, so a blank counts there.
    used = [record.student for record in ours or records if record.student or record.answer]
    ids = [student[:MAX_ID_LENGTH] for student in [*used, *filter(None, typed)]]
    found = Submission(file, student=ids[-1] if ids else "", records=ours)

    if not ours and key.assignment not in code:
        found.status = Status.WRONG_ASSIGNMENT
        other = f", but of {records[0].assignment:.60}" if records else ""
        found.notes.append(f"It is not a copy of {key.assignment}{other}.")
        return found
    _gather_written(found, cells, key)
    found.unrecorded = _unrecorded(cells, ours, key)
    if not ours:
        found.status = Status.NEVER_RUN
        found.notes.append("It has no recorded outputs. Run all its cells and save it.")
    elif len(distinct := list(dict.fromkeys(ids))) > 1:
        found.status = Status.ID_CHANGED
        found.notes.append(f"IDs used: {', then '.join(i or '(none)' for i in distinct[:5])}.")
    elif not found.student:
        found.status = Status.MISSING_ID
        found.notes.append("No ID was typed.")
    return found


def _cell(cell: Data) -> Cell:
    # A notebook stores text as one string or as a list of lines, and join takes either.
    outputs = cell.get("outputs") or []
    streams = [output for output in outputs if "text" in output]
    printed = "".join("".join(out["text"]) for out in streams if out.get("name") != "stderr")
    source, is_code = "".join(cell.get("source", "")), cell["cell_type"] == "code"
    if is_code:
        # Most of a notebook is two lines of packed data, and searching them would be most of a run.
        source = "\n".join(line[:1000] for line in source.split("\n"))
    return Cell(is_code, source, printed, any("ename" in output for output in outputs))


def _unrecorded(cells: list[Cell], records: list[Record], key: Key) -> list[str]:
    """The exercises that lack a part, and have an answer in a cell that failed or was not run."""
    stuck = {
        slug
        for cell in cells
        if cell.is_code
        for slug in set(_TYPED_ANSWER.findall(cell.source))
        if cell.failed or f'"exercise": "{slug}"' not in cell.printed
    }
    given = {(record.exercise, part) for record in records for part in record.answer}
    return [
        question.slug
        for question in key.questions
        if question.slug in stuck and {(question.slug, part) for part in question.parts} - given
    ]


def _gather_written(found: Submission, cells: list[Cell], key: Key) -> None:
    """An answer runs from its marker to the next marker, code cell or cell of ours."""
    texts: dict[str, list[str]] = {"": []}
    slugs = {question.slug for question in key.questions if question.written_points}
    handed_out, current = set(key.handed_out), ""
    for cell in cells:
        before, *marked = WRITTEN_MARKER.split(cell.source)
        # Some students answer in a code cell, as a comment.
        is_code = cell.is_code and (not current or _STATEMENT.search(cell.source))
        if not marked and (is_code or digest(cell.source) in handed_out):
            current = ""
            continue
        # Text above a marker, in the marker's own cell, belongs to that answer.
        names = [name.lower() for name in marked[::2]] or [current]
        for name, text in zip([names[0], *names], [before, *marked[1::2]], strict=False):
            current = name if name in slugs else ""
            texts.setdefault(current, []).append(text.replace(WRITTEN_PLACEHOLDER, "").strip())
    found.written = {slug: _tidy(pieces) for slug, pieces in texts.items()}
    found.stray_text = found.written.pop("")


def _tidy(pieces: list[str]) -> str:
    text = without_pictures("\n\n".join(dict.fromkeys(filter(None, pieces))))
    cut = "\n[Cut short: open the notebook for the rest.]" * (len(text) > MAX_WRITTEN_LENGTH)
    return text[:MAX_WRITTEN_LENGTH] + cut
