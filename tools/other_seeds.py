"""Hold the notebooks' claims about random draws to other seeds. It is too slow for the test suite.

    python tools/other_seeds.py [SEEDS [NOTEBOOK...]]

Each sampler, and each exercise's simulation, gets a new seed. The data stay as they are. The claims
are the notebooks' own assertions and second methods. Exits with an error if any fails.
"""

import contextlib
import io
import logging
import re
import sys
from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt

from breadwater.book import code_cells, find_book, has_tag, read_notebook
from breadwater.book.lessons import lessons, opening_cells

SAMPLER_SEED = re.compile(r"\b((?:random_)?seed=)(?=\d)")
SIMULATION_SEED = re.compile(r"^(rng = np\.random\.default_rng\()", re.MULTILINE)


def sources(name: str) -> list[str]:
    """The notebook's code, less its live figures and any lesson that samples nothing."""
    notebook = read_notebook(find_book().root / "chapters" / f"{name}.ipynb")
    if found := [each for each in lessons(notebook) if "pm.sample(" in str(each.cells)]:
        notebook.cells = opening_cells(notebook) + [cell for each in found for cell in each.cells]
    return [cell.source for cell in code_cells(notebook) if not has_tag(cell, "slider")]


def failures(name: str, shift: int) -> Iterator[str]:
    scope: dict[str, Any] = {}
    for source in sources(name):
        source = SAMPLER_SEED.sub(rf"\g<1>{shift} + ", source)
        if name.endswith("exercises"):
            source = SIMULATION_SEED.sub(rf"\g<1>{shift} + ", source)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(source, scope)
        except AssertionError as error:
            line = error.__traceback__.tb_next.tb_lineno  # type: ignore[union-attr]
            yield f"{source.splitlines()[line - 1].strip()} {error}"
        plt.close("all")


if __name__ == "__main__":
    plt.switch_backend("agg")
    logging.getLogger("pymc").addHandler(logging.NullHandler())
    seeds, *names = sys.argv[1:] or ["10"]
    failed = False
    for name in names or [path.stem for path in find_book().notebooks]:
        for seed in range(1, int(seeds) + 1):
            faults = list(failures(name, 1000 * seed))
            print(f"{name}, seed {seed}: {'; '.join(faults) or 'every claim holds'}", flush=True)
            failed |= bool(faults)
    sys.exit(failed)
