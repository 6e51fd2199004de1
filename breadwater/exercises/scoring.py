"""Score recorded answers against the key."""

from collections.abc import Sequence
from typing import NamedTuple

from breadwater.exercises.key import Key, Question
from breadwater.exercises.records import Record
from helpers.backstage.workbook import judge


class Part(NamedTuple):
    name: str
    value: float | None
    right: bool
    message: str


def check_answers(
    key: Key, question: Question, records: Sequence[Record], blank: str = "Not answered."
) -> list[Part]:
    """The latest value of each part, judged on the data of the ID that it was recorded under."""
    records = [record for record in records if record.exercise == question.slug]
    latest = {part: record for record in records for part in record.answer}
    parts = []
    for name in question.parts:
        if record := latest.get(name):
            variant, value = key.variant(question, record.student), record.answer[name]
            parts.append(Part(name, value, *judge(variant, name, value)))
        else:
            parts.append(Part(name, None, False, blank))
    return parts


def auto_points(question: Question, parts: Sequence[Part]) -> float:
    return round(question.auto_points * (sum(part.right for part in parts) / len(parts)), 2)
