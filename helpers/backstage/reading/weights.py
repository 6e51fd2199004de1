"""Find the weights in a table. Where a wrong reading is possible, stop and name the row."""

import re
import warnings
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from helpers.backstage.reading import cells
from helpers.backstage.reading.cells import MISSING, UNIT, is_number, is_value
from helpers.backstage.reading.table import Row, read_table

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
    if decimal not in (None, *cells.STYLES):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    rows, separator = read_table(Path(path), column not in (None, 0), decimal)
    header, body = _header_and_body(rows)
    position = _weight_column(header, body, column)

    for row in body if separator == "," and len(header) == position + 1 else []:
        if is_number(row.cell(len(header))):
            raise ValueError(f"Row {row.number} has more numbers than columns: {row.cells[:6]}.")

    weighed = [row for row in body if not MISSING.fullmatch(row.cell(position) or "NA")]
    weights = _numbers(weighed, position, decimal or (None if separator else "."), separator)
    _refuse_summaries(weighed, weights)
    if missing := len(body) - len(weighed):
        warnings.warn(f"Left out {missing} missing, and read {weights.size}.", stacklevel=2)
    return weights


def _header_and_body(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """A header names every column of numbers. Whatever stands above it is a title."""
    first = rows[0].cells if rows else []
    if (labels := first[first[:1] == [""] :]) == [str(i) for i in range(max(len(labels), 1))]:
        return first, rows[1:]  # pandas calls unnamed columns 0, 1, 2...
    numeric = [row for row in rows if any(map(is_number, row.cells))]
    if not numeric:
        raise ValueError("Found no weights in the file.")
    width = 1 + min(max(i for i, x in enumerate(row.cells) if is_number(x)) for row in numeric)

    def could_head(row: Row) -> bool:
        return any(row.cells[width - 1 :]) and not any(map(is_value, row.cells))

    # A setting such as "Year, 2026" may stand above the header, but no row that starts with data.
    start = next((i for i, row in enumerate(rows) if is_value(row.cells[0])), len(rows))
    for i in reversed(range(min(start, 10))):
        if could_head(rows[i]) and any(map(NAMES_WEIGHT.fullmatch, rows[i].cells)):
            return rows[i].cells, rows[i + 1 :]

    start = next(i for i, row in enumerate(rows) if any(map(is_value, row.cells)))
    for row in rows[:start]:
        if re.match(r"(about |~|ca?\.? ?)?\d{1,3}\b", row.cell(width - 1), re.I):
            raise ValueError(f"Row {row.number}, {row.cells}, may be a title or a mistyped weight.")
    return rows[start - 1].cells if start and could_head(rows[start - 1]) else [], rows[start:]


def _weight_column(header: list[str], body: list[Row], column: str | int | None) -> int:
    names = [name.casefold() for name in header]
    width = max((len(row.cells) for row in body), default=0)
    if isinstance(column, str) and names.count(column.strip().casefold()) == 1:
        return names.index(column.strip().casefold())
    if isinstance(column, int | np.integer) and 0 <= column < width:
        return int(column)
    known = f"The header reads {header}." if header else "No header names them."
    if column is not None:
        raise ValueError(f"column={column!r} does not pick out one of {width} columns. {known}")

    candidates = [i for i, name in enumerate(names) if NAMES_WEIGHT.fullmatch(name)]
    if not candidates:
        columns = [[row.cell(i) for row in body if row.cell(i)] for i in range(width)]
        several = sum(map(any, columns)) > 1
        # Day numbers are never weights, and nor is the index that pandas writes with no header.
        candidates = [
            i
            for i, values in enumerate(columns)
            if any(map(is_number, values)) and not (i == 0 and names[:1] == [""])
            if not (several and cells.is_numbering(values))
        ]
        candidates += [i for i, name in enumerate(names) if MENTIONS_WEIGHT.search(name)]
    if len(set(candidates)) == 1:
        return candidates[0]
    raise ValueError(
        f"Cannot tell which of several columns holds the weights. {known} Put one weight in each "
        "row, and head its column 'weight' or choose it with column=, a header or a position."
    )


def _numbers(rows: list[Row], position: int, decimal: str | None, separator: str) -> NDArray:
    """Read a column with the one decimal mark and the one unit that suit all of it."""
    if not (texts := [row.cell(position) for row in rows]):
        raise ValueError("Found no weights in the file's column of weights.")
    values = [cells.readings(text) for text in texts]
    marks = {decimal} if decimal else set(cells.STYLES)
    for row, text, value in zip(rows, texts, values, strict=True):
        marks &= value.keys()
        if not value or not all(0 < abs(number) < np.inf for number in value.values()):
            fault = "which is not a weight. Correct it, or leave the cell empty"
        elif not marks:
            fault = "whose decimal mark differs from the rest of the file's"
        elif cells.unit(text) != cells.unit(texts[0]):
            fault = f"whose unit differs from that of {texts[0]!r} in row {rows[0].number}"
        else:
            continue
        raise ValueError(f"Row {row.number} has {text[:40]!r}, {fault}.")
    if len(marks) == 2 and not (separator != ";" and all("." in text for text in texts)):
        for row, text, value in zip(rows, texts, values, strict=True):
            if value["."] != value[","]:
                raise ValueError(
                    f"Row {row.number} has {text!r}, which is ambiguous: {value['.']:g} or "
                    f'{value[","]:g}? Pass decimal="." for the first or "," for the second.'
                )
    return np.array([value["." if "." in marks else ","] for value in values])


def _refuse_summaries(rows: list[Row], weights: NDArray) -> None:
    """Refuse a total, an average or a setting among the weights, whatever its label's language."""
    suspects = [row for row in rows if any(map(SUMMARY.fullmatch, row.cells))]
    undated = [row for row in rows if not re.search(r"\d", row.cell(0))]
    suspects += [row for row in undated if row.cell(0) and 2 * len(undated) < len(rows)]
    gaps = 1 + np.flatnonzero(np.diff([row.number for row in rows]) > 1)
    if len(rows) > 4 and gaps.tolist() == [1] and not is_value(rows[0].cell(0)):
        suspects.append(rows[0])

    for i in range(max(3, len(rows) - 5), len(rows)):
        above, weight = weights[:i], weights[i]
        places = next((p for p in range(9) if round(weight, p) == weight), 9)
        is_finer = places > 0 and np.all(above.round(places - 1) == above) and i > 5
        lacks_label = not rows[i].cell(0) and all(row.cell(0) for row in rows[:i])
        stands_out = is_finer or lacks_label or gaps.tolist() == [i]
        summaries = np.array([above.mean(), np.median(above), above.std(), above.std(ddof=1)])
        is_average = stands_out and np.any(abs(summaries - weight) <= 0.5 / 10**places)
        if is_average or np.isclose(weight, above.sum(), rtol=1e-4):
            suspects.append(rows[i])
    if suspects:
        raise ValueError(
            f"Row {suspects[0].number}, {suspects[0].cells}, looks like a total, an average or a "
            "setting, and not a weighing. Delete it, or lay it out like the others."
        )
