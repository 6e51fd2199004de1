"""Recognise what a cell, or a column of cells, holds."""

import re
from collections.abc import Sequence

import numpy as np

UNIT = r"(?:[mk]?g|gr|(?:kilo)?gram(?:me)?s?|oz|ounces?|lbs?|pounds?)"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
NUMBER = re.compile(rf"([-+]?[.,]?\d[\d.,' ]*?(?:e[-+]?\d+)?) ?(?:{UNIT}|[a-z]{{1,3}})?", re.I)
DATE = re.compile(rf"\d{{1,4}}[-/.]\w{{1,3}}[-/.]\d{{1,4}}([ T][\d:.]+)?|\d\d? ?{MONTH}", re.I)
MISSING = re.compile(r"<?#?n/?a>?|nan|null|none|missing|[-–—?]+|#\w+.*[!?]", re.I)
# For each decimal mark, the ways to write a number, with or without groups of thousands.
STYLES = {
    mark: re.compile(rf"[-+]?([1-9]\d?\d?([{group}' ]\d{{3}})+|\d*)([{mark}]\d*)?(e[-+]?\d+)?")
    for mark, group in [(".", ","), (",", ".")]
}


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(NUMBER.fullmatch(cell)) and not DATE.fullmatch(cell)


def is_value(cell: str) -> bool:
    """Whether a cell is data, and so no part of a header."""
    return is_number(cell) or bool(DATE.fullmatch(cell) or MISSING.fullmatch(cell))


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    match = NUMBER.fullmatch(cell) if is_number(cell) else None
    digits = match[1].lower() if match else ""
    return {
        mark: float(re.sub(rf"[^-+\de{mark}]", "", digits).replace(",", "."))
        for mark, style in STYLES.items()
        if match and style.fullmatch(digits)
    }


def unit(cell: str) -> str:
    return re.sub(r".*[\d.,] ?", "", cell).lower()


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether a column numbers the days or the loaves, in any order and perhaps with repeats."""
    numbers = np.unique([value["."] for cell in cells if "." in (value := readings(cell))])
    if numbers.size < 2 or np.any(numbers % 1):
        return False
    is_dense = np.median(np.diff(numbers)) == 1
    return bool(is_dense and (numbers[0] <= 1 or numbers.size == len(cells)))
