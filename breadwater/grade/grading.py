"""One run of grading, from the files handed in to the files written."""

from collections.abc import Sequence
from pathlib import Path

import click

from breadwater.errors import UserError
from breadwater.exercises.key import Key, find_key, read_key
from breadwater.folder import check_folder, write_folder
from breadwater.grade import reports
from breadwater.grade.gradebook import Row, make_gradebook
from breadwater.grade.inbox import read_inbox
from breadwater.grade.marks import read_marks
from breadwater.grade.roster import read_roster

LISTED_ON_SCREEN = 10


def grade(
    assignment: Path,
    submissions: Sequence[Path],
    out: Path,
    marks_file: Path | None,
    roster_file: Path | None,
    roster_column: str | None,
) -> None:
    if out.suffix.lower() != ".csv":
        raise UserError(f"The gradebook is a CSV file, so --out must end in .csv, unlike {out}.")
    key_file = find_key(assignment)
    key = read_key(key_file)
    marks_file = marks_file or key_file.with_name("marks.csv")
    report = out.with_name(f"{out.stem}_report")
    if any(out.resolve().is_relative_to(path.resolve()) for path in submissions):
        raise UserError(f"{out} would be among the submissions. Choose an --out somewhere else.")
    if marks_file.resolve() == out.resolve() or report.resolve() in marks_file.resolve().parents:
        raise UserError(f"{marks_file} is rewritten by every run. Keep your marks somewhere else.")

    marks = read_marks(marks_file, key)
    handed_in, skipped = read_inbox(submissions, key)
    typed = {submission.student for submission in handed_in} - {""}
    roster = read_roster(roster_file, roster_column, typed) if roster_file else {}
    rows, notices = make_gradebook(key, handed_in, marks, roster)
    if skipped:
        notices.append(f"Passed over {len(skipped)} other files, such as {skipped[0]}.")

    files = reports.report_files(key, rows, notices, str(marks_file))
    outputs = {f"{report.name}/{name}": content for name, content in files.items()}
    outputs[out.name] = reports.grades_csv(key, rows)
    try:
        check_folder(out.parent, outputs, report.name)
    except UserError as error:
        raise UserError(
            f"{error.message}\nIf you typed marks into it, copy them to {marks_file}, "
            "the only file that grading reads them from."
        ) from error
    write_folder(out.parent, outputs, report.name)
    if not marks_file.exists():
        try:
            with marks_file.open("xb") as new:
                new.write(files["to_mark.csv"])
        except OSError as error:
            notices.append(f"Could not start {marks_file}: {error.strerror}.")

    for line in [*_outcome(key, rows), *notices]:
        # Students chose some of this text, and a terminal acts on control characters.
        click.echo("".join(letter if letter.isprintable() else "?" for letter in line))
    if waiting := sum(len(row.to_mark) for row in rows):
        click.echo(f"Written answers to mark: {waiting}. Read {report / 'written.html'},")
        click.echo(f"  enter the points in {marks_file}, and run this command again.")
    click.echo(f"Wrote {out}. See {report / 'summary.html'} and {report / 'feedback'}.")


def _outcome(key: Key, rows: list[Row]) -> list[str]:
    lines = [f"{key.assignment}: {reports.tally(rows)}"]
    attention = reports.needing_attention(rows)
    lines += [f"  {row.status}: {row.file or row.student}" for row in attention[:LISTED_ON_SCREEN]]
    if len(attention) > LISTED_ON_SCREEN:
        lines.append(f"  and {len(attention) - LISTED_ON_SCREEN} more in the summary")
    if hardest := [item for item in reports.difficulties(key, rows)[:3] if item.share < 1]:
        lines.append("Hardest: " + ", ".join(f"{d.column} ({d.share:.0%})" for d in hardest))
    return lines
