"""Apply the marks that people gave. Each belongs to the work that it was given for."""

from collections import defaultdict

from breadwater.grade.marks import Mark
from breadwater.grade.rows import Row
from breadwater.grade.submission import Status


def apply_marks(row: Row, given_for: dict[str, str], notices: list[str]) -> None:
    columns = defaultdict(list)
    for mark in row.lines:
        if mark.column and not mark.replaced and (mark.points is not None or mark.comment):
            columns[mark.column].append(mark)
    for column, marks in columns.items():
        version = row.version(column)
        clear = [m for m in marks if row.is_for(m) or _needs_no_version(m, row, given_for)]
        scored = [mark for mark in clear if mark.points is not None]
        others = [mark for mark in marks if mark not in clear and mark.points is not None]
        unclear = [mark for mark in others if not mark.version]

        if len({mark.points for mark in scored}) > 1:
            said = " and ".join(f"{mark.points:g} ({mark.place})" for mark in scored)
            row.disputed[column] = scored
            row.points.pop(column, None)
            row.notes.append(f"The marks disagree on {column}: {said}.")
            notices.append(f"The marks disagree on {column} for {row.student}: {said}.")
        elif unclear and not scored:
            row.points.pop(column, None)
            if row.counted:
                row.status = Status.UNCLEAR_MARK
            row.notes.append(
                f"{unclear[0].place}, does not say which work it is for. Mark {column} again; "
                f"or delete the line, or give it the version {version} if it still holds."
            )
        else:
            row.notes += [
                f"{mark.place}, is for other work in {column}, and was not applied."
                for mark in (unclear if scored else others)
            ]
            if clear:
                _apply(row, [*scored, *clear])


def _needs_no_version(mark: Mark, row: Row, given_for: dict[str, str]) -> bool:
    """Whether there has only ever been one piece of work that the line could be for."""
    version = row.version(mark.column)
    if not version:
        return True
    attempts = {file.version for file in row.files if not file.is_other_file}
    return (
        not mark.version and len(attempts) < 2 and given_for.setdefault(mark.id, version) == version
    )


def _apply(row: Row, marks: list[Mark]) -> None:
    """Apply lines that agree, of which the first has the points if any has."""
    comment = " ".join(dict.fromkeys(mark.comment for mark in marks if mark.comment))
    mark = row.marks[marks[0].column] = marks[0]._replace(comment=comment)
    if mark.points is not None:
        if mark.points < (automatic := row.points.get(mark.column, 0)):
            row.notes.append(f"{mark.place}, lowers {mark.column} from {automatic:g}.")
        row.points[mark.column] = mark.points
