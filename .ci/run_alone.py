"""Run stand-alone notebooks as a reader would: each alone in a folder, with no `helpers` about."""

import importlib.util
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def run_alone(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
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
    warnings = [output.text for output in outputs if output.get("name") == "stderr"]
    assert not warnings, f"{path.name} warns: {warnings}"
    assert not setup.outputs, f"The set-up cell of {path.name} says: {setup.outputs}"
    assert not left_behind, f"{path.name} wrote {left_behind}"


if __name__ == "__main__":
    assert importlib.util.find_spec("helpers") is None, "helpers is installed here"
    for name in sys.argv[1:]:
        began = time.perf_counter()
        run_alone(Path(name))
        print(f"{Path(name).name} ran alone in {time.perf_counter() - began:.0f} s")
