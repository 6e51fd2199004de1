"""Combine each student's files, the marks and the roster into one row."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from breadwater.exercises.key import Key
from breadwater.exercises.scoring import auto_points, check_answers
from breadwater.grade.by_hand import apply_marks
from breadwater.grade.identities import Pile, sort_into_piles
from breadwater.grade.marks import BONUS, EXCUSED, FOR_THE_WHOLE, LATE, OVERALL, PENALTY, Mark
from breadwater.grade.platforms import CANVAS, MOODLE
from breadwater.grade.roster import Roster
from breadwater.grade.rows import Row, some_of
from breadwater.grade.submission import Status, Submission
from breadwater.grade.tables import id_spellings


class Lateness(NamedTuple):
    due: datetime | None = None
    penalty: float = 0


def make_gradebook(
    key: Key,
    submissions: list[Submission],
    marks: Sequence[Mark],
    roster: Roster,
    lateness: Lateness,
    given_for: dict[str, str],
    notices: list[str],
) -> tuple[list[Row], list[Row]]:
    """The gradebook's rows, and rows for the files that were left out and are in none of those.

    `given_for` remembers which work each line with no version was first applied to.
    """
    rows, left_out = [], []
    for pile in sort_into_piles(submissions, marks, roster, notices):
        if pile.counting or pile.student in roster.people:
            rows.append(_row(key, pile, roster))
        else:
            file = pile.files[0].file
            left_out.append(Row("", file, Status.LEFT_OUT, [], files=pile.files, lines=pile.lines))
    _hand_out([mark for mark in marks if mark.column], rows, submissions, roster, notices)
    for row in rows:
        apply_marks(row, given_for, notices)
        _finish(row, key, roster, lateness)
    if lateness.penalty:
        notices += _untaken_penalties(rows, roster, lateness.due)
    if roster.people:
        _note_strangers(rows, roster)
    return rows, left_out


def _row(key: Key, pile: Pile, roster: Roster) -> Row:
    names = " | ".join(file.file for file in pile.counting)
    row = Row(pile.student, names, Status.NOT_SUBMITTED, [], files=pile.files, lines=pile.lines)
    if person := roster.people.get(pile.student):
        row.name = person.name
    if len(pile.counting) > 1:
        row.status = Status.DUPLICATE_ID
        row.notes = [f"{file.file}: {file.status or file.when_run}." for file in pile.counting]
    elif pile.counting:
        [row.counted] = [file] = pile.counting
        row.status, row.notes = file.status or Status.GRADED, list(file.notes)
        if not file.status:
            _score(row, file, key)
    return row


def _score(row: Row, file: Submission, key: Key) -> None:
    for question in key.questions:
        if question.auto_points:
            stuck = question.slug in file.unrecorded
            blank = "Not recorded: no cell that ran gave it." if stuck else "Not answered."
            parts = check_answers(key, question, file.records, blank)
            row.parts[question.auto_column] = parts
            if not stuck:
                row.points[question.auto_column] = auto_points(question, parts)
        if question.written_points:
            written = row.written[question.written_column] = file.written[question.slug]
            if written.blank:
                row.points[question.written_column] = 0
    if file.unrecorded:
        row.status = Status.PARTLY_RUN
        names = ", ".join(file.unrecorded)
        row.notes.append(f"Typed but not recorded: {names}. Give the points on the marking page.")


def _hand_out(
    marks: list[Mark],
    rows: list[Row],
    submissions: list[Submission],
    roster: Roster,
    notices: list[str],
) -> None:
    """Give each row its lines. Marks follow a file from the ID typed in it to its owner."""
    students = {row.student: row for row in rows}
    typed = Counter(file.student for file in submissions)
    spellings = id_spellings(typed) | id_spellings([*roster.ids, *students])
    lines_of = defaultdict(list)
    for mark in marks:
        if mark.student in spellings:
            lines_of[roster.student(spellings[mark.student])].append(mark)
        elif mark.points is not None and not mark.replaced:
            notices.append(f"{mark.place}: no submission has the ID {mark.student}.")

    for row in rows:
        own = lines_of[row.student]
        row.lines += own
        file = row.counted
        if file and not file.status and (former := roster.student(file.student)) != row.student:
            settled = {mark.column for mark in own if mark.points is not None}
            # If that ID is in other use, only a version shows that a line was for this file.
            other = students.get(former)
            unused = not other and typed[file.student] == 1
            row.lines += [
                mark
                for mark in lines_of[former]
                if mark.column not in settled
                and (unused or (row.is_for(mark) and not (other and other.is_for(mark))))
            ]


def _finish(row: Row, key: Key, roster: Roster, lateness: Lateness) -> None:
    given = {
        column: row.points.pop(column)
        for column in FOR_THE_WHOLE
        if column in row.points and column not in key.columns
    }
    row.late = _lateness(row, roster, lateness.due) or ""
    if LATE in given:
        row.late = (row.late or "late") if given[LATE] else ""
    row.penalty = given.get(PENALTY, lateness.penalty if row.late else 0)
    row.bonus, row.excused = given.get(BONUS, 0), bool(given.get(EXCUSED))
    row.overall = given.get(OVERALL)

    if row.excused:
        row.status = Status.EXCUSED
    elif row.disputed:
        row.status = Status.DISPUTED
    elif row.overall is not None:
        row.status = Status.GRADED
    elif row.status is Status.UNCLEAR_MARK:
        return
    # Points entered by hand settle whatever kept them from being read.
    elif row.points.keys() | row.written.keys() == key.columns.keys():
        row.status = Status.TO_MARK if row.to_mark else Status.GRADED


def _lateness(row: Row, roster: Roster, due: datetime | None) -> str | None:
    """How late the file was: empty if it was not, and None if nothing says."""
    if row.counted is None:
        return ""
    sender = row.counted.sender
    if due and sender.time:
        return f"late: {sender.time:%Y-%m-%d %H:%M}" if sender.time.replace(second=0) > due else ""
    if sender.platform == CANVAS.name:
        return "late" if sender.late else ""
    if sender.platform == MOODLE.name and row.student in roster.people:
        return roster.people[row.student].late
    return None


def _untaken_penalties(rows: list[Row], roster: Roster, due: datetime | None) -> list[str]:
    open_rows = [row for row in rows if not row.marks.keys() & {LATE, PENALTY, EXCUSED}]
    if unknown := [row for row in open_rows if _lateness(row, roster, due) is None]:
        return [
            f"No late penalty was taken from {some_of(unknown)}: nothing says whether they were "
            "late. Moodle says so in a new worksheet, best in English; Brightspace and Blackboard "
            "need --due. Or tick 'Handed in late' on the marking page's Students tab."
        ]
    return [] if any(row.late for row in rows) else ["Nothing was late, so no penalty was taken."]


def _note_strangers(rows: list[Row], roster: Roster) -> None:
    absent = {
        spelling: row.student
        for row in rows
        if row.status is Status.NOT_SUBMITTED
        for spelling in _near(row.student)
    }
    for row in rows:
        if row.student and row.student not in roster.people:
            if row.status in (Status.GRADED, Status.TO_MARK):
                row.status = Status.NOT_ON_ROSTER
            close = next(filter(None, map(absent.get, _near(row.student))), "")
            row.notes.append("Not on the roster." + (f" Is it {close}?" if close else ""))


def _near(student: str) -> list[str]:
    """Spellings that two IDs share if one is a slip for the other."""
    bare = student.partition("@")[0].lstrip("0")
    return [bare, *(bare[:i] + bare[i + 1 :] for i in range(len(bare)) if len(bare) > 3)]
