"""Each lesson in a new kernel with empty caches, beside one published fit in another."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.measure import ROOT, Row
from benchmarks.reader import job, median_run
from breadwater.book import CLAIMS, Book, has_tag, notebook_bytes, read_notebook
from breadwater.book.lessons import lessons, opening_cells

PUBLISHED_FIT = """import arviz as az
from benchmarks import jobs, published

az.summary(published.sample_posterior(jobs.loaves(365), seed=1, chains=4))"""


def rows(python: str, rounds: int) -> Iterator[Row]:
    sittings = {"one published fit": [new_code_cell(PUBLISHED_FIT)]}
    for path in Book(ROOT).notebooks:
        notebook = read_notebook(path)
        for lesson in lessons(notebook):
            sittings[f"lesson {lesson.number}"] = opening_cells(notebook) + lesson.cells

    # In turns, so that a slow spell of the machine falls on all alike.
    turns = [
        {name: _time(python, cells) for name, cells in sittings.items()} for _ in range(rounds)
    ]
    typical = {name: median_run(turn[name] for turn in turns) for name in sittings}
    baseline = typical["one published fit"]["wall"]
    for name, done in typical.items():
        yield Row(name, "cold", done["wall"], done["mb"], f"**{done['wall'] / baseline:.2f}**")


def _time(python: str, cells: list[NotebookNode]) -> dict[str, float]:
    downloaded = [cell for cell in cells if not has_tag(cell, CLAIMS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lesson.ipynb"
        path.write_bytes(notebook_bytes(new_notebook(cells=downloaded)))
        return job(python, "notebook", path)
