"""Read a class list."""

import re
from pathlib import Path

from breadwater.errors import UserError
from breadwater.grade.identities import id_spellings
from breadwater.grade.tables import ROUNDED, Table, heading, read_table
from helpers.backstage.workbook import clean_id

ID_HEADINGS = {
    "id", "ids", "idnumber", "studentid", "studentids", "studentnumber", "studentno", "userid",
    "username", "login", "netid", "sisid", "sisuserid", "sisloginid", "orgdefinedid",
    "email", "emailaddress", "student",
}  # fmt: skip
NAME_HEADINGS = {"name", "fullname", "studentname", "student", "firstname", "lastname", "surname"}


def read_roster(path: Path, column: str | None, submitted: set[str]) -> dict[str, str]:
    """Each student's ID, with their name if the file has names."""
    wanted = {heading(column)} if column else ID_HEADINGS
    table = read_table(path, lambda cell: heading(cell) in wanted)
    if table.header:
        position = _id_column(path, table, wanted, submitted)
    elif column is None and _is_bare_list(table, submitted):
        position = 0
    else:
        looked_for = repr(column) if column else "like 'ID', 'Student ID' or 'Username'"
        raise UserError(
            f"{path} has no column headed {looked_for}. "
            "Name the column of IDs with --roster-column, or add a header."
        )
    names = [i for i, cell in enumerate(table.header) if heading(cell) in NAME_HEADINGS]
    roster = {}
    for line, cells in table.rows:
        if _is_filler(cells, table.header):
            continue
        student = _id(cells, position)
        if not student:
            raise UserError(f"{path}, line {line}, has no ID. Fill it in or delete the line.")
        if ROUNDED.fullmatch(student):
            raise UserError(
                f"{path}, line {line}: a spreadsheet has rounded the ID to {cells[position]}. "
                "Export the roster again, and do not resave it."
            )
        roster[student] = " ".join(cells[i] for i in names if i != position and i < len(cells))
    if not roster:
        raise UserError(f"{path} lists no students.")
    return roster


def _id(cells: list[str], position: int) -> str:
    # Brightspace puts # before each ID.
    return clean_id(cells[position]).removeprefix("#") if position < len(cells) else ""


def _is_filler(cells: list[str], header: list[str]) -> bool:
    """A repeated header, or one of the rows that Canvas adds to its gradebook."""
    canvas_rows = {"pointspossible", "manualposting", "studenttest", "teststudent"}
    return cells == header or bool(canvas_rows.intersection(map(heading, cells)))


def _is_bare_list(table: Table, submitted: set[str]) -> bool:
    if not table.rows or any(any(cells[1:]) for _, cells in table.rows):
        return False
    first = table.rows[0][1][0]
    return clean_id(first) in submitted or bool(re.fullmatch(r"[a-zA-Z#]{0,3}\d+", first))


def _id_column(path: Path, table: Table, wanted: set[str], submitted: set[str]) -> int:
    """Of the columns that may hold IDs, the one that holds most of those that students typed."""
    columns = {
        position: [_id(cells, position) for _, cells in table.rows]
        for position, cell in enumerate(table.header)
        if heading(cell) in wanted
    }
    spellings = set(id_spellings(submitted))
    matches = {position: len(spellings.intersection(ids)) for position, ids in columns.items()}
    best = [position for position in columns if matches[position] == max(matches.values())]
    if any(columns[position] != columns[best[0]] for position in best):
        choices = " or ".join(repr(table.header[position]) for position in best)
        raise UserError(f"The IDs in {path} could be {choices}. Choose with --roster-column.")
    return best[0]
