"""Recognise what a cell, or a column of cells, holds."""

import re

import pandas as pd

UNIT = r"(?:[mk]?g|gr|(?:kilo)?gram(?:me?)?s?|oz|ounces?|lbs?|pounds?)"
SUFFIX = rf"{UNIT}|(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{{0,3}}"
DIGITS = {  # for each decimal mark, with or without groups of thousands
    ".": r"(?:\d+|[1-9]\d?\d?(?:[,'\s]\d{3})+)(?:\.\d*)?|\.\d+",
    ",": r"(?:\d+|[1-9]\d?\d?(?:[.'\s]\d{3})+)(?:,\d+)?",
}
NUMBER = {
    mark: re.compile(rf"(?P<digits>[-+]?(?:{digits})(?:e[-+]?\d+)?)\s?(?P<unit>{SUFFIX})", re.I)
    for mark, digits in DIGITS.items()
}
DATE = re.compile(r"\d+[-/.]\w{1,3}[-/.]\d+(?:[ T][\d:.]+)?")
MISSING = re.compile(r"<?#?n/?a>?|nan|null|none|missing|[-–—?]+|#\w+.*[!?]", re.I)


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_value(cell: str) -> bool:
    """Whether a cell is data, and so no part of a header."""
    return is_number(cell) or bool(DATE.fullmatch(cell) or MISSING.fullmatch(cell))


def is_numbering(cells: list[str]) -> bool:
    """Whether a column counts the days or the loaves: one by one, or from 0 or 1 in any order."""
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce").dropna()
    if numbers.size < 2 or any(numbers % 1):
        return False
    return (
        all(numbers.diff().dropna() == 1) or numbers.min() <= 1 < numbers.max() <= 2 * numbers.size
    )
