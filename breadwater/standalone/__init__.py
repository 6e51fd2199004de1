"""Turn a notebook into one file that runs anywhere, by packing `helpers` into its first cell."""

import base64
import io
import zipfile
from importlib.resources import files

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from breadwater.book import Book, find_book, has_tag
from breadwater.book.execute import with_static_charts
from breadwater.standalone.links import make_links_portable

TITLE = "# @title Set-up: run this first. It unpacks the book's helpers and data from this file."
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def standalone(
    notebook: NotebookNode, book: Book | None = None, site_url: str | None = None
) -> NotebookNode:
    """A copy of `notebook` that needs no other file. Its links lead to `site_url`, if given.

    The new set-up cell replaces the one tagged `setup`, or else precedes the first code cell.
    """
    notebook = with_static_charts(notebook)
    cells = [cell for cell in notebook.cells if not has_tag(cell, "setup")]
    first_code = next((i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"), 0)
    cells.insert(first_code, _setup_cell(book or find_book()))
    notebook.cells = cells
    notebook.metadata.kernelspec = KERNEL
    notebook.nbformat_minor = 5
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")
    make_links_portable(notebook, site_url)
    return notebook


def _setup_cell(book: Book) -> NotebookNode:
    program = (files(__name__) / "setup_cell.py").read_text(encoding="utf-8")
    packed = base64.b64encode(_zipped(book.helper_files())).decode()
    return new_code_cell(
        f'{TITLE}\n{program}\n\n_check_versions()\n_unpack_helpers("{packed}")',
        id="setup",
        # Colab folds a cell by cellView, and Jupyter by source_hidden.
        metadata={"tags": ["setup"], "cellView": "form", "jupyter": {"source_hidden": True}},
    )


def _zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            # A bare ZipInfo has a fixed date, so the same sources give the same notebook.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()
