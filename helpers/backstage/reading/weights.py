"""Find the weights in a table. Where a wrong reading is possible, stop and name the row."""

import re
import warnings
from collections.abc import Iterator
from itertools import takewhile
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from helpers.backstage.reading.cells import MISSING, NUMBER, UNIT, is_number, is_numbering, is_value
from helpers.backstage.reading.table import Row, read_table

PANDAS_HEADER = re.compile(r";?0(;1(;\d+)*)?")  # of columns that were never named
MENTIONS_WEIGHT = re.compile(rf"weight|mass|(?<![a-z]){UNIT}(?![a-z])", re.I)
WEIGHT = r"((net|body|loaf|measured)[\W_]*)?(weights?|mass)"
NAMES_WEIGHT = re.compile(rf"{WEIGHT}([\W_]*(in[\W_])?{UNIT}\W?| ?\(.*\))?|\W?{UNIT}\W?", re.I)
SUMMARY = re.compile(
    r"(total|sum|mean|median|average|avg|min|max|minimum|maximum|count|variance|s\.?d|std?\.? ?dev"
    r"|std|standard deviation)( weight)?\W*(\(.*\))?:?",
    re.I,
)


def read_weights(
    path: str | PathLike, column: str | int | None = None, *, decimal: str | None = None
) -> NDArray:
    """Read one weight a row from a text, CSV, .xlsx or .npy file.

    `column` is a header or a position, counted from 0. `decimal` is "." or ",".
    Neither is needed unless the file is ambiguous, and then the error says so.
    """
    if decimal not in (None, *NUMBER):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    rows, separator = read_table(Path(path), column not in (None, 0), decimal)
    if not any(is_number(cell) for row in rows for cell in row.cells):
        raise ValueError("Found no weights in the file.")
    header, body = _header_and_body(rows)
    position = _weight_column(header, body, column)
    if extra := [row for row in body if header and is_number(row.cell(len(header)))]:
        raise ValueError(f"Row {extra[0].number} has more numbers than the header has columns.")

    weighed = [row for row in body if not MISSING.fullmatch(row.cell(position) or "NA")]
    if not (texts := {row.number: row.cell(position) for row in weighed}):
        raise ValueError("Found no weights in the file's column of weights.")
    weights = _numbers(texts, decimal, separator)
    if summary := next(_summaries(weighed, weights, bool(header)), None):
        raise ValueError(
            f"Row {summary.number}, {summary.cells}, looks like a total, an average or a setting, "
            "and not a weighing. Delete it, or lay it out like the others."
        )
    if missing := len(body) - len(weighed):
        warnings.warn(f"Left out {missing} missing, and read {weights.size}.", stacklevel=2)
    return weights


def _header_and_body(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """A header spans the columns of numbers. Whatever stands above it is a title."""
    if PANDAS_HEADER.fullmatch(";".join(rows[0].cells)):
        return rows[0].cells, rows[1:]
    numeric = ([i for i, cell in enumerate(row.cells) if is_number(cell)] for row in rows)
    last = min(map(max, filter(None, numeric)))
    top = takewhile(lambda row: not is_value(row.cells[0]), rows[:10])
    heads = [row for row in top if any(row.cells[last:]) and not any(map(is_value, row.cells))]
    # A header that names the weights may have a setting above it, such as "Year, 2026".
    if named := [row for row in heads if any(map(NAMES_WEIGHT.fullmatch, row.cells))]:
        return named[-1].cells, rows[rows.index(named[-1]) + 1 :]
    start = next(i for i, row in enumerate(rows) if any(map(is_value, row.cells)))
    for row in rows[:start]:
        if re.match(r"(about |~|ca?\.? ?)?\d{1,3}\b", row.cell(last), re.I):
            raise ValueError(f"Row {row.number}, {row.cells}, may be a title or a mistyped weight.")
    above = rows[start - 1].cells if start else []
    return above if any(above[last:]) else [], rows[start:]


def _weight_column(header: list[str], body: list[Row], column: str | int | None) -> int:
    """The column asked for, or headed as a weight, or the only one that could hold weights."""
    width = max((len(row.cells) for row in body), default=0)
    if isinstance(column, str):
        found = {i for i, name in enumerate(header) if name.lower() == column.strip().lower()}
    elif column is not None:
        found = {column} & {*range(width)}
    elif not (found := {i for i, name in enumerate(header) if NAMES_WEIGHT.fullmatch(name)}):
        found = {i for i, name in enumerate(header) if MENTIONS_WEIGHT.search(name)}
        for i in range(header[:1] == [""], width):  # pandas leaves its index unnamed
            cells = [row.cell(i) for row in body]
            if any(map(is_number, cells)) and not is_numbering(cells):
                found.add(i)
    if len(found) != 1:
        raise ValueError(
            f"With column={column!r} and the header {header}, none or several columns could hold "
            "the weights. Put one weight in each row, and head its column 'weight' or choose it "
            "with column=, a header or a position from 0."
        )
    return found.pop()


def _numbers(texts: dict[int, str], decimal: str | None, separator: str) -> NDArray:
    """The value of each row's text. The first that only one decimal mark can read sets the mark."""
    fitting = ([mark for mark in NUMBER if NUMBER[mark].fullmatch(x)] for x in texts.values())
    decimal = decimal or next((marks[0] for marks in fitting if len(marks) == 1), None)
    mark, values, units, first = decimal or ".", [], set(), min(texts)
    for row, text in texts.items():
        if match := NUMBER[mark].fullmatch(text):
            digits = re.sub(rf"[^-+\deE{mark}]", "", match["digits"])
            values.append(float(digits.replace(",", ".")))
            units.add(match["unit"].lower())
        if not match or len(units) > 1 or not 0 < abs(values[-1]) < np.inf:
            fault = "which is not a weight. Correct it, or leave the cell empty"
            if is_number(text) and (not match or len(units) > 1):
                fault = f"whose decimal mark or unit is not that of {texts[first]!r} in row {first}"
            raise ValueError(f"Row {row} has {text[:40]!r}, {fault}.")
    # 1.002 may be a thousand and two, in a text file with semicolons or with whole numbers.
    is_plain = not separator or (separator != ";" and all("." in x for x in texts.values()))
    for row, text in texts.items():
        if not (decimal or is_plain) and re.search("[.,]", text):
            raise ValueError(
                f"Row {row} has {text!r}, which is ambiguous: the mark may be for decimals or "
                'for thousands. Say which your decimal mark is, with decimal="." or decimal=",".'
            )
    return np.array(values)


def _summaries(rows: list[Row], weights: NDArray, has_header: bool) -> Iterator[Row]:
    """Rows that their label or, in any language, their value shows to be no weighing."""
    yield from (row for row in rows if any(map(SUMMARY.fullmatch, row.cells)))
    undated = [row for row in rows if not re.search(r"\d", row.cell(0))]
    yield from (row for row in undated if row.cell(0) and 2 * len(undated) < len(rows))
    gaps = 1 + np.flatnonzero(np.diff([row.number for row in rows]) > 1)
    if gaps.tolist() == [1] and len(rows) > 4 and not has_header:
        yield rows[0]
    for i in range(max(3, len(rows) - 5), len(rows)):
        above, weight = weights[:i], weights[i]
        places = next((p for p in range(9) if round(weight, p) == weight), 9)
        is_finer = places > 0 and np.all(above.round(places - 1) == above) and i > 5
        lacks_label = not rows[i].cell(0) and all(row.cell(0) for row in rows[:i])
        # A real weight can equal an average by chance, so it must also stand out.
        stands_out = is_finer or lacks_label or gaps.tolist() == [i]
        averages = np.array([above.mean(), np.median(above), above.std(), above.std(ddof=1)])
        is_average = stands_out and np.any(abs(averages - weight) <= 0.5 / 10**places)
        if is_average or np.isclose(weight, above.sum(), rtol=1e-4):
            yield rows[i]
