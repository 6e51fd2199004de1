"""What goes back to the platform: its own export with one column filled in, and feedback."""

import html
import io
import re
import zipfile
from typing import NamedTuple

from breadwater.errors import UserError
from breadwater.exercises.key import Key
from breadwater.grade.platforms import BRIGHTSPACE, CANVAS, MOODLE, Platform
from breadwater.grade.reports import Reports
from breadwater.grade.roster import Roster
from breadwater.grade.rows import Row, some_of
from breadwater.grade.tables import heading, number, plain_csv, shielded

GRADES, FEEDBACK = "upload/grades.csv", "upload/feedback.zip"


class Column(NamedTuple):
    position: int
    heading: str  # as the importer wants it
    title: str
    possible: float | None


def upload_files(
    key: Key, rows: list[Row], roster: Roster, asked: str | None, reports: Reports, said: list[str]
) -> dict[str, bytes]:
    """The files for `upload/`. What the instructor should know of them is added to `said`."""
    if roster.platform is None:
        if asked:
            raise UserError("--column needs a platform's gradebook or worksheet as --roster.")
        return {}
    finished = [row for row in rows if row.finished and row.student in roster.people]
    files = {}
    column = _column(key, roster, roster.platform, asked, said)
    if column:
        files[GRADES] = _grades(key, finished, roster, roster.platform, column, said)
    if returned := _feedback(finished, roster, roster.platform, reports, said):
        files[FEEDBACK] = _zipped(returned)
    return files


def _column(
    key: Key, roster: Roster, platform: Platform, asked: str | None, said: list[str]
) -> Column | None:
    """The column named like the assignment. A near match could overwrite another's grades."""
    header = roster.table.header
    pattern = r"(?P<keep>(?P<title>.+))" if platform is MOODLE and asked else platform.grade
    columns = [
        Column(position, match["keep"], match["title"], _possible(roster, position, match))
        for position, cell in enumerate(header)
        if (match := re.fullmatch(pattern, cell, re.IGNORECASE))
    ]
    name = asked or ("Grade" if platform is MOODLE else key.name)
    found = [c for c in columns if name == header[c.position]]
    found = found or [c for c in columns if heading(name) in map(heading, (c.title, c.heading))]
    if len(found) == 1 and (found[0].possible or platform is not MOODLE):
        return found[0]
    if len(found) == 1:
        problem = f"{name!r} has no maximum beside it. Set the assignment to be graded in points."
    else:
        choices = [repr(header[c.position]) for c in found or columns] or list(map(repr, header))
        problem = (
            f"{'several columns are' if found else 'no column is'} called {name!r}. "
            f"Which is it? Give --column one of: {', '.join(choices)}; "
            f"or create the assignment in {platform.name}, and export again."
        )
    if asked:
        raise UserError(f"In the roster, {problem}")
    said.append(f"No grades to upload yet: in the roster, {problem}")
    return None


def _possible(roster: Roster, position: int, match: re.Match[str]) -> float | None:
    """The points that the platform marks a column out of."""
    if roster.platform is MOODLE:
        return number(next(iter(roster.people.values())).line.cell(position + 1))
    for line in roster.table.lines[:3]:
        if heading(line.cells[0]) == "pointspossible":
            return number(line.cell(position))
    return number(match.groupdict("").get("possible", ""))


def _grades(
    key: Key, rows: list[Row], roster: Roster, platform: Platform, column: Column, said: list[str]
) -> bytes:
    header = roster.table.header
    headings = [heading(cell) for cell in header]
    kept = [headings.index(text) for text in platform.identity if text in headings]
    kept = [*kept, column.position] if platform.identity else list(range(len(header)))
    if platform is BRIGHTSPACE:
        kept.append(headings.index("endoflineindicator"))
    worth = sum(key.columns.values())
    possible = column.possible or worth

    lines = [[column.heading if i == column.position else header[i] for i in kept]]
    for row in rows:
        grade = platform.excused
        if row.total is not None:
            points = round(row.total * possible / worth, 2)
            if points > possible and platform.name == MOODLE.name:
                said.append(f"{row.student} gets {possible:g}: Moodle takes no more than that.")
                points = possible
            grade = f"{points:g}"
        if not grade:
            said.append(f"Excuse {row.student} in {platform.name} yourself: {platform.excusing}.")
            continue
        line = roster.people[row.student].line
        cells = {i: _copied(line.cell(i), headings[i]) for i in kept} | {column.position: grade}
        if row.comment and platform is MOODLE and "feedbackcomments" in headings:
            cells[headings.index("feedbackcomments")] = f"<p>{html.escape(row.comment)}</p>"
        lines.append([cells[i] for i in kept])

    scaled = f", scaled from {worth} points to {possible:g}" if possible != worth else ""
    if not column.possible:
        scaled = f", out of {worth}: the export states no maximum, so set that one"
    said.append(
        f"{GRADES} fills {column.heading!r} for {len(lines) - 1} of {len(roster.people)} "
        f"students{scaled}."
    )
    return plain_csv(lines)


def _copied(cell: str, under: str) -> str:
    # Moodle writes "-" for no date, and would store a changed comment.
    return cell if cell == "-" or under == "feedbackcomments" else shielded(cell)


def _feedback(
    rows: list[Row], roster: Roster, platform: Platform, reports: Reports, said: list[str]
) -> dict[str, bytes]:
    """Feedback goes back through a file from the student's own account, and never another's."""
    returned, by_hand = {}, []
    for row in rows:
        if not platform.feedback or not row.counted or row.excused:
            continue
        paths = [
            file.sender.feedback
            for file in (row.counted, *row.files)
            if file.sender.feedback and roster.senders(file.sender) == [row.student]
        ]
        if platform is CANVAS:  # It returns a file under the name of the one handed in.
            paths = [path for path in paths if ".ipynb" in path[-11:].lower()]
        if not paths:
            by_hand.append(row)
        elif platform is CANVAS:
            returned[paths[0]] = reports.feedback_notebook(row)
        else:
            returned[paths[0]] = reports.feedback_html(row)
    if by_hand:
        said.append(
            f"{platform.name} has no notebook through which to return feedback to "
            f"{some_of(by_hand)}. Send them their pages from feedback/."
        )
    return returned


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so the same marks give the same zip.
            entry = zipfile.ZipInfo(name.encode(errors="replace").decode())
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()
