"""Keep the givens that the site shows apart from those that assignments hand out.

The givens themselves decide, so fresh numbers are in no assignment, whichever edition drew it.
"""

import hashlib
import json
from collections.abc import Iterator
from importlib.resources import files

from helpers.backstage.solution import Draw, draw_givens
from helpers.backstage.variants import Data

ONE_PUBLIC_IN = 4
PATIENCE = 200  # draws in a row with nothing usable, after which there is nothing more to find
# Format 1 made no such division. These are the digests of what it drew for the book's exercises.
FORMAT_1: dict[str, str] = json.loads(
    (files("breadwater.exercises") / "format_1_givens.json").read_bytes()
)


def givens_digest(givens: Data) -> str:
    as_floats = json.loads(json.dumps(givens), parse_int=float)
    return hashlib.sha256(json.dumps(as_floats, sort_keys=True).encode()).hexdigest()[:6]


def for_assignments(draw: Draw) -> Iterator[Data]:
    """Draws that are neither public nor the worked example. They may repeat."""
    example, number, last_used = draw_givens(draw, 0), 0, 0
    while True:
        number += 1
        givens = draw_givens(draw, number)
        if givens != example and not _is_public(givens):
            last_used = number
            yield givens
        elif not last_used and number > PATIENCE:
            yield givens  # The author has chosen to give everyone the same numbers.


def for_the_site(draw: Draw) -> Iterator[Data]:
    """Distinct draws, other than the worked example, that no assignment has."""
    taken = {givens_digest(draw_givens(draw, 0)), *FORMAT_1.get(draw.__name__, "").split()}
    number = last_used = 0
    while (number := number + 1) <= last_used + PATIENCE:
        givens = draw_givens(draw, number)
        if _is_public(givens) and givens_digest(givens) not in taken:
            taken.add(givens_digest(givens))
            last_used = number
            yield givens


def _is_public(givens: Data) -> bool:
    return int(givens_digest(givens), 16) % ONE_PUBLIC_IN == 0
