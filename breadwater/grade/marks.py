"""The instructor's own file of marks and corrections."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from breadwater.errors import UserError
from breadwater.exercises.key import Key
from breadwater.grade import names
from breadwater.grade.tables import ROUNDED, heading, read_table
from helpers.backstage.workbook import clean_id

COLUMNS = ("student", "exercise", "points", "comment", "file", "version")
IGNORE = "ignore"
_VERSION = re.compile(r"(v[0-9a-f]{8})?")
_NUMBER = re.compile(r"(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


class Mark(NamedTuple):
    line: int
    student: str
    column: str
    points: float | None
    comment: str
    version: str  # of the written answer that was marked; empty for any


class Correction(NamedTuple):
    line: int
    student: str
    file: str


@dataclass
class Marks:
    marks: list[Mark] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)


def read_marks(path: Path, key: Key) -> Marks:
    found = Marks()
    if not path.exists():
        return found
    table = read_table(path, lambda cell: heading(cell) in COLUMNS)
    header = [heading(cell) for cell in table.header]
    if not ({"student", "exercise", "points"} <= {*header} or {"student", "file"} <= {*header}):
        raise UserError(f"{path} needs the header {','.join(COLUMNS)}")
    if twice := [column for column in COLUMNS if header.count(column) > 1]:
        raise UserError(f"{path} has two columns headed {twice[0]}. Keep one.")
    for line, cells in table.rows:
        if [heading(cell) for cell in cells[:2]] == header[:2]:
            continue  # The header again, pasted in with more rows.
        row = dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header; put text in quotation marks")
            if "\N{REPLACEMENT CHARACTER}" in "".join(cells):
                raise ValueError("a letter cannot be read; save the file as CSV UTF-8")
            if not (student := clean_id(row["student"])):
                raise ValueError("it names no student")
            if ROUNDED.fullmatch(student):
                raise ValueError(
                    f"a spreadsheet has rounded the ID to {row['student']}; type it again as text"
                )
            if row["file"] and not (row["exercise"] or row["points"]):
                found.corrections.append(Correction(line, student, names.tidy(row["file"])))
            else:
                found.marks.append(_mark(line, student, row, key))
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}.") from error
    return found


def _mark(line: int, student: str, row: dict[str, str], key: Key) -> Mark:
    column, columns = " ".join(row["exercise"].lower().split()), key.columns
    if column not in columns:
        choices = [name for name in columns if name.split()[0] == column] or list(columns)
        raise ValueError(f"the exercise is {column!r}, but must be one of: {', '.join(choices)}")
    if row["file"]:
        raise ValueError(
            "a line gives a mark or names a file, not both; quote a comment that has a comma"
        )
    if not _VERSION.fullmatch(row["version"].lower()):
        raise ValueError(
            f"{row['version']!r} is not a version that grading wrote; if your spreadsheet showed "
            "each line in a single cell, import the file with commas as its separator"
        )
    points = None
    if row["points"]:
        if _NUMBER.fullmatch(row["points"]):
            points = float(row["points"].replace(",", "."))
        if points is None or points > columns[column]:
            raise ValueError(f"{row['points']!r} is not a number from 0 to {columns[column]}")
        if row["points"].isdigit() and row["comment"].isdigit():
            raise ValueError(
                f"if {row['points']},{row['comment']} is one number, write it with a point"
            )
    return Mark(line, student, column, points, row["comment"], row["version"].lower())
