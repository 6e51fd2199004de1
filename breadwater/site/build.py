"""The one build path: run the notebooks, give Jupyter Book a copy, and finish what it writes."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click
from nbformat import NotebookNode

from breadwater.book import Book, code_cells, has_tag, notebook_bytes, read_notebook
from breadwater.book.execute import execute_cached, with_static_charts
from breadwater.errors import UserError
from breadwater.exercises import views
from breadwater.folder import check_folder, write_folder
from breadwater.site.assets import third_party_assets
from breadwater.site.pages import finish_page
from breadwater.site.pdf import PDF_NAME, check_printer, print_book
from breadwater.standalone.downloads import download
from breadwater.standalone.repository import NOTEBOOK_FOLDER, Repository
from helpers import CHART_TYPE

UNUSED = ("*.map", "*.po", "*.mo", "*.ttf", ".buildinfo", "objects.inv", "webpack-macros.html")


def build_site(
    book: Book, out: Path, repository: Repository | None, *, solutions: bool, pdf: bool
) -> None:
    pages = {path.relative_to(book.root).with_suffix(".html"): path for path in book.pages}
    check_folder(out, dict.fromkeys(page.as_posix() for page in pages), "build")
    if pdf:
        check_printer()

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        stage = Path(temporary).resolve() / "book"
        _copy_sources(book, stage)
        charts: dict[str, Any] = {}
        files = {".nojekyll": b""}  # Or GitHub Pages would hide the folders that begin with _.
        for path in book.notebooks:
            executed = execute_cached(read_notebook(path), path.name, book)
            files[f"{NOTEBOOK_FOLDER}/{path.name}"] = download(
                executed, book, repository, solutions
            )
            staged = _for_the_page(executed, solutions, charts)
            (stage / path.relative_to(book.root)).write_bytes(notebook_bytes(staged))

        click.echo("Writing the pages", err=True)
        site = _run_jupyter_book(stage)
        write_folder(site, files | third_party_assets(), "assets")
        for page, source in pages.items():
            notebook = source.name if source.suffix == ".ipynb" else None
            finish_page(site, page, notebook, repository, charts, PDF_NAME if pdf else None)
        if pdf:
            click.echo("Printing the PDF", err=True)
            print_book(site, list(pages))
        write_folder(out, _contents(site), "build")


def _copy_sources(book: Book, stage: Path) -> None:
    """Copy all but the notebooks, so that Jupyter Book never sees a solution it should not."""
    skip = shutil.ignore_patterns("*.ipynb", ".*")
    for folder in ("_static", "chapters", "figures"):
        if (book.root / folder).is_dir():
            shutil.copytree(book.root / folder, stage / folder, ignore=skip)
    for path in (book.root / "_config.yml", book.root / "_toc.yml", *book.pages):
        copy = stage / path.relative_to(book.root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix != ".ipynb":
            shutil.copyfile(path, copy)


def _for_the_page(executed: NotebookNode, solutions: bool, charts: dict[str, Any]) -> NotebookNode:
    """The notebook as the page shows it. Its charts move to `charts`, under their cell's tag."""
    if views.is_exercise_notebook(executed):
        executed = views.page(executed, solutions)
    notebook = with_static_charts(executed)
    for cell, original in zip(code_cells(notebook), code_cells(executed), strict=True):
        for output in original.outputs:
            if CHART_TYPE in output.get("data", {}):
                tag = f"chart-{len(charts)}"
                charts[tag] = output.data[CHART_TYPE]
                cell.metadata.setdefault("tags", []).append(tag)
    for cell in notebook.cells:
        # Markdown cells lose their tags on the way to HTML, so a caption says what it is.
        if cell.cell_type == "markdown" and has_tag(cell, "caption"):
            cell.source = f'<div class="caption">\n\n{cell.source}\n\n</div>'
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "setup")]
    return notebook


def _run_jupyter_book(stage: Path) -> Path:
    program = "from jupyter_book.cli.main import main; main()"
    options = ["--warningiserror", "--keep-going", "--quiet"]
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", program, "build", ".", *options],
        cwd=stage,
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode:
        # Jupyter Book ends with a traceback of its own, which only says that there were warnings.
        complaints = result.stderr.rsplit("Traceback (most recent call last)", 1)[0].strip()
        complaints = (complaints or result.stderr).replace(str(stage), ".")
        raise UserError(f"The site was not written, because of these:\n{complaints}")
    site = stage / "_build" / "html"
    for pattern in (*UNUSED, "fontawesome.js"):
        for path in list(site.rglob(pattern)):
            path.unlink()
    return site


def _contents(site: Path) -> dict[str, bytes]:
    return {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in site.rglob("*")
        if path.is_file() and not path.name.startswith(".breadwater")
    }
