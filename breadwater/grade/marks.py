"""Read the instructor's and the markers' files of marks and corrections."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from breadwater.errors import UserError
from breadwater.exercises.key import Key
from breadwater.grade import names
from breadwater.grade.tables import ROUNDED, heading, number, read_table, student_id
from helpers.backstage.handed_in import digest

COLUMNS = ("student", "exercise", "points", "comment", "file", "version")
_ALL_COLUMNS = (*COLUMNS, "id", "replaces", "assignment")
IGNORE = "ignore"
OVERALL, PENALTY, BONUS, EXCUSED, LATE = "overall", "penalty", "bonus", "excused", "late"
FOR_THE_WHOLE = (OVERALL, PENALTY, BONUS, EXCUSED, LATE)
_VERSION = re.compile(r"(v[0-9a-f]{8})?")


class Mark(NamedTuple):
    """One line. It gives points or a comment in a column, or else says whose a file is."""

    source: str
    line: int
    student: str
    column: str
    points: float | None
    comment: str
    file: str
    version: str  # of the work that it was given for; empty if it does not say
    id: str
    replaces: tuple[str, ...]  # the ids of the lines that its marker saw, and overruled
    replaced: bool = False

    @property
    def place(self) -> str:
        return f"{self.source}, line {self.line}"


def marks_files(given: Sequence[Path], key_file: Path) -> list[Path]:
    """The files named, with those in any folder named; by default, those beside the key."""
    if not given:
        return [key_file.with_name("marks.csv"), *sorted(key_file.parent.glob("marks-*.csv"))]
    if len(given) > 1 and (absent := [path for path in given if not path.exists()]):
        raise UserError(f"There is no marks file {absent[0]}.")
    return [
        file for path in given for file in (sorted(path.glob("*.csv")) if path.is_dir() else [path])
    ]


def unread_marks(paths: Sequence[Path], key_file: Path, key: Key) -> list[Path]:
    """Files saved from the marking page that lie where they would seem to count, but do not."""
    folders = {path.resolve().parent for path in (key_file, *paths)}
    saved = {path for folder in folders for path in folder.glob(f"marks-{key.assignment}-*.csv")}
    return sorted(saved - {path.resolve() for path in paths})


def read_marks(paths: Sequence[Path], key: Key) -> list[Mark]:
    marks = [mark for path in dict.fromkeys(paths) if path.exists() for mark in _read(path, key)]
    replaced = {other for mark in marks for other in mark.replaces if other != mark.id}
    return [mark._replace(replaced=mark.id in replaced) for mark in marks]


def read_points(text: str, column: str, key: Key) -> float:
    """The points that `text` stands for. Raises ValueError if the column cannot take them."""
    possible = sum(key.columns.values())
    most = key.columns.get(column, 1 if column in (EXCUSED, LATE) else possible)
    points = number(text)
    if column in (PENALTY, BONUS) and text.endswith("%"):
        share = number(text.removesuffix("%").strip())
        points = None if share is None else round(possible * share / 100, 2)
    if points is None or points > most:
        raise ValueError(f"{text!r} is not a number from 0 to {most}")
    return points


def _read(path: Path, key: Key) -> Iterator[Mark]:
    table = read_table(path, lambda cell: heading(cell) in COLUMNS)
    header = [heading(cell) for cell in table.header]
    if not ({"student", "exercise", "points"} <= {*header} or {"student", "file"} <= {*header}):
        raise UserError(f"{path} needs the header {','.join(COLUMNS)}")
    if twice := [column for column in _ALL_COLUMNS if header.count(column) > 1]:
        raise UserError(f"{path} has two columns headed {twice[0]}. Keep one.")
    for line, cells in table.lines:
        if [heading(cell) for cell in cells[:2]] == header[:2]:
            continue  # The header again, pasted in with more rows.
        row = dict.fromkeys(_ALL_COLUMNS, "") | dict(zip(header, cells, strict=False))
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header; put text in quotation marks")
            yield _mark(path.name, line, row, key)
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}.") from error


def _mark(source: str, line: int, row: dict[str, str], key: Key) -> Mark:
    student, version = student_id(row["student"]), row["version"].lower()
    if row["assignment"].lower() not in ("", key.assignment.lower()):
        raise ValueError(f"it is for {row['assignment']}, not {key.assignment}")
    if not student:
        raise ValueError("it names no student")
    if ROUNDED.fullmatch(student):
        raise ValueError(
            f"a spreadsheet has rounded the ID to {row['student']}; type it again as text"
        )
    if not _VERSION.fullmatch(version):
        raise ValueError(
            f"{row['version']!r} is not a version that grading wrote; if your spreadsheet showed "
            "each line in a single cell, import the file with commas as its separator"
        )
    if row["file"] and (row["exercise"] or row["points"]):
        raise ValueError(
            "a line gives a mark or names a file, not both; quote a comment that has a comma"
        )
    if row["points"].isdigit() and row["comment"].isdigit():
        raise ValueError(
            f"if {row['points']},{row['comment']} is one number, write it with a point"
        )

    column = "" if row["file"] else _column(row["exercise"], key)
    points = read_points(row["points"], column, key) if row["points"] else None
    if column in (EXCUSED, LATE) and column not in key.columns and not row["replaces"]:
        points = 1 if points is None else points
    file = names.tidy(row["file"])
    # A line typed by hand is known by what it says, however a spreadsheet spells that.
    content = [student.lstrip("0"), column, points, row["comment"], file, version]
    return Mark(
        source, line, student, column, points, row["comment"], file, version,
        id=row["id"].lower() or f"m{digest(repr(content))}",
        replaces=tuple(row["replaces"].lower().split()),
    )  # fmt: skip


def _column(text: str, key: Key) -> str:
    column = " ".join(text.lower().split())
    known = [*key.columns, *FOR_THE_WHOLE]
    if column not in known:
        choices = [name for name in known if name.split()[0] == column] or known
        raise ValueError(f"the exercise is {column!r}, but must be one of: {', '.join(choices)}")
    return column
