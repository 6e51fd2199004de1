"""A variant is one set of an exercise's givens. Who gets which, and how a statement reads in it."""

import hashlib
import re
from collections.abc import Collection
from decimal import Decimal
from typing import Any

Numbers = dict[str, float]
Data = dict[str, Any]  # whatever JSON can hold

LONGEST_IN_PROSE = 40
# Any run of code matches, so that a name inside a longer span or a fenced block is left alone.
_CODE = re.compile(r"(`+)(.+?)\1", re.DOTALL)


def clean_id(student: object) -> str:
    """An ID without the case, spaces and invisible characters that vary with typing."""
    return "".join(filter(str.isprintable, str(student))).replace(" ", "").lower()


def pick(assignment: str, name: str, student: str, choices: int) -> int:
    """Which variant of an exercise a student gets, on any machine."""
    text = f"{assignment}\n{name}\n{clean_id(student)}"
    return int(hashlib.sha256(text.encode()).hexdigest(), 16) % choices


def in_prose(givens: Data, parts: Collection[str]) -> dict[str, str]:
    """The givens that fit in a sentence, as it shows them. A part's name always stays a name."""
    return {
        name: f"{Decimal(repr(value)).normalize():f}" if isinstance(value, float) else str(value)
        for name, value in givens.items()
        if not isinstance(value, list | dict)
        and len(str(value)) <= LONGEST_IN_PROSE
        and name not in parts
    }


def fill_in(statement: str, values: dict[str, str]) -> str:
    """The statement with each of these names, where it stands in backticks, as its value."""
    return _CODE.sub(lambda code: values.get(code[0][1:-1], code[0]), statement)
