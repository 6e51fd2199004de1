"""One run of grading, from the files handed in to the files written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import click

from breadwater.errors import UserError
from breadwater.exercises.key import EARLIER_KEY_FILE, Key, find_key, read_key
from breadwater.folder import check_folder, write_file, write_folder
from breadwater.grade import format_1
from breadwater.grade.gradebook import Lateness, make_gradebook
from breadwater.grade.inbox import read_inbox
from breadwater.grade.last_run import changes_from_key, memory_of, read_last_run
from breadwater.grade.marks import PENALTY, marks_files, read_marks, read_points, unread_marks
from breadwater.grade.platforms import find_sender
from breadwater.grade.reports import Reports
from breadwater.grade.reports.sheets import grades_csv
from breadwater.grade.reports.summary import difficulties, needing_attention, tally
from breadwater.grade.roster import Roster, read_roster
from breadwater.grade.rows import LISTED_ON_SCREEN, Change, Row, some_of
from breadwater.grade.submission import Submission, outline_of
from breadwater.grade.upload import upload_files


@dataclass(frozen=True)
class Job:
    """The arguments and options of `breadwater grade`."""

    assignment: Path
    submissions: Sequence[Path]
    out: Path
    marks: Sequence[Path]
    roster: Path | None
    roster_column: str | None
    column: str | None
    late_penalty: str
    due: datetime | None
    solutions: bool

    @property
    def report(self) -> Path:
        return self.out.with_name(f"{self.out.stem}_report")


def grade(job: Job) -> None:
    out, report = job.out, job.report
    key_file = find_key(job.assignment)
    key = read_key(key_file)
    marks_paths = marks_files(job.marks, key_file)
    marks_folder = marks_paths[0].parent if marks_paths else job.marks[0]
    _check_places(job, marks_paths, marks_folder)
    last_run = read_last_run(out, report, key)
    try:
        lateness = Lateness(job.due, read_points(job.late_penalty, PENALTY, key))
    except ValueError as error:
        raise UserError(f"--late-penalty: {error}, or a percentage.") from error

    unread = unread_marks(marks_paths, key_file, key)
    notices = [f"{path} was not read, because --marks does not name it." for path in unread]
    marks = read_marks(marks_paths, key)
    outline = outline_of(key, format_1.handed_out_code(key_file) if key.format == 1 else ())
    submissions = read_inbox(job.submissions, key, outline, notices)
    roster = _roster(job, submissions, notices)
    rows, left_out = make_gradebook(
        key, submissions, marks, roster, lateness, last_run.given_for, notices
    )
    changes = last_run.changes(key, rows)
    if not last_run.rows and (earlier := key_file.with_name(EARLIER_KEY_FILE)).is_file():
        changes = changes_from_key(read_key(earlier), rows)

    reports = Reports(key, rows, notices, changes, job.solutions, str(marks_folder), left_out)
    uploads = upload_files(key, rows, roster, job.column, reports, notices)
    files = reports.files() | uploads
    outputs = {f"{report.name}/{name}": content for name, content in files.items()}
    outputs |= {memory_of(out).name: last_run.memory(key), out.name: grades_csv(key, rows)}
    write_folder(out.parent, outputs, report.name)
    for path in (path for path in marks_paths if not path.exists()):
        try:
            write_file(path, files["to_mark.csv"])
        except OSError as error:
            notices.append(f"Could not start {path}: {error.strerror}.")

    for line in [*_outcome(key, rows), *_changed(changes), *notices]:
        # Students chose some of this text, and a terminal acts on control characters.
        click.echo("".join(letter if letter.isprintable() else "?" for letter in line))
    if waiting := sum(len(row.to_mark) for row in rows):
        click.echo(f"Written answers to mark: {waiting}. Mark them in {report / 'written.html'},")
        if job.marks and not job.marks[0].is_dir():
            click.echo("  and run this command again, adding --marks and the file that it saves.")
        else:
            click.echo(f"  move the file that it saves to {marks_folder}, and run this again.")
    click.echo(f"Wrote {out}. See {report / 'summary.html'} and {report / 'feedback'}.")
    if uploads and roster.platform:
        paths = " and ".join(str(report / name) for name in uploads)
        click.echo(f"For {roster.platform.name}: {paths}")


def _check_places(job: Job, marks_paths: list[Path], marks_folder: Path) -> None:
    out, report = job.out.resolve(), job.report.resolve()
    if out.suffix.lower() != ".csv":
        raise UserError(f"The gradebook is CSV, so --out must end in .csv, unlike {job.out}.")
    if any(out.is_relative_to(path.resolve()) for path in job.submissions):
        raise UserError(f"{job.out} would be among the submissions. Choose an --out elsewhere.")
    for path in marks_paths:
        if path.resolve() == out or report in path.resolve().parents:
            raise UserError(f"{path} is rewritten by every run. Keep your marks somewhere else.")
    try:
        check_folder(job.out.parent, {job.out.name: None}, job.report.name)
    except UserError as error:
        raise UserError(
            f"{error.message}\nIf you typed marks into it, copy them to a marks file in "
            f"{marks_folder}: grading reads them from nowhere else."
        ) from error


def _roster(job: Job, submissions: list[Submission], notices: list[str]) -> Roster:
    if job.roster is None:
        return Roster()
    typed = {submission.student for submission in submissions} - {""}
    senders = [submission.sender for submission in submissions]
    roster = read_roster(job.roster, job.roster_column, typed, senders, notices)
    if roster.platform:
        # Students name their own files, and such a name may look like another platform's.
        for submission in submissions:
            submission.sender = find_sender(submission.path, [roster.platform])
    return roster


def _outcome(key: Key, rows: list[Row]) -> Iterator[str]:
    yield f"{key.assignment}: {tally(rows)}"
    attention = needing_attention(rows)
    for row in attention[:LISTED_ON_SCREEN]:
        yield f"  {row.status}: {row.file or row.student}"
    if len(attention) > LISTED_ON_SCREEN:
        yield f"  and {len(attention) - LISTED_ON_SCREEN} more in the summary"
    if late := [row for row in rows if row.late]:
        yield f"Late: {some_of(late)}"
    if hardest := [item for item in difficulties(key, rows)[:3] if item.share < 1]:
        yield "Hardest: " + ", ".join(f"{item.column} ({item.share:.0%})" for item in hardest)


def _changed(changes: list[Change]) -> Iterator[str]:
    if changes:
        yield f"Marks that changed: {len(changes)}"
    for student, column, before, after in changes:
        now = "none" if after is None else f"{after:g}"
        yield f"  {student}, {column}: {before:g} to {now}"
