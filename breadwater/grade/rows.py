"""What grading finds out about each student, from which every report and upload is made."""

from dataclasses import dataclass, field
from typing import NamedTuple

from breadwater.exercises.scoring import Part
from breadwater.grade.marks import FOR_THE_WHOLE, OVERALL, Mark
from breadwater.grade.submission import Status, Submission, version_of
from helpers.backstage.handed_in import Written

LISTED_ON_SCREEN = 10


@dataclass
class Row:
    """Points, parts, written answers, marks and disputes are keyed by gradebook column."""

    student: str  # empty for a file that is nobody's yet
    file: str
    status: Status
    notes: list[str]  # for the instructor alone, since they may name a classmate
    name: str = ""
    files: list[Submission] = field(default_factory=list)  # with those that were passed over
    counted: Submission | None = None
    points: dict[str, float] = field(default_factory=dict)  # absent when not known
    parts: dict[str, list[Part]] = field(default_factory=dict)
    written: dict[str, Written] = field(default_factory=dict)
    lines: list[Mark] = field(default_factory=list)  # with those replaced or lapsed
    marks: dict[str, Mark] = field(default_factory=dict)  # the lines in force
    disputed: dict[str, list[Mark]] = field(default_factory=dict)
    late: str = ""
    penalty: float = 0
    bonus: float = 0
    excused: bool = False
    overall: float | None = None  # set by hand, in place of the sum of the points

    def version(self, column: str) -> str:
        """What a line of the marks file carries, to say which work it was given for."""
        if self.counted and column in self.counted.versions:
            return self.counted.versions[column]
        if column in FOR_THE_WHOLE and column != OVERALL:
            return ""  # These are given to the student, whatever the work.
        if self.counted:
            return self.counted.version
        return version_of(file.version for file in self.files)

    def is_for(self, mark: Mark) -> bool:
        """Whether a line carries the version of this row's work."""
        earlier = self.counted.format_1_versions.get(mark.column) if self.counted else None
        return bool(mark.version) and mark.version in (self.version(mark.column), earlier)

    @property
    def comment(self) -> str:
        return self.marks[OVERALL].comment if OVERALL in self.marks else ""

    @property
    def total(self) -> float | None:
        if self.excused or (self.overall is None and not self.points):
            return None
        earned = sum(self.points.values()) if self.overall is None else self.overall
        return round(max(0, earned - self.penalty) + self.bonus, 2)

    @property
    def finished(self) -> bool:
        return self.status in (Status.GRADED, Status.EXCUSED)

    @property
    def to_mark(self) -> list[str]:
        if self.excused or self.overall is not None:
            return []
        return [column for column in self.written if column not in self.points]


def some_of(rows: list[Row]) -> str:
    """The first few of these students, for a message."""
    listed = ", ".join(row.student or row.file for row in rows[:LISTED_ON_SCREEN])
    others = len(rows) - LISTED_ON_SCREEN
    return f"{listed} and {others} more" if others > 0 else listed


class Change(NamedTuple):
    """A mark that differs from the last run's."""

    student: str
    column: str
    before: float | None
    after: float | None
