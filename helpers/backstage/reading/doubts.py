"""Refuse a file in which a weight could pass for something else, or the other way round."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from helpers.backstage.reading.cells import (
    DATE,
    MENTIONS_WEIGHT,
    MISSING,
    NAMES_WEIGHT,
    SUMMARY,
    has_digit,
    is_number,
)
from helpers.backstage.reading.rows import Row


def check_widths(header: Row | None, body: list[Row]) -> None:
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    for row in body:
        if any(map(is_number, row.cells[len(header.cells) if header else usual :])):
            raise ValueError(
                f"Row {row.number} has more numbers than columns: {row.cells[:6]}. "
                "If it has a decimal comma, save the file with semicolons."
            )


def check_all_are_loaves(body: list[Row], position: int, weights: NDArray) -> None:
    """Refuse a total, an average or a setting among the weights."""
    suspects = [row for row in body if SUMMARY.search(" ".join(row.cells[:position]))]
    for is_label in (has_digit, bool) if position else ():
        unlabelled = [row for row in body if not is_label(row.cell(0))]
        if 2 * len(unlabelled) < len(body):
            suspects += unlabelled

    gaps = np.flatnonzero(np.diff([row.number for row in body]) > 1).tolist()
    if len(body) > 4 and gaps == [0] and position and not has_digit(body[0].cell(0)):
        suspects.append(body[0])
    if len(body) > 4:
        is_set_apart, others = gaps == [len(body) - 2], weights[:-1]
        is_mean = is_set_apart and abs(weights[-1] - others.mean()) < others.std() / 20
        if is_mean or np.isclose(weights[-1], others.sum(), rtol=1e-4):
            suspects.append(body[-1])
    if suspects:
        raise ValueError(
            f"Row {suspects[0].number}, {suspects[0].cells}, looks like a total, an average or a "
            "setting, and not a weighing. Delete it, or lay it out like the others."
        )


def check_none_is_a_loaf(above: list[Row], position: int, weights: NDArray) -> None:
    """Refuse to take a mistyped or missing first weight for a header or a title."""
    last = above[-1].cell(position) if above else ""
    if MENTIONS_WEIGHT.search(last) and not has_digit(last):
        return
    typical = np.abs(np.median(weights))
    headers = [i for i, row in enumerate(above) if NAMES_WEIGHT.fullmatch(row.cell(position))]
    for row in above[headers[-1] + 1 :] if headers else above:
        cell = row.cell(position)
        numbers = [float(text.replace(",", ".")) for text in re.findall(r"\d+(?:[.,]\d+)?", cell)]
        like_a_weight = any(typical / 1.5 < number < typical * 1.5 for number in numbers)
        mistyped = re.match(r"(?!20\d\d\b)\d", cell) or (numbers and not re.search(r"\D{3}", cell))
        just_above_the_data = row is above[-1] and (mistyped or DATE.fullmatch(row.cells[0]))
        if headers or like_a_weight or MISSING.fullmatch(cell) or just_above_the_data:
            raise ValueError(
                f"Row {row.number}, {row.cells}, could be a header or a first weight that is "
                'mistyped or missing. Correct it, delete it, or put a header "weight" under it.'
            )
