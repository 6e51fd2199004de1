"""Turn a workbook, a NumPy file or a text file into rows of cells."""

import csv
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.backstage.reading.cells import UNIT, is_number, is_numbering, is_value, readings
from helpers.backstage.text_files import check_size, read_text

MAX_BYTES = 50_000_000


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
        grid = pd.DataFrame(np.load(path)).astype(str).to_numpy().tolist()
    elif path.suffix.lower() == ".xlsx":
        grid = _only_sheet(path)
    else:
        text = re.sub("[\xa0\u202f]", " ", read_text(path, MAX_BYTES)).replace("\u2212", "-")
        lines = [line.strip(" ").removeprefix("# ") for line in text.split("\n")]
        separator = _separator(lines, has_columns, decimal)
        grid = _split(lines, separator)
    rows = [Row(i, [str(cell).strip() for cell in cells]) for i, cells in enumerate(grid, start=1)]
    return [row for row in rows if any(row.cells)], separator


def _only_sheet(path: Path) -> list[list[str]]:
    try:
        with zipfile.ZipFile(path) as workbook:
            if sum(part.file_size for part in workbook.infolist()) > 4 * MAX_BYTES:
                raise ValueError(f"{path} unpacks to over {4 * MAX_BYTES / 1e6:g} MB.")
        sheets = pd.read_excel(path, None, header=None, dtype=str, na_filter=False)
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{path} is not an Excel workbook, or is damaged.") from error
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
    """The column separator, or a tab for a file of one column."""
    data = [line for line in lines if re.search(r"\d", line)]
    for separator in "\t;":
        if 2 * sum(separator in line for line in data) > len(data):
            return separator
    spaced = [line for line in data if " " in line and all(map(is_value, line.split()))]
    if 2 * len(spaced) > len(data) and not any(", " in line for line in spaced):
        grouped = all(map(readings, spaced)) and not is_numbering([x.split()[0] for x in spaced])
        return "\t" if grouped else " "

    # A comma parts columns, unless the lines can be read as single numbers such as 950,5.
    bare = [line.strip('"') for line in data if is_number(line.strip('"'))]
    if 2 * len(bare) <= len(data) or any(x[-1] == "," or not readings(x) for x in bare):
        return ","
    if decimal == "," or not all("," in line for line in bare) or data[-1].startswith('"'):
        return "\t"
    above = [line for line in lines[: lines.index(bare[0])] if line]
    names = next(csv.reader(above[-1:], skipinitialspace=True), [])
    is_unit = len(names) == 2 and re.fullmatch(rf"(in )?{UNIT}", names[1], re.I)
    if has_columns or bare[0] == ",0" or (len(names) == 2 and not is_unit):
        return ","
    left, right = zip(*(re.split("[,.]", line)[:2] for line in bare), strict=True)
    two_weights = not names and "0" not in left and min(map(len, right)) > 2
    looks_paired = two_weights or is_numbering(left)
    if decimal is None and looks_paired and not any(x.startswith("0") for x in right):
        raise ValueError(
            f"Row {lines.index(bare[0]) + 1}, {bare[0]!r}, is ambiguous: the comma may part two "
            'columns, or mark decimals or thousands. Pass column=1, decimal="," or decimal=".".'
        )
    return "\t"
