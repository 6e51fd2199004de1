"""The `breadwater` command. Each subcommand imports what it needs, so that help is instant."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from breadwater.errors import UserError, require_our_helpers

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
out_argument = click.argument("out", type=click.Path(file_okay=False, path_type=Path))
repository_option = click.option(
    "--repository",
    metavar="OWNER/NAME",
    help="The GitHub repository that publishes the site, for links to it and to Colab, or 'none'. "
    "By default it comes from GitHub's environment, or else from the git remote.",
)
solutions_option = click.option(
    "--solutions/--no-solutions",
    default=True,
    show_default=True,
    help="Include the worked solutions to the exercises.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bread-and-water")
def main() -> None:
    """Publish and teach Bread and Water, a short course on Bayesian inference.

    Inside a checkout the commands use that checkout, with your edits. Anywhere else they use the
    installed book. They never overwrite or delete a file that they did not make.
    """
    # Redirected output on Windows has an old encoding, which lacks most letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    require_our_helpers()


@main.command()
@out_argument
@repository_option
@solutions_option
@click.option("--pdf", is_flag=True, help="Also write the book as one PDF. Needs Chromium.")
def build(out: Path, repository: str | None, solutions: bool, pdf: bool) -> None:
    """Run the notebooks and write the site to OUT.

    The first build takes a few minutes. Later ones run a notebook again only if its code,
    `helpers` or an installed package has changed.
    """
    from breadwater.book import find_book
    from breadwater.site.build import build_site
    from breadwater.site.pdf import PDF_NAME
    from breadwater.standalone.repository import find_repository

    book = find_book()
    click.echo(f"Building the book in {book.root}", err=True)
    build_site(book, out, find_repository(book, repository), solutions=solutions, pdf=pdf)
    if pdf:
        click.echo(f"The PDF is {out / PDF_NAME}")
    click.echo(f"The site is ready. Open it in a browser:\n  {out.resolve().as_uri()}/index.html")


@main.command()
@out_argument
@repository_option
@solutions_option
def notebooks(out: Path, repository: str | None, solutions: bool) -> None:
    """Write stand-alone notebooks to OUT, for Colab or any Jupyter.

    Each is one file that carries `helpers` and the data, and installs and downloads nothing.
    """
    from breadwater.book import find_book
    from breadwater.folder import check_folder, write_folder
    from breadwater.standalone.downloads import all_downloads
    from breadwater.standalone.repository import find_repository

    book = find_book()
    check_folder(out, dict.fromkeys(path.name for path in book.notebooks), "notebooks")
    downloads = all_downloads(book, find_repository(book, repository), solutions)
    write_folder(out, downloads, "notebooks")
    for name in downloads:
        click.echo(f"Wrote {out / name}")
    click.echo("To open one in Colab, choose File > Upload notebook.")


@main.command()
@click.argument("names", nargs=-1)
def refresh(names: tuple[str, ...]) -> None:
    """In a checkout: run the notebooks NAMES, or all, and save their outputs.

    A name is a file in chapters/, such as "globe".
    """
    from breadwater.book.refresh import refresh_outputs

    refresh_outputs(names)


@main.command()
def figures() -> None:
    """In a checkout: write the chapters' figures to figures/, for print."""
    from breadwater.book.figures import export_figures

    export_figures()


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


@main.command()
@_chooses_exercises
def check(notebooks: tuple[Path, ...], only: list[str]) -> None:
    """Try exercises on every variant, and report how well their checks work."""
    from breadwater.exercises import audit, pool, source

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


@main.command()
@out_argument
@_chooses_exercises
@click.option("--name", help="The assignment's title and file name. Default: OUT's name.")
@click.option(
    "--hints", type=click.IntRange(0, 2),
    help="How many of each exercise's two hints to hand out. Default: 1, or as before.",
)  # fmt: skip
@click.option("--nbgrader", is_flag=True, help="Also write the assignment as nbgrader source.")
def assign(
    out: Path,
    notebooks: tuple[Path, ...],
    only: list[str],
    name: str | None,
    hints: int | None,
    nbgrader: bool,
) -> None:
    """Write OUT/student/ to hand out and OUT/instructor/ to keep.

    The class shares one notebook, in which each student's ID selects their own numbers.
    An exercise's name is under its title in the book.

    To correct a key, edit the solution notebook and assign to the same OUT again. Every student
    keeps their numbers, and your marks are left alone.

    \b
    Examples:
      breadwater assign week1 --only germination,two_labs
      breadwater assign quiz1 --from my_exercises.ipynb --hints 0
    """
    from breadwater.assign import assignment

    is_correction = (out / assignment.KEY_PATH).exists()
    key = assignment.assign(out, notebooks, only, name, hints, nbgrader)
    points = sum(key.columns.values())
    click.echo(f"{key.assignment}: exercises {len(key.questions)}, points {points}")
    if is_correction:
        click.echo("Grade again to apply it. Students who have the notebook need no new one.")
    else:
        click.echo(f"Hand out the notebook in {out / 'student'}.")
    click.echo(f"Keep {out / 'instructor'} private and safe: grading needs its key.")


@main.command()
@click.argument("assignment", type=click.Path(exists=True, path_type=Path))
@click.argument(
    "submissions", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="grades.csv",
    show_default=True, help="The gradebook. Feedback and reports go in a folder beside it.",
)  # fmt: skip
@click.option(
    "--marks", type=click.Path(path_type=Path), multiple=True,
    help="A marks file, or a folder of them. Repeat it for several. "
    "Default: marks.csv and every marks-*.csv in ASSIGNMENT/instructor/.",
)  # fmt: skip
@click.option(
    "--roster", type=FILE,
    help="A class list as CSV. With the gradebook or worksheet that Canvas, Moodle, Brightspace "
    "or Blackboard exports, the report also gets upload/.",
)  # fmt: skip
@click.option("--roster-column", metavar="HEADING", help="The roster's column of IDs, if in doubt.")
@click.option(
    "--column", metavar="TITLE",
    help="The platform's column to fill in. Default: the one named like the assignment.",
)  # fmt: skip
@click.option(
    "--late-penalty", default="0", metavar="POINTS",
    help="Taken from each late file: points, or a share of those possible, such as 10%.",
)  # fmt: skip
@click.option(
    "--due", type=click.DateTime(["%Y-%m-%d %H:%M"]), metavar="'YYYY-MM-DD HH:MM'",
    help="The deadline, for Brightspace and Blackboard, whose files do not say if they are late.",
)  # fmt: skip
@click.option("--solutions", is_flag=True, help="Put the worked solutions in the feedback.")
def grade(**options: Any) -> None:
    """Grade folders or zips of notebooks, without running them.

    ASSIGNMENT is the folder that `breadwater assign` wrote. Run this again whenever marks or late
    work have come in, with the same options and all the submissions each time. The limits are
    20 MB a notebook, and 20,000 files or 10 GB in all.

    \b
    Examples:
      breadwater grade week2 submissions.zip --roster export.csv --out week2/grades.csv
      breadwater grade week2 submissions.zip emailed/ --solutions
    """
    from breadwater.grade import grading

    grading.grade(grading.Job(**options))
