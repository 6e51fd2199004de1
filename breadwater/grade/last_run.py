"""What the last run to the same --out left, and how this one differs from it."""

import json
from pathlib import Path
from typing import NamedTuple

from breadwater.errors import UserError
from breadwater.exercises.key import Key
from breadwater.exercises.scoring import auto_points, check_answers
from breadwater.grade.rows import Change, Row
from breadwater.grade.submission import Status
from breadwater.grade.tables import number, read_table


def memory_of(out: Path) -> Path:
    """Beside the gradebook, since a report folder gets sent away or deleted."""
    return out.with_name(f".breadwater-{out.stem}-last-run.json")


class LastRun(NamedTuple):
    rows: dict[str, dict[str, str]]  # the gradebook's, by student
    given_for: dict[str, str]  # the version of the work that each line without one was applied to

    def memory(self, key: Key) -> bytes:
        return json.dumps({"assignment": key.assignment, "given_for": self.given_for}).encode()

    def changes(self, key: Key, rows: list[Row]) -> list[Change]:
        """Each mark that had been given, and is now another or none."""
        found = []
        for row in rows:
            earlier = self.rows.get(row.student, {})
            changed = [
                Change(row.student, column, before, row.points.get(column))
                for column in key.columns
                if _differs(before := number(earlier.get(column, "")), row.points.get(column))
            ]
            total = number(earlier.get("total", ""))
            if (
                not changed
                and earlier.get("status") == Status.GRADED
                and _differs(total, row.total)
            ):
                changed = [Change(row.student, "total", total, row.total)]
            found += changed
        return found


def changes_from_key(earlier: Key, rows: list[Row]) -> list[Change]:
    """What correcting a key has changed, for when there is no earlier gradebook to compare."""
    found = []
    for row in rows:
        for question in earlier.questions:
            column = question.auto_column
            if row.counted and column in row.parts.keys() & row.points.keys() - row.marks.keys():
                before = auto_points(
                    question, check_answers(earlier, question, row.counted.records)
                )
                if _differs(before, row.points[column]):
                    found.append(Change(row.student, column, before, row.points[column]))
    return found


def _differs(before: float | None, after: float | None) -> bool:
    return before is not None and (after is None or round(after, 2) != before)


def read_last_run(out: Path, report: Path, key: Key) -> LastRun:
    """Raises UserError if that run graded another assignment."""
    given_for: dict[str, str] = {}
    if memory_of(out).is_file():
        memory = json.loads(memory_of(out).read_bytes())
        same = memory["assignment"] == key.assignment
        given_for = memory["given_for"] if same else {}
    else:
        summary = report / "summary.html"
        same = not summary.is_file() or key.assignment.encode() in summary.read_bytes()
    if not same and (out.exists() or report.exists()):
        raise UserError(
            f"{out} and {report} hold the grades of another assignment than {key.assignment}. "
            "Nothing was written. Choose another --out."
        )
    rows = {}
    if out.is_file():
        table = read_table(out, {"student", "total"}.__contains__)
        cells = (dict(zip(table.header, line.cells, strict=False)) for line in table.lines)
        rows = {row["student"]: row for row in cells if row.get("student")}
    return LastRun(rows, given_for)
