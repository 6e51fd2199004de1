"""How the class did: a summary for the instructor, and one slide for the class."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from breadwater.exercises.key import Key, Question
from breadwater.grade.reports.anonymity import identifying_words
from breadwater.grade.reports.comments import comments_in
from breadwater.grade.reports.pages import page
from breadwater.grade.reports.patterns import Pattern, patterns
from breadwater.grade.reports.rendering import Renderer
from breadwater.grade.rows import Change, Row
from breadwater.grade.submission import Status
from breadwater.grade.tables import words

ON_THE_SLIDE = 4
BLANK, UNNAMED = "Left blank.", "Wrong, with no name."


class Difficulty(NamedTuple):
    column: str
    share: float  # of the points, on average
    students: int
    slips: list[tuple[str, int]]  # the commonest, with how many students made each


class Slip(NamedTuple):
    title: str
    part: str
    words: str
    students: int
    is_markdown: bool = False


def summary_pages(
    key: Key, rows: list[Row], notices: list[str], changes: Sequence[Change], renderer: Renderer
) -> dict[str, bytes]:
    unnamed = patterns(key, rows)
    summary = page(
        "summary.html",
        key,
        tally=tally(rows),
        notices=notices,
        attention=needing_attention(rows),
        to_mark=sum(len(row.to_mark) for row in rows),
        changes=changes,
        late=[row for row in rows if row.late],
        difficulties=difficulties(key, rows),
        patterns=unnamed,
    )
    slide = page(
        "slide.html",
        key,
        students=sum(bool(row.parts or row.written) for row in rows),
        slips=_commonest_slips(key, rows, unnamed),
        markdown=renderer.markdown,
    )
    return {"summary.html": summary, "slide.html": slide}


def tally(rows: list[Row]) -> str:
    statuses = Counter(row.status for row in rows).most_common()
    return ", ".join(f"{count} {status}" for status, count in statuses)


def needing_attention(rows: list[Row]) -> list[Row]:
    """Files with a problem, and then the students who have no file."""
    found = [r for r in rows if not (r.finished or r.status in (Status.TO_MARK, Status.LEFT_OUT))]
    return sorted(found, key=lambda row: row.status is Status.NOT_SUBMITTED)


def difficulties(key: Key, rows: list[Row]) -> list[Difficulty]:
    """The columns that have scores, hardest first. One with answers still to mark is left out."""
    found = []
    waiting = {column for row in rows for column in row.to_mark}
    for column, worth in key.columns.items():
        scored = [row for row in rows if column in row.points]
        if scored and column not in waiting:
            share = statistics.fmean(row.points[column] for row in scored) / worth
            slips = Counter(slip for row in scored for slip in _slips(row, column))
            found.append(Difficulty(column, share, len(scored), slips.most_common(3)))
    return sorted(found, key=lambda difficulty: difficulty.share)


def _slips(row: Row, column: str) -> list[str]:
    """An exercise left blank is one slip, so that it does not crowd out the mistakes."""
    parts, written = row.parts.get(column, []), row.written.get(column)
    if (parts and all(part.value is None for part in parts)) or (written and written.blank):
        return [] if row.points[column] else [BLANK]
    wrong = [
        f"{part.name}: {part.message if part.value is None else part.mistake or UNNAMED}"
        for part in parts
        if not part.right
    ]
    return wrong + _deductions(row, column)


def _deductions(row: Row, column: str) -> list[str]:
    comment = row.marks[column].comment if column in row.marks else ""
    return [text for text, points in comments_in(comment) if points < 0]


def _commonest_slips(key: Key, rows: list[Row], unnamed: list[Pattern]) -> list[Slip]:
    """What several students did. One student's slip, or a name, would point at them."""
    names = identifying_words(rows)
    slips = [
        Slip(
            pattern.question.title, pattern.part, f"Answered: {pattern.words}", len(pattern.answers)
        )
        for pattern in unnamed
        if pattern.is_formula
    ]
    for question in key.questions:
        slips += _named_slips(question, rows)
    for question in (question for question in key.questions if question.written_points):
        deductions = Counter(t for row in rows for t in _deductions(row, question.written_column))
        slips += [
            Slip(question.title, "written answer", text, count, is_markdown=True)
            for text, count in deductions.items()
            if names.isdisjoint(words(text))
        ]
    shared = [slip for slip in slips if slip.students > 1]
    return sorted(shared, key=lambda slip: -slip.students)[:ON_THE_SLIDE]


def _named_slips(question: Question, rows: list[Row]) -> list[Slip]:
    """Each mistake counts once for a student, however many parts it spoils."""
    first_parts = defaultdict(list)
    for row in rows:
        parts = row.parts.get(question.auto_column, [])
        for why, name in {p.mistake: p.name for p in reversed(parts) if p.mistake}.items():
            first_parts[why].append(name)
    return [
        Slip(question.title, ", ".join(p for p in question.parts if p in names), why, len(names))
        for why, names in first_parts.items()
    ]
