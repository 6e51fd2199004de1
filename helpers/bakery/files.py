"""Read weights from a file as a spreadsheet or a text editor saved it, without guessing."""

import csv
import re
from collections import Counter
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_BYTES = 50_000_000

UNIT = r"(?:[mk]?g|gr|(?:kilo)?gram(?:me)?s?|oz|lbs?)"
NUMBER = re.compile(rf"([-+]?[.,]?\d[\d.,' ]*?(?:e[-+]?\d+)?) ?({UNIT})?", re.I)
WEIGHT_NAME = re.compile(rf"weight|mass|(?<![a-z]){UNIT}(?![a-z])", re.I)
PLAIN_HEADER = re.compile(rf"(weight|mass)([\W_]+{UNIT}\W?)?", re.I)
DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}([ T][\d:.]+)?")
MISSING = re.compile(r"#?n/?a|nan|-?inf|null|none|missing|[-?]+|#\w+.*[!?]", re.I)
# For each decimal mark, the ways to write a number, with or without groups of thousands.
STYLES = {
    mark: re.compile(rf"[-+]?([1-9]\d?\d?([{group}' ]\d{{3}})+|\d*)([{mark}]\d*)?(e[-+]?\d+)?")
    for mark, group in [(".", ","), (",", ".")]
}


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_weights(
    path: str | PathLike, column: str | int | None = None, *, decimal: str | None = None
) -> NDArray:
    """Read one weight a row from a text or CSV file.

    `column` is a header or a position, counted from 0. `decimal` is "." or ",".
    Neither is needed unless the file is ambiguous, and then the error says so.
    """
    if decimal not in (None, *STYLES):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if Path(path).stat().st_size > MAX_BYTES:
        raise ValueError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
    # Numbers are ASCII, so only words can be garbled by another 8-bit encoding.
    text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise ValueError("The file is a workbook or UTF-16 text. Save it as CSV UTF-8.")
    lines = re.sub("[\xa0\u202f]", " ", text).replace("\u2212", "-").split("\n")

    separator = _separator(lines, column, decimal)
    above, body = _split(lines, separator)
    header = above[-1] if above and len(above[-1].cells) >= len(body[0].cells) else None
    position = _weight_column(header, body, column)
    _check_layout(header, body, position)
    weights = _numbers(body, position, decimal, separator)
    if above:
        _check_not_data(above, position, weights)
    return weights


def _split(lines: list[str], separator: str) -> tuple[list[Row], list[Row]]:
    """The rows above the first number, and the rest. Empty rows are left out."""
    rows = []
    for number, line in enumerate(lines, start=1):
        try:
            cells = [c.strip() for c in next(csv.reader([line.strip(" ")], delimiter=separator))]
        except csv.Error as error:
            raise ValueError(f"Cannot read row {number}: {error}.") from None
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
    for start, row in enumerate(rows):
        if any(map(_is_number, row.cells)) and not _is_title(row, rows[start + 1 : start + 5]):
            return rows[:start], rows[start:]
    last = f" The last row, row {rows[-1].number}, reads {rows[-1].cells}." if rows else ""
    raise ValueError(f"Found no weights in the file.{last}")


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) and not DATE.fullmatch(cell)


def _is_title(row: Row, following: list[Row]) -> bool:
    """Whether a row such as "Year, 2026" opens with a word and has a header below it."""
    wordy = (r.cells for r in following if not any(map(_is_number, r.cells)))
    has_header = any(len(cells) > 1 and WEIGHT_NAME.search(" ".join(cells)) for cells in wordy)
    return has_header and not re.search(r"\d", row.cells[0])


def _separator(lines: list[str], column: str | int | None, decimal: str | None) -> str:
    """The column separator, or a tab for a file of one column."""
    data = [line.strip(" ") for line in lines if re.search(r"\d", line)]
    for separator in "\t;":
        if 2 * sum(separator in line for line in data) > len(data):
            return separator
    if not any("," in line for line in data):
        return "\t"

    # A comma parts columns, unless most whole lines are single numbers such as 950,5.
    bare = [line for line in data if _is_number(line.strip('"'))]
    if 2 * len(bare) <= len(data) or not all(_readings(line.strip('"')) for line in bare):
        return ","
    if any(line.startswith('"') for line in bare) or not all("," in line for line in bare):
        return "\t"
    above, body = _split(lines, "\t")
    names = next(csv.reader(above[-1].cells[:1])) if above else []
    two_names = len(names) == 2 and not re.fullmatch(rf"\s*(in )?{UNIT}|[\s\d]*", names[1], re.I)
    if decimal == "," or (column is not None and not above):
        return "\t" if decimal == "," else ","

    left, right = zip(*(re.split("[,.]", line)[:2] for line in bare), strict=True)
    numbered = all(a.isdigit() for a in left) and all(np.diff([float(a) for a in left]) > 0)
    could_be_pairs = not any(b.startswith("0") for b in right) and (
        numbered or ("0" not in left and all(len(b) in (3, 4) for b in right))
    )
    if two_names and (could_be_pairs or column is not None):
        return ","
    names_one_column = len(names) == 1 and WEIGHT_NAME.search(names[0]) and not numbered
    if two_names or (could_be_pairs and not names_one_column and decimal is None):
        raise ValueError(
            f"Row {body[0].number}, {body[0].cells[0]!r}, is ambiguous: the comma may part two "
            'columns, or mark decimals or thousands. Pass column=1, decimal="," or decimal=".".'
        )
    return "\t"


def _weight_column(header: Row | None, body: list[Row], column: str | int | None) -> int:
    names = [name.casefold() for name in header.cells] if header else []
    width = max(len(row.cells) for row in body)
    if isinstance(column, str) and names.count(column.strip().casefold()) == 1:
        return names.index(column.strip().casefold())
    if isinstance(column, int | np.integer) and 0 <= column < width:
        return int(column)
    known = f"The header reads {header.cells}." if header else "The file has no header."
    if column is not None:
        raise ValueError(f"column={column!r} does not pick out one of {width} columns. {known}")

    numeric = sorted({i for row in body for i, cell in enumerate(row.cells) if _is_number(cell)})
    named = [i for i in numeric if i < len(names) and WEIGHT_NAME.search(names[i])]
    measured = [i for i in numeric if not _counts_up([row.cell(i) for row in body])]
    for candidates in (numeric, named, measured):
        if len(candidates) == 1:
            return candidates[0]
    row = next((row for row in body if sum(map(_is_number, row.cells)) > 1), body[0])
    raise ValueError(
        f"Row {row.number} has numbers in several columns: {row.cells[:6]}. {known} "
        "Put one weight in each row, or choose with column=, by header or position from 0."
    )


def _counts_up(cells: list[str]) -> bool:
    """Whether a column numbers the days or the loaves."""
    if len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    steps = np.diff([float(cell) for cell in cells])
    return bool(steps.min() > 0 and np.median(steps) == 1)


def _check_layout(header: Row | None, body: list[Row], position: int) -> None:
    """Refuse a row that spills into extra cells, or one that sums up the others."""
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    dated = position > 0 and 2 * sum(row.cell(0)[:1].isdigit() for row in body) > len(body)
    for row in body:
        extra = row.cells[len(header.cells) if header else usual :]
        if any(map(_is_number, extra)):
            raise ValueError(
                f"Row {row.number} has more numbers than columns: {row.cells[:6]}. "
                "If it has a decimal comma, save the file with semicolons."
            )
        is_total = any(re.fullmatch(r"(total|sum|mean|average):?", c, re.I) for c in row.cells)
        if is_total or (dated and not re.search(r"\d", row.cell(0))):
            raise ValueError(
                f"Row {row.number}, {row.cells}, looks like a total and not a loaf. "
                "Delete it, or label it like the others."
            )


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    match = NUMBER.fullmatch(cell)
    digits = match.group(1).lower() if match else ""
    return {
        mark: float(re.sub(rf"[^-+\de{mark}]", "", digits).replace(",", "."))
        for mark, style in STYLES.items()
        if match and style.fullmatch(digits)
    }


def _numbers(body: list[Row], position: int, decimal: str | None, separator: str) -> NDArray:
    """Read a column with the one decimal mark that suits all of it."""
    cells = [row.cell(position) for row in body]
    marks, readings, units = {decimal} if decimal else set(STYLES), [], set()
    for row, cell in zip(body, cells, strict=True):
        readings.append(reading := _readings(cell))
        if not reading or not all(np.isfinite(value) for value in reading.values()):
            found = f"has {cell[:40]!r}, which is not a number" if cell else "has no weight"
            raise ValueError(f"Row {row.number} {found}. Correct the row or delete it.")
        marks &= reading.keys()
        units.add(re.sub(r".*[\d.,] ?", "", cell).lower())
        if not marks or len(units - {""}) > 1:
            raise ValueError(
                f"Row {row.number} has {cell!r}, whose {'unit' if marks else 'decimal mark'} "
                "differs from the rest of the file's."
            )
    if len(marks) == 2 and not (separator != ";" and all("." in cell for cell in cells)):
        for row, cell, reading in zip(body, cells, readings, strict=True):
            if reading["."] != reading[","]:
                raise ValueError(
                    f"Row {row.number} has {cell!r}, which is ambiguous: {reading['.']:g} or "
                    f'{reading[","]:g}? Pass decimal="." for the first or "," for the second.'
                )
    return np.array([reading["." if "." in marks else ","] for reading in readings])


def _check_not_data(above: list[Row], position: int, weights: NDArray) -> None:
    """Refuse to take a mistyped or missing first weight for a header."""
    *titles, row = above
    cell, typical = row.cell(position), np.abs(np.median(weights))
    numbers = [float(text.replace(",", ".")) for text in re.findall(r"\d+(?:[.,]\d+)?", cell)]
    has_word = re.search(r"[^\W\d]{3}", cell)
    like_a_weight = any(typical / 1.5 < number < typical * 1.5 for number in numbers)
    under_header = any(PLAIN_HEADER.fullmatch(title.cell(position)) for title in titles)
    is_missing = MISSING.fullmatch(cell) or (under_header and not WEIGHT_NAME.search(cell))
    if is_missing or DATE.fullmatch(row.cells[0]) or like_a_weight or (numbers and not has_word):
        raise ValueError(
            f"Row {row.number}, {row.cells}, could be a header or a first weight that is "
            'mistyped or missing. Correct it, delete it, or put a header "weight" under it.'
        )
