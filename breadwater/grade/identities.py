"""Decide whose each file is, despite mistyped IDs and spreadsheets that drop leading zeros."""

from collections import defaultdict

from breadwater.errors import UserError
from breadwater.grade.marks import IGNORE, Correction
from breadwater.grade.submission import Status, Submission


def id_spellings(students: set[str]) -> dict[str, str]:
    """Each ID under its own spelling and, if unambiguous, without the zeros spreadsheets drop."""
    shortened = defaultdict(list)
    for student in filter(str.isdigit, students):
        shortened[student.lstrip("0")].append(student)
    unambiguous = {short: full[0] for short, full in shortened.items() if len(full) == 1}
    return unambiguous | {student: student for student in students}


def with_zeros(roster: dict[str, str], typed: set[str], warnings: list[str]) -> dict[str, str]:
    """The roster, with the leading zeros that students typed if a spreadsheet has dropped all."""
    if any(student.startswith("0") for student in roster):
        return roster
    spellings = id_spellings(typed)
    if short := [student for student in roster if spellings.get(student, student) != student]:
        warnings.append(
            f"The roster has no leading zeros, so its {short[0]} is taken to be "
            f"{spellings[short[0]]}. IDs matched in this way: {len(short)}."
        )
    return {spellings.get(student, student): name for student, name in roster.items()}


def corrected(
    submissions: list[Submission],
    corrections: list[Correction],
    roster: dict[str, str],
    warnings: list[str],
) -> list[Submission]:
    """The files that count, each under its right ID.

    Naming a file under the ID that it has chooses it over that student's others. Naming it under
    another ID only corrects the ID, so that it cannot push aside work that arrives later.
    """
    owners = _owners(submissions, corrections, roster, warnings)
    chosen = {s.student: s for s in submissions if owners.get(s.file) == s.student}
    kept = []
    for submission in submissions:
        typed = submission.student
        owner = submission.student = owners.get(submission.file, typed)
        if owner in chosen and owners.get(submission.file) != typed:
            _pass_over(submission, chosen[owner], warnings)
        elif owner != IGNORE or submission.file not in owners:
            kept.append(submission)
        if submission.file in owners:
            if submission.status in (Status.MISSING_ID, Status.ID_CHANGED):
                submission.status = None
            if typed not in ("", owner):
                submission.notes.append(f"The ID was typed as {typed}.")
    return kept


def _owners(
    submissions: list[Submission],
    corrections: list[Correction],
    roster: dict[str, str],
    warnings: list[str],
) -> dict[str, str]:
    owners: dict[str, str] = {}
    spellings = id_spellings(set(roster) or {submission.student for submission in submissions})
    for line, student, file in corrections:
        files = [submission.file for submission in submissions if file in submission.spellings]
        student = spellings.get(student, student)
        if not files:
            warnings.append(f"Marks, line {line}: there is no file {file}.")
        elif len(files) > 1:
            raise UserError(
                f"Marks, line {line}: {file} could be {files[0]} or {files[1]}. Write which."
            )
        elif owners.setdefault(files[0], student) != student:
            raise UserError(f"Marks, line {line}: {file} is already given to {owners[files[0]]}.")
    return owners


def _pass_over(other: Submission, chosen: Submission, warnings: list[str]) -> None:
    chosen.notes.append(f"Counted in place of {other.file}.")
    if other.records and not (chosen.records and chosen.records[-1].time >= other.records[-1].time):
        warnings.append(
            f"For {chosen.student} the marks file chooses {chosen.file}, "
            f"but {other.file} was run later."
        )
