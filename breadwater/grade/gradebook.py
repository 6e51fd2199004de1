"""Combine submissions, the instructor's marks and the roster into one row a student."""

import difflib
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from breadwater.errors import UserError
from breadwater.exercises.key import Key
from breadwater.exercises.scoring import Part, auto_points, check_answers
from breadwater.grade.identities import corrected, id_spellings, with_zeros
from breadwater.grade.marks import Mark, Marks
from breadwater.grade.submission import Status, Submission
from breadwater.grade.written import Written, written_answer


@dataclass
class Row:
    """Points, parts, written answers and marks are keyed by gradebook column."""

    student: str
    file: str
    status: Status
    notes: list[str]
    name: str = ""
    points: dict[str, float] = field(default_factory=dict)  # absent when not known
    parts: dict[str, list[Part]] = field(default_factory=dict)
    written: dict[str, Written] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def total(self) -> float | None:
        return sum(self.points.values()) if self.points else None

    @property
    def to_mark(self) -> list[str]:
        return [column for column in self.written if column not in self.points]


def make_gradebook(
    key: Key, submissions: list[Submission], marks: Marks, roster: dict[str, str]
) -> tuple[list[Row], list[str]]:
    """The rows, and warnings about the marks file and the roster."""
    warnings: list[str] = []
    typed = {submission.file: submission.student for submission in submissions}
    roster = with_zeros(roster, set(typed.values()), warnings)
    by_student: dict[str, list[Submission]] = {student: [] for student in roster}
    nameless = []
    for submission in corrected(submissions, marks.corrections, roster, warnings):
        if submission.student:
            by_student.setdefault(submission.student, []).append(submission)
        else:
            nameless.append(_row(key, "", [submission], []))

    uses = Counter(filter(None, typed.values()))
    former = {
        student: old
        for student, files in by_student.items()
        if len(files) == 1 and (old := typed[files[0].file]) != student and uses[old] == 1
    }
    marks_of = defaultdict(list)
    spellings = id_spellings(set(former.values())) | id_spellings(set(by_student))
    for mark in marks.marks:
        if mark.student in spellings:
            marks_of[spellings[mark.student]].append(mark)
        elif mark.points is not None:
            warnings.append(f"Marks, line {mark.line}: no submission has the ID {mark.student}.")

    # Marks follow a file to its corrected ID. If the old ID is someone else's, only those whose
    # version shows which text they were for can follow.
    for student, old in former.items():
        settled = {mark.column for mark in marks_of[student] if mark.points is not None}
        marks_of[student] += [
            mark
            for mark in marks_of[old]
            if mark.column not in settled and (mark.version or old not in by_student)
        ]

    rows = [_row(key, s, by_student[s], marks_of[s]) for s in sorted(by_student)]
    if roster:
        _compare_with_roster(rows, roster)
    return rows + nameless, warnings


def _row(key: Key, student: str, submissions: list[Submission], marks: list[Mark]) -> Row:
    files = " | ".join(submission.file for submission in submissions)
    if not submissions:
        row = Row(student, files, Status.NOT_SUBMITTED, [])
    elif len(submissions) > 1:
        row = Row(student, files, Status.DUPLICATE_ID, [_outline(s) for s in submissions])
    else:
        row = _scored(key, submissions[0])
    for mark in marks:
        _apply(mark, row)
    # Points entered by hand settle whatever kept them from being read.
    if row.points.keys() | row.written.keys() == key.columns.keys():
        row.status = Status.TO_MARK if row.to_mark else Status.GRADED
    return row


def _outline(submission: Submission) -> str:
    if submission.status:
        return f"{submission.file}: {submission.status}."
    return f"{submission.file}: last run {submission.records[-1].time:%Y-%m-%d %H:%M} UTC."


def _scored(key: Key, submission: Submission) -> Row:
    status = submission.status or Status.GRADED
    row = Row(submission.student, submission.file, status, list(submission.notes))
    if submission.status:
        return row
    for question in key.questions:
        if question.auto_points:
            stuck = question.slug in submission.unrecorded
            blank = "Not recorded: the cell failed or was not run." if stuck else "Not answered."
            parts = check_answers(key, question, submission.records, blank)
            row.parts[question.auto_column] = parts
            if not stuck:
                row.points[question.auto_column] = auto_points(question, parts)
        if question.written_points:
            written = row.written[question.written_column] = written_answer(question, submission)
            if written.blank:
                row.points[question.written_column] = 0
    if submission.unrecorded:
        row.status = Status.PARTLY_RUN
        row.notes.append(f"Typed but not recorded: {', '.join(submission.unrecorded)}.")
    return row


def _apply(mark: Mark, row: Row) -> None:
    written = row.written.get(mark.column)
    if mark.version and (written is None or written.version != mark.version):
        if written and mark.points is not None:
            row.notes.append(f"Marks, line {mark.line}, is for other text in {mark.column}.")
        return
    if earlier := row.marks.get(mark.column):
        if len({earlier.points, mark.points} - {None}) > 1:
            raise UserError(
                f"Marks, lines {earlier.line} and {mark.line}, give {row.student} "
                f"different points for {mark.column}. Keep one."
            )
        comment = " ".join(dict.fromkeys([earlier.comment, mark.comment])).strip()
        mark = (mark if earlier.points is None else earlier)._replace(comment=comment)
    row.marks[mark.column] = mark
    if mark.points is not None:
        row.points[mark.column] = mark.points


def _compare_with_roster(rows: list[Row], roster: dict[str, str]) -> None:
    absent = [row.student for row in rows if row.status is Status.NOT_SUBMITTED]
    for row in rows:
        row.name = roster.get(row.student, "")
        if row.student not in roster:
            if row.status in (Status.GRADED, Status.TO_MARK):
                row.status = Status.NOT_ON_ROSTER
            bare = row.student.partition("@")[0].lstrip("0")
            close = [s for s in absent if s.partition("@")[0].lstrip("0") == bare]
            close = close or difflib.get_close_matches(row.student, absent[:200], 1, 0.75)
            row.notes.append("Not on the roster." + (f" Is it {close[0]}?" if close else ""))
