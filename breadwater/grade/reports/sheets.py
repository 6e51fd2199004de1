"""The gradebook, and the lines of a marks file for those who mark in a spreadsheet."""

import re

from breadwater.exercises.key import Key
from breadwater.grade.marks import COLUMNS
from breadwater.grade.rows import Row
from breadwater.grade.tables import csv_bytes


def grades_csv(key: Key, rows: list[Row]) -> bytes:
    columns = key.columns
    header = ["student", "name", "file", *columns, "total", "unmarked", "status", "notes"]
    header += ["handed in", "penalty points", "bonus points"]
    body = (
        [
            *(row.student, row.name, row.file),
            *(row.points.get(column) for column in columns),
            row.total,
            sum(columns[column] for column in row.to_mark) if row.written else None,
            *(row.status, " ".join(row.notes)),
            *(row.late, row.penalty or None, row.bonus or None),
        ]
        for row in rows
    )
    return csv_bytes([header, *body])


def to_mark_csv(key: Key, rows: list[Row]) -> bytes:
    """A line of the marks file for each unmarked answer, question by question."""
    body = (
        [_as_text(row.student), column, "", "", "", row.version(column)]
        for column in key.columns
        for row in rows
        if row.student and column in row.to_mark
    )
    return csv_bytes([COLUMNS, *body])


def _as_text(student: str) -> str:
    """Shield an ID that a spreadsheet would round. Reading the file drops the apostrophe."""
    return "'" * bool(re.fullmatch(r"\d{12,}|\d+e\d+", student)) + student
