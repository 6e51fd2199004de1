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
def assign() -> None:
    """Write OUT/student/ to hand out and OUT/instructor/ to keep."""


@click.command()
def grade() -> None:
    """Grade a folder or zip of submitted notebooks, without running them."""
