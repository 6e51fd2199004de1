"""Turn a notebook into one file that runs anywhere, by packing `helpers` into its first cell."""

import base64
import io
import zipfile
from importlib.resources import files

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from breadwater.book import CLAIMS, Book, find_book, has_tag
from breadwater.book.execute import with_static_charts
from breadwater.exercises.cells import list_handed_out
from breadwater.standalone.links import make_links_portable

SETUP_TITLE = "Set-up: run this first. It unpacks the book's helpers and data from this file."
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def standalone(
    notebook: NotebookNode, book: Book | None = None, site_url: str | None = None
) -> NotebookNode:
    """A copy of `notebook` that needs no other file. Its links lead to `site_url`, if given.

    The new set-up cell replaces the one tagged `setup`, or else precedes the first code cell.
    """
    book = book or find_book()
    notebook = with_static_charts(notebook)
    kept = [cell for cell in notebook.cells if not has_tag(cell, CLAIMS)]
    first_code = next((i for i, cell in enumerate(kept) if cell.cell_type == "code"), 0)
    cells = [cell for cell in kept if not has_tag(cell, "setup")]
    for cell in cells:
        if cell.cell_type == "code" and has_tag(cell, "hide-input"):
            _fold(cell, "Folded code: run it like any other cell")
    cells.insert(first_code, _setup_cell(book))
    notebook.cells = cells
    notebook.metadata.kernelspec = KERNEL
    notebook.nbformat_minor = 5
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")
    make_links_portable(notebook, site_url, book)
    list_handed_out(notebook.cells)
    return notebook


def _setup_cell(book: Book) -> NotebookNode:
    program = (files(__name__) / "setup_cell.py").read_text(encoding="utf-8")
    packed = base64.b64encode(_zipped(book.helper_files())).decode()
    cell = new_code_cell(
        f'{program}\n\n_check_versions()\n_unpack_helpers("{packed}")',
        id="setup",
        metadata={"tags": ["setup"]},
    )
    _fold(cell, SETUP_TITLE)
    return cell


def _fold(cell: NotebookNode, title: str) -> None:
    """Colab folds a cell that has a title and a form view, and Jupyter one marked as hidden."""
    if not cell.source.startswith(("%%", "# @title")):  # A cell magic must stay on the first line.
        cell.source = f"# @title {title}\n{cell.source}"
    cell.metadata.update(cellView="form", jupyter={"source_hidden": True})


def _zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            # A bare ZipInfo has a fixed date, so the same sources give the same notebook.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()
