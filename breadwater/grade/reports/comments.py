"""Read a marker's comment, in which the marking page writes "Too short. [-0.5] A note."."""

import re
from typing import NamedTuple

_POINTS = re.compile(r" \[([+-]\d+(?:\.\d+)?|0)\](?= |$)")


class Comment(NamedTuple):
    text: str
    points: float  # 0 for a note


def comments_in(comment: str) -> list[Comment]:
    pieces = _POINTS.split(comment)
    pairs = zip(pieces[::2], [*pieces[1::2], "0"], strict=True)
    found = (Comment(text.strip(), float(points)) for text, points in pairs if text.strip())
    return list(dict.fromkeys(found))
