"""The lines that a student's notebook prints, from which their numbers are read."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from helpers.backstage.variants import Numbers, clean_id

_RECORD = re.compile(r'Recorded (\{"(?:exercise|student)": .*)')


class Record(NamedTuple):
    time: datetime
    assignment: str
    student: str
    exercise: str
    answer: Numbers


def read_records(outputs: Iterable[str]) -> list[Record]:
    """The records in the printed output of some cells, oldest first."""
    lines = [line for printed in outputs for line in _RECORD.findall(printed)]
    return sorted(map(_record, lines), key=lambda record: record.time)


def _record(line: str) -> Record:
    fields = json.loads(line)
    return Record(
        datetime.fromisoformat(fields["time"]).astimezone(UTC),
        str(fields["assignment"]),
        clean_id(fields["student"]),
        str(fields.get("exercise", "")),
        {part: float(value) for part, value in fields.get("answer", {}).items()},
    )
