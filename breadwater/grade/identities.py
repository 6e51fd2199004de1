"""Decide whose each file is, and which of a student's files counts.

The instructor's word comes first, then the account that handed the file in, then the typed ID.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from breadwater.errors import UserError
from breadwater.grade.marks import IGNORE, Mark
from breadwater.grade.roster import Roster
from breadwater.grade.submission import Status, Submission
from breadwater.grade.tables import id_spellings

_SAY_WHOSE = "Say whose file it is, on the marking page's Students tab."
ADVICE = {
    Status.BORROWED_ID: "On the marking page's Students tab, confirm the file to grade it on "
    "that ID's numbers, or give a mark in place of the sum.",
    Status.MISSING_ID: _SAY_WHOSE,
    Status.ID_CHANGED: _SAY_WHOSE,
    Status.NOT_ON_ROSTER: f"Export the roster again. If that does not help: {_SAY_WHOSE}",
}


@dataclass
class Pile:
    """The files of one student."""

    student: str
    files: list[Submission] = field(default_factory=list)  # with those to be ignored
    counting: list[Submission] = field(default_factory=list)
    chosen: dict[Submission, Mark] = field(default_factory=dict)
    lines: list[Mark] = field(default_factory=list)  # that name these files


class Claim(NamedTuple):
    student: str
    doubt: Status | None = None
    note: str = ""


def sort_into_piles(
    submissions: list[Submission], marks: Sequence[Mark], roster: Roster, notices: list[str]
) -> list[Pile]:
    """A pile for each student in order, and then one for each file that is nobody's."""
    piles = {student: Pile(student) for student in roster.people}
    nameless = []
    lines = _lines_by_file(submissions, marks, notices)
    spellings = id_spellings(roster.ids or [s.student for s in submissions])
    accounts = defaultdict(set)
    for submission in submissions:
        for typed in filter(None, submission.ids):
            accounts[typed].update(roster.senders(submission.sender) or [])

    for submission in submissions:
        claim = _claim(submission, roster, accounts)
        live = [
            m for m in lines[submission] if not m.replaced and m.version in ("", submission.version)
        ]
        named = {roster.student(spellings.get(m.student, m.student)): m for m in live}
        ignored, chosen = named.keys() == {IGNORE}, {}
        if len(named) > 1:
            said = " and ".join(f"{student} ({mark.place})" for student, mark in named.items())
            notices.append(f"The marks disagree: {submission.file} is given to {said}.")
            claim = Claim(claim.student, Status.DISPUTED, notices[-1])
        elif named and not ignored:
            [student] = named
            # Correcting an ID must not push aside work that arrives later.
            if student == claim.student and claim.doubt is not Status.BORROWED_ID:
                chosen = {submission: named[student]}
            claim = Claim(student, note=_typed_as(submission, student, roster))
        submission.status = submission.status or claim.doubt
        if claim.note and submission.records:
            submission.notes.append(claim.note)
            submission.notes += [ADVICE[claim.doubt]] if claim.doubt in ADVICE else []

        pile = piles.setdefault(claim.student, Pile(claim.student)) if claim.student else Pile("")
        pile.files.append(submission)
        pile.lines += lines[submission]
        pile.counting += [] if ignored else [submission]
        pile.chosen |= chosen
        nameless += [] if claim.student else [pile]

    ordered = [piles[student] for student in sorted(piles)] + nameless
    for pile in ordered:
        pile.counting = _those_that_count(pile, notices)
    return ordered


def _lines_by_file(
    submissions: list[Submission], marks: Sequence[Mark], notices: list[str]
) -> dict[Submission, list[Mark]]:
    fitting = defaultdict(list)
    for submission in submissions:
        for spelling in submission.spellings:
            fitting[spelling].append(submission)
    lines = defaultdict(list)
    for mark in (mark for mark in marks if mark.file):
        files = [s for s in fitting[mark.file] if mark.version in ("", s.version)]
        if len(files) > 1 and not mark.version and not mark.replaced:
            raise UserError(
                f"{mark.place}: {mark.file} could be {files[0].file} or {files[1].file}. "
                "Write which."
            )
        if not files and not mark.replaced:
            gone = "has changed since" if fitting[mark.file] else "is not among the submissions"
            notices.append(f"{mark.place}: the file {mark.file} {gone}.")
        for submission in files:
            lines[submission].append(mark)
    return lines


def _claim(submission: Submission, roster: Roster, accounts: dict[str, set[str]]) -> Claim:
    """Whose the file is by its account and its IDs. `accounts` says who else typed each ID."""
    typed = roster.student(submission.student)
    senders = roster.senders(submission.sender)
    if senders and typed in senders:
        senders = [typed]  # Two students share a name.
    if senders and len(senders) == 1:
        [student] = senders
        for other in filter(None, submission.ids):
            if roster.ids.get(other, student) != student:
                return Claim(student, Status.BORROWED_ID, f"The ID {other} is a classmate's.")
            if other not in roster.ids and len(accounts[other]) > 1:
                return Claim(student, Status.BORROWED_ID, f"A classmate typed {other} too.")
        return Claim(student, note=_typed_as(submission, student, roster))
    if senders is not None and typed in roster.people:
        note = f"The ID is {typed}, but the roster does not say whose account handed it in."
        return Claim("", Status.NOT_ON_ROSTER, note)
    if len({roster.student(other) for other in submission.ids}) > 1:
        used = ", then ".join(other or "(none)" for other in submission.ids[:5])
        return Claim(typed, Status.ID_CHANGED, f"IDs used: {used}.")
    return Claim(typed) if typed else Claim("", Status.MISSING_ID, "No ID was typed.")


def _typed_as(submission: Submission, student: str, roster: Roster) -> str:
    others = [other for other in submission.ids if other and roster.student(other) != student]
    if others:
        return f"The ID was typed as {', then '.join(others[:5])}."
    return "" if submission.student else "No ID was typed."


def _those_that_count(pile: Pile, notices: list[str]) -> list[Submission]:
    """One file, unless it takes the instructor to choose."""
    files = list(pile.chosen) or pile.counting
    if pile.chosen and all(mark.version for mark in pile.chosen.values()):
        # The marking page rules on every file that it shows, so a later one is new to the marker.
        last_run = max(file.last_run for file in files)
        files = files + [file for file in pile.counting if file.last_run > last_run]
    if len({file.sender.account for file in files if file.sender.time}) == 1:
        latest = max(file.sender.time for file in files if file.sender.time)
        files = [file for file in files if file.sender.time in (None, latest)]
    files = [file for file in files if not file.is_other_file] or files[:1]
    # Of two copies of the same work, the one that was on time and can carry feedback is kept.
    ranked = sorted(files, key=lambda file: (not file.sender.late, bool(file.sender.platform)))
    kept = {(file.version, file.status): file for file in ranked}.values()
    files = [file for file in files if file in kept]
    if len(files) == 1:
        [counted] = files
        for other in (file for file in pile.counting if file is not counted):
            counted.notes.append(f"Counted in place of {other.file}.")
            if pile.chosen and other.last_run > counted.last_run:
                notices.append(
                    f"For {pile.student} the marks choose {counted.file}, "
                    f"but {other.file} was run later."
                )
    return files
