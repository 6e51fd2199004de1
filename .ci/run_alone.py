"""Run stand-alone notebooks as a reader would: each alone in a folder, with no `helpers` about.

A reader may resume at any lesson, so each runs in a new kernel after only the opening cells.
"""

import importlib.util
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def sittings(path: Path) -> Iterator[tuple[str, nbformat.NotebookNode]]:
    cells = nbformat.read(path, as_version=4).cells
    starts = [i for i, cell in enumerate(cells) if "lesson" in cell.metadata.get("tags", [])]
    if not starts:
        yield path.name, nbformat.v4.new_notebook(cells=cells)
    for start, end in pairwise([*starts, len(cells)]):
        title = cells[start].source.splitlines()[0].lstrip("# ")
        yield title, nbformat.v4.new_notebook(cells=cells[: starts[0]] + cells[start:end])


def run_alone(name: str, notebook: nbformat.NotebookNode) -> None:
    setup = next(cell for cell in notebook.cells if cell.cell_type == "code")
    # Readers run the set-up cell again in a live kernel, and expect the next cell to work.
    after_setup = notebook.cells[notebook.cells.index(setup) + 1 :]
    imports = next(cell for cell in after_setup if cell.cell_type == "code")
    notebook.cells += [nbformat.v4.new_code_cell(cell.source) for cell in (setup, imports)]

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as sockets:
        client = NotebookClient(notebook, timeout=600, kernel_name="python3")
        # With no network there is no loopback either, so the kernel talks through files.
        manager = client.create_kernel_manager()
        manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        client.execute(cwd=folder)
        left_behind = [file.name for file in Path(folder).iterdir()]

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    logged = [output.text for output in outputs if output.get("name") == "stderr"]
    warnings = [text for text in logged if "Warning" in text]  # PyMC's log goes there too
    assert not warnings, f"{name} warns: {warnings}"
    assert not setup.outputs, f"The set-up cell of {name} says: {setup.outputs}"
    assert not left_behind, f"{name} wrote {left_behind}"


if __name__ == "__main__":
    assert importlib.util.find_spec("helpers") is None, "helpers is installed here"
    for file in sys.argv[1:]:
        for name, notebook in sittings(Path(file)):
            began = time.perf_counter()
            run_alone(name, notebook)
            print(f"{name} ran alone in {time.perf_counter() - began:.0f} s")
