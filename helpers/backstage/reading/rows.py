"""Split a file's lines into cells, and tell the rows of data from the titles above them."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from helpers.backstage.reading.cells import (
    DATE,
    MENTIONS_WEIGHT,
    UNIT,
    has_digit,
    is_number,
    readings,
)


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def split(lines: list[str], separator: str) -> tuple[list[Row], list[Row]]:
    """The rows above the first number, and the rest. Empty rows are left out."""
    rows = []
    for number, line in enumerate(lines, start=1):
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise ValueError(f"Cannot read row {number}: {error}.") from None
        cells = [field.strip() for field in fields]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
    for start, row in enumerate(rows):
        if any(map(is_number, row.cells)) and not _is_title(row, rows[start + 1 : start + 5]):
            return rows[:start], rows[start:]
    last = f" The last row, row {rows[-1].number}, reads {rows[-1].cells}." if rows else ""
    raise ValueError(f"Found no weights in the file.{last}")


def _is_title(row: Row, following: list[Row]) -> bool:
    """Whether a row such as "Year, 2026" opens with a word and has a header below it."""
    wordy = (r.cells for r in following if not any(map(is_number, r.cells)))
    has_header = any(len(cells) > 1 and MENTIONS_WEIGHT.search(" ".join(cells)) for cells in wordy)
    return has_header and not has_digit(row.cells[0])


def counts_up(cells: Sequence[str]) -> bool:
    """Whether a column numbers the days or the loaves."""
    if len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    steps = np.diff([float(cell) for cell in cells])
    return bool(steps.min() > 0 and np.median(steps) == 1)


def find_separator(lines: list[str], column: str | int | None, decimal: str | None) -> str:
    """The column separator, or a tab for a file of one column."""
    data = [line.strip(" ") for line in lines if has_digit(line)]
    for separator in "\t;":
        if 2 * sum(separator in line for line in data) > len(data):
            return separator
    labels = [pair[1] for line in data if (pair := re.fullmatch(r"([\d/.-]+) +[\d.,]+", line))]
    if 2 * len(labels) > len(data) and (counts_up(labels) or all(map(DATE.fullmatch, labels))):
        return " "
    if not any("," in line for line in data):
        return "\t"

    # A comma parts columns, unless most whole lines are single numbers such as 950,5.
    bare = [line for line in data if is_number(line.strip('"'))]
    if 2 * len(bare) <= len(data) or any(x[-1] == "," or not readings(x.strip('"')) for x in bare):
        return ","
    if decimal == "," or any(line[0] == '"' or "," not in line for line in bare):
        return "\t"
    return "," if _commas_part_columns(lines, bare, column, decimal) else "\t"


def _commas_part_columns(
    lines: list[str], bare: list[str], column: str | int | None, decimal: str | None
) -> bool:
    """Decide between one column and two, when every row looks like 12,950."""
    above, body = split(lines, "\t")
    names = next(csv.reader(above[-1].cells[:1])) if above else []
    two_names = len(names) == 2 and not re.fullmatch(rf"\s*(in )?{UNIT}|[\s\d]*", names[1], re.I)
    if column is not None and (two_names or not above):
        return True

    left, right = zip(*(re.split("[,.]", line)[:2] for line in bare), strict=True)
    left = tuple(filter(None, left))
    steps = np.diff([float(a) if a.isdecimal() else np.nan for a in left])
    # Days that start from 1 may repeat, for someone who buys two loaves a day.
    numbered = all(steps > 0) or (left[0] == "1" and all(steps >= 0) and any(steps > 0))
    could_be_pairs = counts_up(left) or (
        not any(b.startswith("0") for b in right)
        and (numbered or ("0" not in left and all(len(b) in (3, 4) for b in right)))
    )
    if two_names and could_be_pairs:
        return True
    names_one_column = len(names) == 1 and MENTIONS_WEIGHT.search(names[0]) and not numbered
    if two_names or (could_be_pairs and not names_one_column and decimal is None):
        raise ValueError(
            f"Row {body[0].number}, {body[0].cells[0]!r}, is ambiguous: the comma may part two "
            'columns, or mark decimals or thousands. Pass column=1, decimal="," or decimal=".".'
        )
    return False
