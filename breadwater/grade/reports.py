"""Write the gradebook, the pages for the instructor and each student's feedback."""

import re
import statistics
from collections import Counter
from typing import NamedTuple

import jinja2

from breadwater.exercises.key import Key
from breadwater.grade.marks import COLUMNS
from breadwater.grade.rows import Row
from breadwater.grade.submission import Status
from breadwater.grade.tables import csv_bytes
from helpers.backstage.handed_in import digest

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("breadwater.grade"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["number"] = lambda value: f"{value:.6g}"


class Difficulty(NamedTuple):
    column: str
    share: float  # of the points, on average
    students: int
    slips: list[tuple[str, int]]  # the commonest, with how many students made each


def difficulties(key: Key, rows: list[Row]) -> list[Difficulty]:
    """The columns that have scores, hardest first. One with answers still to mark is left out."""
    found = []
    waiting = {column for row in rows for column in row.to_mark}
    for column, worth in key.columns.items():
        scored = [row for row in rows if column in row.points]
        if scored and column not in waiting:
            share = statistics.fmean(row.points[column] for row in scored) / worth
            slips = Counter(slip for row in scored for slip in _slips(row, column))
            found.append(Difficulty(column, share, len(scored), slips.most_common(3)))
    return sorted(found, key=lambda difficulty: difficulty.share)


def _slips(row: Row, column: str) -> list[str]:
    """An exercise left blank is one slip, so that it does not crowd out the mistakes."""
    parts, written = row.parts.get(column, []), row.written.get(column)
    if (parts and all(part.value is None for part in parts)) or (written and written.blank):
        return [] if row.points[column] else ["Left blank."]
    return [f"{part.name}: {part.message}" for part in parts if not part.right]


def tally(rows: list[Row]) -> str:
    statuses = Counter(row.status for row in rows).most_common()
    return ", ".join(f"{count} {status}" for status, count in statuses)


def needing_attention(rows: list[Row]) -> list[Row]:
    """Files with a problem, and then the students who have no file."""
    found = [row for row in rows if not row.finished and row.status is not Status.TO_MARK]
    return sorted(found, key=lambda row: row.status is Status.NOT_SUBMITTED)


def grades_csv(key: Key, rows: list[Row]) -> bytes:
    columns = key.columns
    header = ["student", "name", "file", *columns, "total", "unmarked", "status", "notes"]
    body = (
        [
            *(row.student, row.name, row.file),
            *(row.points.get(column) for column in columns),
            row.total,
            sum(columns[column] for column in row.to_mark) if row.written else None,
            *(row.status, " ".join(row.notes)),
        ]
        for row in rows
    )
    return csv_bytes([header, *body])


def to_mark_csv(key: Key, rows: list[Row]) -> bytes:
    """A line of the marks file for each unmarked answer, in the order of the marking page."""
    body = (
        [_as_text(row.student), column, "", "", "", row.version(column)]
        for column in key.columns
        for row in rows
        if column in row.to_mark
    )
    return csv_bytes([COLUMNS, *body])


def _as_text(student: str) -> str:
    """Shield an ID that a spreadsheet would round. Reading the file drops the apostrophe."""
    return "'" * bool(re.fullmatch(r"\d{12,}|\d+e\d+", student)) + student


def feedback_name(student: str) -> str:
    """A file name that is safe on every system, and that no other ID shares."""
    plain = re.sub(r"[^a-z0-9@_-]", "_", student)[:40]
    return f"id-{plain}.html" if plain == student else f"id-{plain}.{digest(student)}.html"


def report_files(key: Key, rows: list[Row], notices: list[str], marks: str) -> dict[str, bytes]:
    columns = key.columns

    def page(template: str, **values: object) -> bytes:
        html = _TEMPLATES.get_template(template).render(key=key, columns=columns, **values)
        return html.encode(errors="replace")

    files = {
        "summary.html": page(
            "summary.html",
            tally=tally(rows),
            attention=needing_attention(rows),
            difficulties=difficulties(key, rows),
            notices=notices,
        ),
        "written.html": page("written.html", rows=rows, marks=marks),
        "to_mark.csv": to_mark_csv(key, rows),
    }
    for row in rows:
        if row.student and row.file:
            files[f"feedback/{feedback_name(row.student)}"] = page("feedback.html", row=row)
    return files


class Reports(NamedTuple):
    key: Key
    rows: list[Row]
    notices: list[str]
    changes: object = ()
    solutions: bool = False
    marks_folder: str = ""

    def files(self) -> dict[str, bytes]:
        return report_files(self.key, self.rows, self.notices, self.marks_folder)

    def feedback_html(self, row: Row) -> bytes:
        return report_files(self.key, [row], [], "")[f"feedback/{feedback_name(row.student)}"]

    feedback_notebook = feedback_html
