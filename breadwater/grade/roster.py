"""Read a class list, or a platform's gradebook, as people who may each have several IDs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from breadwater.errors import UserError
from breadwater.grade.platforms import (
    MOODLE,
    Platform,
    Sender,
    find_platform,
    moodle_lateness,
    participant,
)
from breadwater.grade.tables import (
    ROUNDED,
    Line,
    Table,
    heading,
    id_spellings,
    read_table,
    student_id,
    words,
)
from helpers.backstage.variants import clean_id

# Where the IDs that students typed do not decide, an earlier heading is preferred.
ID_HEADINGS = (
    "sisuserid", "sisid", "studentid", "studentids", "studentnumber", "studentno", "sid",
    "idnumber", "orgdefinedid", "sisloginid", "username", "login", "netid", "userid", "id", "ids",
    "email", "emailaddress", "identifier", "student",
)  # fmt: skip
NAME_HEADINGS = {"name", "fullname", "studentname", "student", "firstname", "lastname", "surname"}
# The first cell of a row that describes the assignments, in Canvas and Google Classroom.
_FILLERS = {"", "pointspossible", "points", "date"}


class Person(NamedTuple):
    name: str
    line: Line
    late: str | None  # None if the roster does not say


@dataclass
class Roster:
    table: Table = field(default_factory=lambda: Table([], []))
    platform: Platform | None = None
    people: dict[str, Person] = field(default_factory=dict)  # under the ID of their row
    ids: dict[str, str] = field(default_factory=dict)  # from any of a person's IDs to that one
    accounts: dict[str, list[str]] = field(default_factory=dict)

    def student(self, typed: str) -> str:
        return self.ids.get(typed, typed)

    def senders(self, sender: Sender) -> list[str] | None:
        """Who on the roster may have handed a file in, or None if its name does not say."""
        if not (self.platform and self.accounts and sender.account):
            return None
        if not self.platform.account:
            return self.accounts.get(_in_any_order(sender.name), [])
        # Blackboard joins the assignment's title and the user name, and either may hold a "_".
        pieces = clean_id(sender.account).split("_")
        endings = ("_".join(pieces[start:]) for start in range(len(pieces)))
        return next(filter(None, map(self.accounts.get, endings)), [])


def read_roster(
    path: Path, column: str | None, typed: set[str], senders: Sequence[Sender], notices: list[str]
) -> Roster:
    table = _table(path, column, typed)
    roster = Roster(table, find_platform(table, senders))
    headings = [heading(cell) for cell in table.header]
    lines = [line for line in table.lines if list(map(heading, line.cells)) != headings]
    columns = _id_columns(path, Table(table.header, lines), column, typed, roster.platform, notices)
    names = [i for i, text in enumerate(headings) if text in NAME_HEADINGS and i not in columns]
    if roster.platform is MOODLE and "identifier" not in headings:
        names = [1]

    holders = defaultdict(set)
    for row, line in enumerate(lines):
        name = " ".join(filter(None, map(line.cell, names)))
        ids = [ids[row] for ids in columns.values() if ids[row]]
        if not ids and heading(line.cells[0]) not in _FILLERS:
            notices.append(f"{path}, line {line.number}, has no ID, and was passed over.")
        if not ids or _in_any_order(name) == "student test":
            continue
        if ROUNDED.fullmatch(student := ids[0]):
            raise UserError(
                f"{path}, line {line.number}: a spreadsheet has rounded the ID to {student}. "
                "Export the roster again, and do not resave it."
            )
        late = moodle_lateness(headings, line) if roster.platform is MOODLE else None
        roster.people[student] = Person(name, line, late)
        for other in ids:
            holders[other].add(student)
    if not roster.people:
        raise UserError(f"{path} lists no students.")
    roster.ids = {other: min(found) for other, found in holders.items() if len(found) == 1}
    roster.ids |= {student: student for student in roster.people}
    for student, person in roster.people.items():
        if account := _account(person, roster.platform, headings):
            roster.accounts.setdefault(account, []).append(student)
    return roster


def _table(path: Path, column: str | None, typed: set[str]) -> Table:
    wanted = {heading(column)} if column else {*ID_HEADINGS}
    table = read_table(path, lambda cell: heading(cell) in wanted)
    if table.header:
        return table
    if column:
        raise UserError(f"{path} has no column headed {column!r}. Check --roster-column.")
    if not table.lines:
        raise UserError(f"{path} lists no students.")
    width = max(sum(map(bool, line.cells)) for line in table.lines)
    start = next(i for i, line in enumerate(table.lines) if sum(map(bool, line.cells)) == width)
    first = table.lines[start].cells
    if not any(
        student_id(cell) in typed or re.fullmatch(r"[a-zA-Z#]{0,3}\d+", cell) for cell in first
    ):
        return Table(first, table.lines[start + 1 :])  # Headings of its own, or in translation.
    return Table(["ID"] if width == 1 else [""] * len(first), table.lines[start:])


def _in_any_order(name: str) -> str:
    return " ".join(sorted(words(name)))


def _account(person: Person, platform: Platform | None, headings: list[str]) -> str:
    if platform is None or not platform.account:
        return _in_any_order(person.name)
    cell = person.line.cell(headings.index(platform.account) if platform.account in headings else 0)
    return participant(cell) if platform is MOODLE else student_id(cell)


def _id_columns(
    path: Path,
    table: Table,
    named: str | None,
    typed: set[str],
    platform: Platform | None,
    notices: list[str],
) -> dict[int, list[str]]:
    """The IDs in each column that holds some. First comes the one that students typed from."""
    headings = [heading(cell) for cell in table.header]
    spellings = id_spellings(typed)
    columns = {i: [student_id(line.cell(i)) for line in table.lines] for i in range(len(headings))}
    matches = {i: len(spellings.keys() & ids) for i, ids in columns.items()}
    known = [i for text in ID_HEADINGS for i in columns if headings[i] == text]
    if platform is MOODLE:
        emails = [i for i, ids in columns.items() if all("@" in other for other in ids)]
        known = emails + known + [0]
    # Under any other heading, a column that repeats a value holds sections or marks.
    others = [i for i, ids in columns.items() if len({*ids} - {""}) == sum(map(bool, ids))]
    if named:
        best = headings.index(heading(named))
    elif candidates := known + [i for i in others if matches[i]]:
        best = max(candidates, key=matches.__getitem__)
    else:
        raise UserError(
            f"{path} has no column headed like 'ID', 'Student ID' or 'Username', and none that "
            "holds a submitted ID. Name the column of IDs with --roster-column, or add a header."
        )
    if not any(matches[i] for i in [best, *known]):
        notices.append(f"No column of {path} holds any of the IDs that students typed.")

    ids = columns[best]
    short = [other for other in ids if spellings.get(other, other) != other]
    if short and not any(other.startswith("0") for other in ids):
        columns[best] = [spellings.get(other, other) for other in ids]
        notices.append(
            f"The roster has no leading zeros, so its {short[0]} is taken to be "
            f"{spellings[short[0]]}. IDs matched in this way: {len(short)}."
        )
    return {i: columns[i] for i in [best, *known] if i == best or headings[i] != "student"}
