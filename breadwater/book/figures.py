"""Export the chapters' figures at print resolution."""

import base64

import click

from breadwater.book import code_cells, find_book, read_notebook
from breadwater.book.execute import execute
from breadwater.errors import UserError
from breadwater.exercises.views import is_exercise_notebook
from breadwater.folder import write_folder

PRINT_DPI = 300


def export_figures() -> None:
    """Write figures/NAME.png for each chapter cell whose metadata has "figure": "NAME"."""
    book = find_book()
    if not book.is_checkout:
        raise UserError("Run this inside a checkout of the book.")
    pictures: dict[str, bytes] = {}
    for path in book.notebooks:
        notebook = read_notebook(path)
        if is_exercise_notebook(notebook):
            continue
        executed = execute(notebook, path.name, book, {"HELPERS_FIGURE_DPI": str(PRINT_DPI)})
        for cell in code_cells(executed):
            if "figure" not in cell.metadata:
                continue
            name = f"{cell.metadata.figure}.png"
            drawn = [out.data for out in cell.outputs if "image/png" in out.get("data", {})]
            if name in pictures:
                raise UserError(f"Two cells name their figure {cell.metadata.figure}.")
            if len(drawn) != 1:
                raise UserError(f"The cell for {name} draws {len(drawn)} pictures, not one.")
            pictures[name] = base64.b64decode(drawn[0]["image/png"])
    write_folder(book.root / "figures", pictures, "figures")
    click.echo(f"Wrote {len(pictures)} figures to {book.root / 'figures'}")
