"""Where the book's sources are, and how its notebooks are read and saved."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import nbformat
import platformdirs
import yaml
from nbformat import NotebookNode

from breadwater.errors import UserError

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED_BOOK = PACKAGE.parent / "breadwater_book"
# Cells with this tag test random draws, for nbval. No reader sees them, and no build runs them.
CLAIMS = "remove-cell"


@dataclass(frozen=True)
class Book:
    """A folder with _config.yml, _toc.yml and the pages that they list."""

    root: Path

    @property
    def is_checkout(self) -> bool:
        return all((self.root / name).exists() for name in ("_toc.yml", "chapters", "helpers"))

    @property
    def helpers(self) -> Path:
        """The folder of the `helpers` package that this book's notebooks import."""
        return (self.root if self.is_checkout else PACKAGE.parent) / "helpers"

    @property
    def cache(self) -> Path:
        """Where the outputs of executed notebooks are kept between builds."""
        if self.is_checkout:
            return self.root / "_build" / "cache"
        return platformdirs.user_cache_path("breadwater")

    @property
    def pages(self) -> list[Path]:
        """The source of each page, in reading order."""
        try:
            contents = yaml.safe_load((self.root / "_toc.yml").read_text(encoding="utf-8"))
        except yaml.YAMLError as error:
            raise UserError(f"_toc.yml is not valid YAML: {error}") from error
        return [self._source_of(name) for name in _page_names(contents)]

    @property
    def notebooks(self) -> list[Path]:
        return [page for page in self.pages if page.suffix == ".ipynb"]

    def helper_files(self) -> dict[str, bytes]:
        """The code and data of `helpers`, under names such as "helpers/globe.py"."""
        files = {
            path.relative_to(self.helpers.parent).as_posix(): path
            for path in self.helpers.rglob("*")
            if path.is_file()
        }
        return {
            name: files[name].read_bytes()
            for name in sorted(files)
            if "/__pycache__/" not in name and "/." not in name
        }

    def _source_of(self, name: str) -> Path:
        for suffix in (".ipynb", ".md"):
            path = self.root / (name.removesuffix(suffix) + suffix)
            if path.is_file():
                return path
        raise UserError(f"_toc.yml lists {name}, but there is no {name}.ipynb or {name}.md.")


def _page_names(entry: object) -> list[str]:
    if isinstance(entry, list):
        return [name for child in entry for name in _page_names(child)]
    if isinstance(entry, dict):
        own = [entry[key] for key in ("root", "file") if key in entry]
        return own + _page_names(list(entry.values()))
    return []


def find_book() -> Book:
    """The checkout that the current folder is in, or else the book that was installed."""
    here = Path.cwd()
    for folder in (here, *here.parents, PACKAGE.parent):
        if Book(folder).is_checkout:
            return Book(folder)
    return Book(INSTALLED_BOOK)


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise UserError(f"{path} cannot be read as a notebook: {error}") from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The notebook as Jupyter saves it, with the same line endings on every system."""
    return (nbformat.writes(notebook) + "\n").encode()


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def on_a_page(cells: Iterable[NotebookNode]) -> list[NotebookNode]:
    """The cells that the site shows: neither the claims nor the notebook's set-up."""
    return [cell for cell in cells if not (has_tag(cell, CLAIMS) or has_tag(cell, "setup"))]
