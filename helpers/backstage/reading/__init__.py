"""Read weights from a file as a spreadsheet or a text editor saved it, without guessing."""

import math
import re
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from helpers.backstage.reading import doubts
from helpers.backstage.reading.cells import NAMES_WEIGHT, STYLES, is_number, readings, unit
from helpers.backstage.reading.rows import Row, counts_up, find_separator, split
from helpers.backstage.text_files import read_text

MAX_BYTES = 50_000_000


def read_weights(
    path: str | PathLike, column: str | int | None = None, *, decimal: str | None = None
) -> NDArray:
    """Read one weight a row from a text or CSV file.

    `column` is a header or a position, counted from 0. `decimal` is "." or ",".
    Neither is needed unless the file is ambiguous, and then the error says so.
    """
    if decimal not in (None, *STYLES):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    text = read_text(Path(path), MAX_BYTES)
    lines = re.sub("[\xa0\u202f]", " ", text).replace("\u2212", "-").split("\n")

    separator = find_separator(lines, column, decimal)
    above, body = split(lines, separator)
    header = above[-1] if above and len(above[-1].cells) >= len(body[0].cells) else None
    position = _weight_column(header, body, column)
    doubts.check_widths(header, body)
    weights = _numbers(body, position, decimal, separator)
    doubts.check_all_are_loaves(body, position, weights)
    doubts.check_none_is_a_loaf(above, position, weights)
    return weights


def _weight_column(header: Row | None, body: list[Row], column: str | int | None) -> int:
    names = [name.casefold() for name in header.cells] if header else []
    width = max(len(row.cells) for row in body)
    if isinstance(column, str) and names.count(column.strip().casefold()) == 1:
        return names.index(column.strip().casefold())
    if isinstance(column, int | np.integer) and 0 <= column < width:
        return int(column)
    known = f"The header reads {header.cells}." if header else "No header names them all."
    if column is not None:
        raise ValueError(f"column={column!r} does not pick out one of {width} columns. {known}")

    numeric = sorted({i for row in body for i, cell in enumerate(row.cells) if is_number(cell)})
    named = [i for i in numeric if i < len(names) and NAMES_WEIGHT.fullmatch(names[i])]
    measured = [i for i in numeric if not counts_up([row.cell(i) for row in body])]
    for candidates in (numeric, named, measured):
        if len(candidates) == 1:
            return candidates[0]
    row = next((row for row in body if sum(map(is_number, row.cells)) > 1), body[0])
    raise ValueError(
        f"Row {row.number} has numbers in several columns: {row.cells[:6]}. {known} "
        "Put one weight in each row, or choose with column=, by header or position from 0. "
        "If a decimal comma has split the weights, save the file with semicolons."
    )


def _numbers(body: list[Row], position: int, decimal: str | None, separator: str) -> NDArray:
    """Read a column with the one decimal mark that suits all of it."""
    cells = [row.cell(position) for row in body]
    values = [readings(cell) for cell in cells]
    marks, units = {decimal} if decimal else set(STYLES), set()
    for row, cell, value in zip(body, cells, values, strict=True):
        if not value or not all(map(math.isfinite, value.values())):
            found = f"has {cell[:40]!r}, which is not a number" if cell else "has no weight"
            raise ValueError(f"Row {row.number} {found}. Correct the row or delete it.")
        marks &= value.keys()
        units.add(unit(cell))
        if not marks or len(units - {""}) > 1:
            raise ValueError(
                f"Row {row.number} has {cell!r}, whose {'unit' if marks else 'decimal mark'} "
                "differs from the rest of the file's."
            )
    if len(marks) == 2 and not (separator != ";" and all("." in cell for cell in cells)):
        for row, cell, value in zip(body, cells, values, strict=True):
            if value["."] != value[","]:
                raise ValueError(
                    f"Row {row.number} has {cell!r}, which is ambiguous: {value['.']:g} or "
                    f'{value[","]:g}? Pass decimal="." for the first or "," for the second.'
                )
    return np.array([value["." if "." in marks else ","] for value in values])
