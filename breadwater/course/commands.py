"""The instructor's commands. Each imports its machinery when run, so that --help is quick."""

from collections.abc import Callable
from pathlib import Path

import click

from breadwater.errors import UserError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _chooses_exercises(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--from", "notebooks", type=FILE, multiple=True, metavar="NOTEBOOK",
        help="A solution notebook, such as one of your own. Default: the book's two.",
    )(command)  # fmt: skip
    return click.option(
        "--only", multiple=True, metavar="NAMES",
        callback=lambda _context, _option, values: ",".join(values).replace(",", " ").split(),
        help="Exercise names, separated by commas. Default: all.",
    )(command)  # fmt: skip


@click.command()
@_chooses_exercises
def check(notebooks: tuple[Path, ...], only: list[str]) -> None:
    """Try exercises on every variant, and report how well their checks work."""
    from breadwater.course import audit, pool, source

    failed = []
    for name, shared, exercises in source.select(notebooks, only):
        pools = pool.draw_pools(shared, exercises, name, confirm=True)
        for exercise in exercises:
            click.echo(f"{exercise.slug} ({exercise.level}): {exercise.title}")
            drawn = pools.get(exercise.slug)
            for line in audit.describe(drawn) if drawn else ["written only"]:
                click.echo(f"  {line}")
            for fault in audit.faults(exercise, drawn):
                click.echo(f"  FIX: {fault}")
                failed.append(exercise.slug)
    if failed:
        raise UserError(f"Fix these exercises: {', '.join(dict.fromkeys(failed))}.")


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@_chooses_exercises
@click.option("--name", help="The assignment's title and file name. Default: OUT's name.")
@click.option(
    "--hints", type=click.IntRange(0, 2), default=1, show_default=True,
    help="How many of each exercise's two hints to hand out.",
)  # fmt: skip
@click.option("--nbgrader", is_flag=True, help="Also write the assignment as nbgrader source.")
def assign(
    out: Path,
    notebooks: tuple[Path, ...],
    only: list[str],
    name: str | None,
    hints: int,
    nbgrader: bool,
) -> None:
    """Write OUT/student/ to hand out and OUT/instructor/ to keep.

    The class shares one notebook, in which each student's ID selects their own numbers.
    An exercise's name is under its title in the book.

    \b
    Examples:
      breadwater assign week1 --only germination,two_labs
      breadwater assign quiz1 --from my_exercises.ipynb --hints 0
    """
    from breadwater.course import assignment

    key = assignment.assign(out, notebooks, only, name, hints, nbgrader)
    points = sum(key.columns.values())
    click.echo(f"{key.assignment}: exercises {len(key.questions)}, points {points}")
    click.echo(f"Hand out the notebook in {out / 'student'}.")
    click.echo(f"Keep {out / 'instructor'} private and safe: grading needs its key.")


@click.command()
@click.argument("assignment", type=click.Path(exists=True, path_type=Path))
@click.argument(
    "submissions", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="grades.csv",
    show_default=True, help="The gradebook. Feedback and reports go in a folder beside it.",
)  # fmt: skip
@click.option(
    "--marks", type=click.Path(dir_okay=False, path_type=Path),
    help="Your marks and corrections: started if absent, and never overwritten. "
    "Default: ASSIGNMENT/instructor/marks.csv.",
)  # fmt: skip
@click.option("--roster", type=FILE, help="A class list as CSV, to show who is missing or unknown.")
@click.option("--roster-column", metavar="HEADING", help="The roster's column of IDs, if in doubt.")
def grade(
    assignment: Path,
    submissions: tuple[Path, ...],
    out: Path,
    marks: Path | None,
    roster: Path | None,
    roster_column: str | None,
) -> None:
    """Grade folders or zips of notebooks, without running them.

    ASSIGNMENT is the folder that `breadwater assign` wrote. Run this again whenever you have
    entered marks or late work has come in, naming all the submissions each time. The limits are
    20 MB a notebook, and 20,000 files or 10 GB in all.

    \b
    Examples:
      breadwater grade week2 submissions.zip --out grades.csv --roster class.csv
      breadwater grade week2 submissions.zip late/ --out grades.csv
    """
    from breadwater.course import grading

    grading.grade(assignment, submissions, out, marks, roster, roster_column)
