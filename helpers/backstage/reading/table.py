"""Turn a workbook, a NumPy file or a text file into rows of cells."""

import csv
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.backstage.reading.cells import UNIT, is_number, is_numbering, is_value
from helpers.backstage.text_files import check_size, read_text

MAX_BYTES = 50_000_000
ONE_COLUMN = "\t"  # a separator that splits nothing
TWO_NAMES = re.compile(rf"[^,]*,(?! *(in )?{UNIT}$)[^,]*", re.I)  # "day,weight", not "weight, g"
TWO_WEIGHTS = re.compile(r"[1-9]\d*,[1-9]\d\d|[1-9]\d?,[1-9]\d")  # "950,987", not "950,25"


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_table(path: Path, has_columns: bool, decimal: str | None) -> tuple[list[Row], str]:
    """The rows that are not empty, and their separator if the file is text."""
    check_size(path, MAX_BYTES)
    separator = ""
    if path.suffix.lower() == ".npy":
        grid = pd.DataFrame(np.load(path)).to_numpy().astype(str).tolist()
    elif path.suffix.lower() == ".xlsx":
        grid = _only_sheet(path)
    else:
        lines = [x.strip(" ").removeprefix("# ") for x in read_text(path, MAX_BYTES).split("\n")]
        separator = _separator(lines, has_columns, decimal)
        grid = _split(lines, separator)
    rows = [Row(i, [cell.strip() for cell in cells]) for i, cells in enumerate(grid, start=1)]
    return [row for row in rows if any(row.cells)], separator


def _only_sheet(path: Path) -> list[list[str]]:
    try:
        with zipfile.ZipFile(path) as workbook:
            if sum(part.file_size for part in workbook.infolist()) > 4 * MAX_BYTES:
                raise ValueError(f"{path} unpacks to over {4 * MAX_BYTES / 1e6:g} MB.")
        sheets = pd.read_excel(path, None, header=None, dtype=str, na_filter=False)
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{path} is not an Excel workbook, or is damaged.") from error
    sheets = {name: sheet.fillna("NA") for name, sheet in sheets.items()}  # errors, like #DIV/0!
    numeric = {name: sheet for name, sheet in sheets.items() if sheet.map(is_number).any(axis=None)}
    if len(numeric) > 1:
        raise ValueError(f"{path} has numbers on the sheets {[*numeric]}. Save one by itself.")
    return [row for sheet in numeric.values() for row in sheet.to_numpy().tolist()]


def _split(lines: list[str], separator: str) -> list[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:  # In a single column, pandas writes a missing value as "".
        return [["NA"] if cells == [""] else cells for cells in reader]
    except csv.Error:
        raise ValueError(f"A quotation mark is out of place by row {reader.line_num}.") from None


def _separator(lines: list[str], has_columns: bool, decimal: str | None) -> str:
    """What parts the columns on most of the lines that have a digit."""
    data = [line for line in lines if re.search(r"\d", line)]
    for separator in "\t;":
        if 2 * sum(separator in line for line in data) > len(data):
            return separator
    pairs = [line for line in data if line.count(",") == 1 and line.split(",")[0].isdigit()]
    numbered = 2 * len(pairs) > len(data) and is_numbering([x.split(",")[0] for x in pairs])
    if numbered and not all(map(is_number, pairs)):  # 4,1038.5 is a day and a weight
        return ","
    spaced = [line for line in data if " " in line and all(map(is_value, line.split()))]
    if 2 * len(spaced) > len(data):
        return ONE_COLUMN if _are_thousands(spaced) else " "

    # That leaves commas, unless the lines are single numbers such as 950,5.
    single = [line for line in data if is_number(line)]
    if has_columns or 2 * len(single) <= len(data) or not any("," in line for line in single):
        return ","
    first = lines.index(single[0])
    heading = next(filter(None, reversed(lines[:first])), "")
    two_names = decimal != "," and TWO_NAMES.fullmatch(heading)
    if two_names and all("," in line for line in single):
        return ","
    # No weight starts with 0, so one line such as 1,002 shows that the lines are not pairs.
    could_pair = all(re.search(r",(?!0\d)", line) for line in single)
    two_weights = not heading and all(TWO_WEIGHTS.match(line) for line in single)
    if not decimal and (two_names or two_weights or (numbered and could_pair)):
        raise ValueError(
            f"Row {first + 1}, {single[0]!r}, is ambiguous: the comma may part two columns, or "
            'mark decimals or thousands. Pass column=1, decimal="," or decimal=".".'
        )
    return ONE_COLUMN


def _are_thousands(lines: list[str]) -> bool:
    """Whether lines such as 1 250 are single numbers, and not a day and a weight."""
    if any(re.match(r"\d\d? 0\d\d", line) for line in lines):  # No weight starts with 0.
        return True
    grouped = all(line[1] == " " and is_number(line) for line in lines)
    return grouped and not is_numbering([line[0] for line in lines])
