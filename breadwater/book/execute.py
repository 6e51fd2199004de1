"""Run a notebook from top to bottom, and remember its outputs until its code changes."""

import copy
import hashlib
import json
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

import click
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

from breadwater.book import (
    CLAIMS,
    Book,
    code_cells,
    find_book,
    has_tag,
    notebook_bytes,
    read_notebook,
)
from breadwater.errors import UserError
from breadwater.folder import write_file
from helpers import CHART_TYPE

SECONDS_PER_CELL = 900
WIDGET = "application/vnd.jupyter.widget-view+json"
# PyMC prints its log, which is full of timings, unless its logger already has a handler.
SILENCE_PYMC = "import logging; logging.getLogger('pymc').addHandler(logging.NullHandler())"
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def execute(
    notebook: NotebookNode,
    name: str = "the notebook",
    book: Book | None = None,
    env: Mapping[str, str] | None = None,
) -> NotebookNode:
    """A copy of `notebook`, run by this Python in an empty folder with the book's `helpers`."""
    book = book or find_book()
    environment = {**os.environ, "HELPERS_PROGRESS": "off", **(env or {})}
    environment.pop("MPLBACKEND", None)  # Any backend but the kernel's own would show no figures.
    if book.is_checkout:
        paths = [str(book.root), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    executed = copy.deepcopy(notebook)
    click.echo(f"Running {name}", err=True)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        tqdm(total=len(executed.cells), unit="cell", leave=False, disable=None) as progress,
    ):
        client = NotebookClient(
            executed,
            kernel_name="python3",
            timeout=SECONDS_PER_CELL,
            record_timing=False,
            skip_cells_with_tag=CLAIMS,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR", f"--IPKernelApp.code_to_run={SILENCE_PYMC}"],
            on_cell_start=lambda **_: progress.update(),
        )
        # With nowhere to look for kernels, "python3" is this interpreter and no other.
        client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        try:
            client.execute(cwd=folder, env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            reason = TERMINAL_COLOUR.sub("", str(error))
            raise UserError(f"{name} did not run to the end. {reason}") from error

    for cell in code_cells(executed):
        cell.metadata.pop("execution", None)
        cell.outputs = [output for output in cell.outputs if not _is_progress_bar(output)]
        for output in cell.outputs:
            if output.get("name") == "stderr":
                click.echo(f"{name} warns: {output.text.strip()}", err=True)
    executed.metadata.pop("widgets", None)
    executed.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return executed


def _is_progress_bar(output: NotebookNode) -> bool:
    """PyMC's bar is a widget, which leaves an empty display behind it when it closes."""
    data = output.get("data", {})
    is_text = data.keys() <= {"text/plain", "text/html"}
    return WIDGET in data or (is_text and not data.get("text/plain", "kept").strip())


def execute_cached(
    notebook: NotebookNode, name: str = "the notebook", book: Book | None = None
) -> NotebookNode:
    """Like `execute`, but reuse the last outputs if code, `helpers` and packages are the same."""
    book = book or find_book()
    saved = book.cache / f"{_fingerprint(notebook, book)}.ipynb"
    if saved.is_file():
        click.echo(f"Reusing the outputs of {name}: its code has not changed", err=True)
    else:
        content = notebook_bytes(execute(notebook, name, book))
        saved.parent.mkdir(parents=True, exist_ok=True)
        write_file(saved, content)

    executed, last_run = copy.deepcopy(notebook), read_notebook(saved)
    executed.metadata.language_info = last_run.metadata.language_info
    for cell, ran in zip(code_cells(executed), code_cells(last_run), strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    return executed


def with_static_charts(notebook: NotebookNode) -> NotebookNode:
    """A copy in which each slider figure is only its picture, which every viewer can show."""
    notebook = copy.deepcopy(notebook)
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if CHART_TYPE in output.get("data", {}):
                del output.data[CHART_TYPE]
                output.data.pop("text/html", None)
    return notebook


@cache
def _installed_packages() -> list[str]:
    return sorted({f"{package.name}=={package.version}" for package in metadata.distributions()})


def _fingerprint(notebook: NotebookNode, book: Book) -> str:
    """A digest of everything that a notebook's outputs depend on. Prose is not part of it."""
    causes = [
        [(cell.source, has_tag(cell, CLAIMS)) for cell in code_cells(notebook)],
        {name: hashlib.sha256(data).hexdigest() for name, data in book.helper_files().items()},
        _installed_packages(),
        sys.version,
        os.environ.get("HELPERS_FIGURE_DPI"),
        Path(__file__).read_text(encoding="utf-8"),
    ]
    return hashlib.sha256(json.dumps(causes).encode()).hexdigest()[:32]
