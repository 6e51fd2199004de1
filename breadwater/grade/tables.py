"""Read and write tables in the forms that spreadsheets and learning platforms use."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from breadwater.errors import UserError
from helpers.backstage.text_files import read_text
from helpers.backstage.variants import clean_id

MAX_TABLE_BYTES = 20_000_000
HEADER_WITHIN_ROWS = 20
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# How a spreadsheet saves a number of twelve digits or more.
ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+")
WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


class Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


class Table(NamedTuple):
    header: list[str]  # empty if there is none
    lines: list[Line]


def heading(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def words(text: str) -> list[str]:
    """The words of a name or a sentence, whatever their case and accents."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return WORD.findall(re.sub(r"[\u0300-\u036f]", "", letters))


def number(text: str) -> float | None:
    """A number of zero or more, written with a decimal point or comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def student_id(cell: str) -> str:
    """An ID without the # that Brightspace puts before it, or the .0 that pandas puts after."""
    return re.sub(r"^(\d+)\.0$", r"\1", clean_id(cell).removeprefix("#"))


def id_spellings(students: Iterable[str]) -> dict[str, str]:
    """Each ID under its own spelling and, if unambiguous, without the zeros spreadsheets drop."""
    exact = {student: student for student in students}
    shortened = defaultdict(list)
    for student in filter(str.isdigit, exact):
        shortened[student.lstrip("0") or "0"].append(student)
    unambiguous = {short: full[0] for short, full in shortened.items() if len(full) == 1}
    return unambiguous | {student_id(student): student for student in exact} | exact


def read_table(path: Path, is_heading: Callable[[str], bool]) -> Table:
    """Split the file at the separator, and from the row, that give the most known headings."""
    try:
        text = read_text(path, MAX_TABLE_BYTES)
    except ValueError as error:
        raise UserError(str(error)) from error
    splits = [lines for separator in ",;\t" if (lines := _lines(text, separator)) is not None]
    if not splits:
        raise UserError(f"{path} cannot be read as CSV. Look for a quotation mark left open.")
    tables = [
        Table(line.cells, lines[position + 1 :])
        for lines in splits
        for position, line in enumerate(lines[:HEADER_WITHIN_ROWS])
        if any(map(is_heading, line.cells))
    ]
    if tables:
        return max(tables, key=lambda t: (sum(map(is_heading, t.header)), len(t.header)))
    return Table([], max(splits, key=lambda lines: sum(len(line.cells) for line in lines)))


def _lines(text: str, separator: str) -> list[Line] | None:
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        lines = [Line(reader.line_num, list(map(_unshielded, cells))) for cells in reader]
    except csv.Error:
        return None
    return [line for line in lines if any(line.cells)]


def _unshielded(cell: str) -> str:
    """The cell less the apostrophe that keeps a spreadsheet from taking it for a number or sum."""
    cell = cell.strip()
    return re.sub(r"(^|;)'(?=[ \"]*[-+=@\d])", r"\1", cell) if "'" in cell else cell


def shielded(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    pieces = text.split(";")
    return ";".join("'" * piece.lstrip(' "').startswith(FORMULA_STARTS) + piece for piece in pieces)


def plain_csv(rows: Iterable[Iterable[str]], encoding: str = "utf-8") -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode(encoding, errors="replace")


def csv_bytes(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    return plain_csv((map(_cell, row) for row in rows), "utf-8-sig")


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return shielded(" ".join(value.split()))
    return "" if value is None else f"{round(value, 2):g}"
