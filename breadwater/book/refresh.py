"""Run the source notebooks and save their outputs in place."""

from pathlib import Path

from breadwater.book import find_book, notebook_bytes, read_notebook
from breadwater.book.execute import execute, with_static_charts
from breadwater.errors import UserError
from breadwater.folder import write_file


def refresh_outputs(names: tuple[str, ...]) -> None:
    """Refresh the saved outputs of the notebooks NAMES (such as "globe"), or of all of them."""
    book = find_book()
    if not book.is_checkout:
        raise UserError("Run this inside a checkout of the book.")
    notebooks = {path.stem: path for path in sorted(book.root.glob("chapters/*.ipynb"))}
    chosen = [Path(name).stem for name in names] or list(notebooks)
    for name in chosen:
        if name not in notebooks:
            raise UserError(f"There is no notebook {name}. Choose from: {', '.join(notebooks)}.")

    for name in chosen:
        path = notebooks[name]
        before = path.read_bytes()
        executed = execute(read_notebook(path), path.name, book)
        if path.read_bytes() != before:
            raise UserError(f"{path.name} was edited while it ran, so it was left as it is.")
        write_file(path, notebook_bytes(with_static_charts(executed)))
