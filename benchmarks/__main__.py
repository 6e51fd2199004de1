"""Print the benchmarks as Markdown tables."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from benchmarks import building, grading, lessons, reader, sampling
from benchmarks.measure import Row

ON_EACH_STACK: dict[str, Callable[[str, int], Iterable[Row]]] = {
    "lessons": lessons.rows,
    "sampling": sampling.rows,
    "exact": lambda python, _rounds: reader.exact(python),
}
ON_THIS_STACK: dict[str, Callable[[], Iterable[Row]]] = {
    "data": lambda: reader.data(sys.executable),
    "build": building.rows,
    "grading": grading.rows,
}


def print_table(title: str, python: str, rows: Iterable[Row]) -> None:
    click.echo(f"\n### {title.capitalize()}, {reader.job(python, 'stack')['name']}\n")
    click.echo("| what | size | time | peak MB | comparison |\n|---|---|--:|--:|---|")
    for what, size, seconds, peak_mb, comparison in rows:
        time = f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
        click.echo(f"| {what} | {size} | {time} | {peak_mb:,.0f} | {comparison} |")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*ON_EACH_STACK, *ON_THIS_STACK]))
@click.option(
    "--also",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="The Python of another stack, on which to time what a reader waits for.",
)
@click.option("--rounds", default=3, show_default=True, help="Runs of which to take the median.")
def main(parts: tuple[str, ...], also: tuple[Path, ...], rounds: int) -> None:
    """Run the benchmarks named, or all of them. Keep the machine otherwise idle."""
    for part in parts or [*ON_EACH_STACK, *ON_THIS_STACK]:
        if part in ON_THIS_STACK:
            print_table(part, sys.executable, ON_THIS_STACK[part]())
            continue
        for python in [*(str(path.absolute()) for path in also), sys.executable]:
            print_table(part, python, ON_EACH_STACK[part](python, rounds))


main()
