"""Hold the notebooks' claims about random draws to other seeds. It is too slow for the test suite.

    python tools/other_seeds.py [SEEDS [NAME...]]

A NAME is a notebook, such as globe, or a lesson, such as lesson-5. Each sampler and simulation
gets a new seed, but a cell tagged `fixed-data` makes the same data as ever. The claims are the
notebooks' own assertions and second methods. Exits with an error if any fails.
"""

import io
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from nbformat import NotebookNode

from breadwater.book import find_book, has_tag, read_notebook
from breadwater.book.lessons import lessons, opening_cells

SEED_ARGUMENT = re.compile(r"\b(random_seed=|seed=|rng=)(?=\d)")
GENERATOR = re.compile(r"\b(default_rng\()(?=\d)")


def sittings() -> Iterator[tuple[str, str, list[NotebookNode]]]:
    """Each lesson, or notebook without lessons: its notebook's name, its own, and its cells."""
    for path in find_book().notebooks:
        notebook = read_notebook(path)
        for lesson in lessons(notebook):
            yield path.stem, f"lesson-{lesson.number}", opening_cells(notebook) + lesson.cells
        if not lessons(notebook):
            yield path.stem, path.stem, notebook.cells


def failures(cells: list[NotebookNode], shift: int) -> Iterator[str]:
    scope: dict[str, Any] = {}
    for cell in cells:
        if cell.cell_type != "code" or has_tag(cell, "slider"):
            continue
        source = SEED_ARGUMENT.sub(rf"\g<1>{shift} + ", cell.source)
        if not has_tag(cell, "fixed-data"):
            source = GENERATOR.sub(rf"\g<1>{shift} + ", source)
        try:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                exec(source, scope)
        except AssertionError as error:
            line = error.__traceback__.tb_next.tb_lineno  # type: ignore[union-attr]
            yield f"{source.splitlines()[line - 1].strip()} {error}"
        if has_tag(cell, "fixed-data"):  # Later cells simulate with the generator that made them.
            scope["rng"] = np.random.default_rng(shift)
        plt.close("all")


if __name__ == "__main__":
    plt.switch_backend("agg")
    logging.getLogger("pymc").addHandler(logging.NullHandler())
    seeds, *names = sys.argv[1:] or ["10"]
    known = {name for notebook, part, _ in sittings() for name in (notebook, part)}
    if unknown := set(names) - known:
        sys.exit(f"There is no {min(unknown)}. Choose from: {', '.join(sorted(known))}.")
    failed = False
    for notebook, part, cells in sittings():
        if names and notebook not in names and part not in names:
            continue
        for seed in range(1, int(seeds) + 1):
            faults = list(failures(cells, 1000 * seed))
            print(f"{part}, seed {seed}: {'; '.join(faults) or 'every claim holds'}", flush=True)
            failed |= bool(faults)
    sys.exit(failed)
