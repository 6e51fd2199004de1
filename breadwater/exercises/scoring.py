"""Score recorded answers against the key."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from breadwater.exercises.key import Key, Question
from helpers.backstage.judging import NAMED, NOT_RIGHT, hits, judge
from helpers.backstage.records import Record
from helpers.backstage.variants import Data

FOLLOWS = "That follows from your slip in {part}, so it costs nothing more."


class Part(NamedTuple):
    name: str
    value: float | None
    right: bool  # it earns its points
    message: str
    mistake: str = ""  # what is wrong with the value, if that is known
    follows: bool = False  # it earns them only because its mistake is charged to an earlier part
    variant: Data | None = None  # on which it was judged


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
            right, message = judge(variant, name, value)
            mistake = "" if right or message == NOT_RIGHT else message
            parts.append(Part(name, value, right, message, mistake, variant=variant))
        else:
            parts.append(Part(name, None, False, blank))
    return parts if key.format == 1 else _charged_once(parts)


def auto_points(question: Question, parts: Sequence[Part]) -> float:
    return round(question.auto_points * (sum(part.right for part in parts) / len(parts)), 2)


def _charged_once(parts: list[Part]) -> list[Part]:
    """A named mistake costs the first part that shows it. Later parts that show it earn theirs."""
    shown = {part.name: _named_mistakes(part) for part in parts}
    parts_explained = Counter(why for whys in shown.values() for why in whys)
    charged_to: dict[str, str] = {}
    scored = []
    for part in parts:
        if earlier := next((why for why in shown[part.name] if why in charged_to), None):
            message = FOLLOWS.format(part=charged_to[earlier])
            part = part._replace(right=True, message=message, mistake=earlier, follows=True)
        elif shown[part.name]:
            why = max(shown[part.name], key=parts_explained.__getitem__)
            charged_to[why] = part.name
            part = part._replace(message=why, mistake=why)
        scored.append(part)
    return scored


def _named_mistakes(part: Part) -> list[str]:
    """The author's mistakes that lead to this part's wrong value, the nearest first."""
    if part.right or part.variant is None or part.value is None:
        return []
    return [hit.message for hit in hits(part.variant, part.name, part.value) if hit.rank == NAMED]
