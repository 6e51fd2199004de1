"""Read and write tables in the forms that spreadsheets and learning platforms use."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from breadwater.errors import UserError
from helpers.backstage.text_files import read_text

MAX_TABLE_BYTES = 20_000_000
HEADER_WITHIN_ROWS = 20
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# How a spreadsheet saves a number of twelve digits or more.
ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+")


class Table(NamedTuple):
    header: list[str]  # empty if there is none
    rows: list[tuple[int, list[str]]]  # each with its line number


def heading(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def read_table(path: Path, is_heading: Callable[[str], bool]) -> Table:
    """Split the file at the separator, and from the row, that give the most known headings."""
    try:
        text = read_text(path, MAX_TABLE_BYTES)
    except ValueError as error:
        raise UserError(str(error)) from error
    splits = [rows for separator in ",;\t" if (rows := _rows(text, separator)) is not None]
    if not splits:
        raise UserError(f"{path} cannot be read as CSV. Look for a quotation mark left open.")
    candidates = [
        (known, len(cells), Table(cells, rows[position + 1 :]))
        for rows in splits
        for position, (_, cells) in enumerate(rows[:HEADER_WITHIN_ROWS])
        if (known := sum(is_heading(cell) for cell in cells))
    ]
    if candidates:
        return max(candidates, key=lambda candidate: candidate[:2])[2]
    return Table([], max(splits, key=lambda rows: sum(len(cells) for _, cells in rows)))


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]] | None:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, [c.strip().removeprefix("'") for c in row]) for row in reader]
    except csv.Error:
        return None
    return [(line, cells) for line, cells in rows if any(cells)]


def csv_bytes(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{round(value, 2):g}"
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
    pieces = " ".join(value.split()).split(";")
    return ";".join("'" * piece.lstrip(' "').startswith(FORMULA_STARTS) + piece for piece in pieces)
