"""Recognise what a single cell holds."""

import re

UNIT = r"(?:[mk]?g|gr|(?:kilo)?gram(?:me)?s?|oz|lbs?)"
NUMBER = re.compile(rf"([-+]?[.,]?\d[\d.,' ]*?(?:e[-+]?\d+)?) ?({UNIT})?", re.I)
DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}([ T][\d:.]+)?")
MISSING = re.compile(r"#?n/?a|nan|-?inf|null|none|missing|[-?]+|#\w+.*[!?]", re.I)
SUMMARY = re.compile(r"\b(total|sum|mean|median|average|avg)\b", re.I)
MENTIONS_WEIGHT = re.compile(rf"weight|mass|(?<![a-z]){UNIT}(?![a-z])", re.I)
NAMES_WEIGHT = re.compile(rf"(weight|mass)([\W_]+(in )?{UNIT}\W?)?|\W?{UNIT}\W?", re.I)
# For each decimal mark, the ways to write a number, with or without groups of thousands.
STYLES = {
    mark: re.compile(rf"[-+]?([1-9]\d?\d?([{group}' ]\d{{3}})+|\d*)([{mark}]\d*)?(e[-+]?\d+)?")
    for mark, group in [(".", ","), (",", ".")]
}


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(NUMBER.fullmatch(cell)) and not DATE.fullmatch(cell)


def has_digit(cell: str) -> bool:
    return bool(re.search(r"\d", cell))


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    match = NUMBER.fullmatch(cell) if is_number(cell) else None
    digits = match.group(1).lower() if match else ""
    return {
        mark: float(re.sub(rf"[^-+\de{mark}]", "", digits).replace(",", "."))
        for mark, style in STYLES.items()
        if match and style.fullmatch(digits)
    }


def unit(cell: str) -> str:
    return re.sub(r".*[\d.,] ?", "", cell).lower()
