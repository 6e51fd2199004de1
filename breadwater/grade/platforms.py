"""What differs between learning platforms: how each names a file, and lays out its gradebook."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from breadwater.grade.tables import Line, Table, heading


class Platform(NamedTuple):
    name: str
    file: str  # a pattern for the path of a file that was handed in
    account: str  # the heading of the column that such a path refers to; empty if it gives a name
    grade: str  # a pattern for the heading of an assignment's column
    identity: tuple[str, ...]  # the headings that an import keeps; none if it keeps every column
    excused: str = ""  # the grade that excuses a student
    excusing: str = ""  # or else, where to do that by hand
    feedback: str = ""  # the path under which it returns a file, from the parts of `file`


_NAMES = ("student", "lastname", "surname", "firstname")
CANVAS = Platform(
    "Canvas",
    r"/(?P<whole>(?:(?:[^/]*?_)??(?P<late>LATE|late)_|[^/]*?_)??"
    r"(?:anon_[^/_]+|(?P<account>\d+))_(?:\d+_[^/]+|link\.html|text\.html))$",
    account="id",
    grade=r"(?P<keep>(?P<title>.+) \(\d+\))",
    identity=(*_NAMES, "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"),
    excused="EX",
    feedback="{whole}",
)
MOODLE = Platform(
    "Moodle",
    r"/(?P<whole>(?P<name>[^/]*?)_(?P<account>\d+)_assignsubmission_[a-z]+_?)",
    account="identifier",
    grade=r"(?P<keep>(?P<title>Grade))",
    identity=(),
    excusing="in Grades, choose Single view, and tick Exclude",
    feedback="{whole}/feedback.html",
)
MOODLE_GRADEBOOK = MOODLE._replace(
    account="",
    grade=r"(?P<keep>Assignment: (?P<title>.+) \(Real\))",
    identity=("firstname", "lastname", "surname", "idnumber", "username", "emailaddress"),
)
BRIGHTSPACE = Platform(
    "Brightspace",
    r"/(?P<account>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>[^/-]*\d{4} [\d:_]+(?: [AP]M)?)",
    account="",
    grade=r"(?P<keep>(?P<title>.+) Points Grade)(?: <.*?MaxPoints:(?P<possible>[\d.,]+).*>)?",
    identity=("orgdefinedid", "username", *_NAMES, "email"),
    excusing="in Grades, choose Enter Grades on the item, and then Exempt",
)
BLACKBOARD = Platform(
    "Blackboard",
    r"/(?P<account>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})",
    account="username",
    grade=r"(?P<keep>(?P<title>.+) \[Total Pts: (?P<possible>[\d.,]+)(?: Score)?\](?: ?\|\d+)?)",
    identity=(*_NAMES, "username", "studentid"),
    excusing="in the Grade Center, choose Exempt Grade in the cell's menu",
)
_TIMES = ("%Y-%m-%d-%H-%M-%S", "%b %d %Y %I:%M %p", "%d %B %Y %I:%M %p", "%d %B %Y %H:%M")


class Sender(NamedTuple):
    """What a platform's name for a file says about who handed it in, and when."""

    platform: str = ""
    account: str = ""
    name: str = ""
    late: bool = False
    time: datetime | None = None
    feedback: str = ""


def find_sender(
    path: str, platforms: Sequence[Platform] = (MOODLE, BRIGHTSPACE, BLACKBOARD, CANVAS)
) -> Sender:
    for platform in platforms:
        if match := re.search(platform.file, path):
            parts = match.groupdict("")
            return Sender(
                platform.name,
                parts["account"],
                parts.get("name", ""),
                bool(parts.get("late")),
                _time(parts.get("time", "")),
                platform.feedback.format(**parts),
            )
    return Sender()


def _time(text: str) -> datetime | None:
    # Brightspace drops the colon, which a file name cannot hold: "Jan 9, 2027 105 PM".
    text = re.sub(r"(\d{4} \d\d?)_?(\d\d)\b", r"\1:\2", text.replace(",", ""))
    for form in _TIMES if text else ():
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def find_platform(table: Table, senders: Sequence[Sender]) -> Platform | None:
    """The platform that exported this table, if one did."""
    headings = set(map(heading, table.header))

    def has_grades(platform: Platform) -> bool:
        return any(re.fullmatch(platform.grade, cell) for cell in table.header)

    if "id" in headings and (
        headings & {"sisuserid", "sisloginid"} or ("section" in headings and has_grades(CANVAS))
    ):
        return CANVAS
    if "endoflineindicator" in headings:
        return BRIGHTSPACE
    if "username" in headings and ("availability" in headings or has_grades(BLACKBOARD)):
        return BLACKBOARD
    if "lastdownloadedfromthiscourse" in headings:
        return MOODLE_GRADEBOOK
    # Moodle translates its headings, but a worksheet always starts with the participant's number.
    numbers = {participant(line.cells[0]) for line in table.lines if len(line.cells) > 6}
    from_moodle = {sender.account for sender in senders if sender.platform == MOODLE.name}
    if {"identifier", "grade"} <= headings or numbers & from_moodle:
        return MOODLE
    return None


def moodle_lateness(headings: list[str], line: Line) -> str | None:
    """How late a worksheet says that a file was: empty if on time, and None if it does not say.

    In any language, a status is remarks joined by dashes. One with a length of time says that the
    work was late, or was overdue when the worksheet was downloaded. One with a date extends it.
    """
    cells = dict(zip(headings, line.cells, strict=False))
    status = next(filter(None, map(cells.get, ("status", "statut", "estado", "stato"))), "")
    for remark in status.split(" - "):
        if re.search(r"\d", remark) and not re.search(r"\d{4}|\d:\d", remark):
            return remark
    return None if not status or status.startswith("No submission") else ""


def participant(identifier: str) -> str:
    """The number in Moodle's "Participant 123", in any language."""
    match = re.fullmatch(r"\D{3,}(\d+)", identifier)
    return match[1] if match else ""
