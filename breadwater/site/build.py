"""The one build path: run the notebooks, give Jupyter Book a copy, and finish what it writes."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from nbformat import NotebookNode

from breadwater.book import Book
from breadwater.book.execute import execute_cached
from breadwater.folder import check_folder, write_folder
from breadwater.site.articles import finish_article
from breadwater.site.assets import static_assets
from breadwater.site.convert import convert, read_settings
from breadwater.site.frame import frame_pages
from breadwater.site.glossary import link_terms, read_terms
from breadwater.site.jupyter_book import JupyterBook, start_jupyter_book
from breadwater.site.live import attach_charts, live_assets
from breadwater.site.maths import typesetter
from breadwater.site.outline import outline, read_sources
from breadwater.site.pdf import PDF_NAME, check_printer, print_book
from breadwater.site.plots import finish_plots
from breadwater.site.search import search_index
from breadwater.site.staging import stage_pages
from breadwater.slides.decks import deck_files
from breadwater.standalone.downloads import as_script, download
from breadwater.standalone.repository import NOTEBOOK_FOLDER, Repository


def build_site(
    book: Book, out: Path, repository: Repository | None, *, solutions: bool, pdf: bool
) -> None:
    read_settings(book)  # If it is damaged, say so before running anything.
    with start_jupyter_book() as converter:
        sources = read_sources(book)
        pages = outline(book, sources)
        check_folder(out, dict.fromkeys(page.address for page in pages), "build")
        if pdf:
            check_printer()
        executed = {
            source: execute_cached(notebook, Path(source).name, book)
            for source, notebook in sources.items()
        }
        click.echo("Writing the pages", err=True)
        files = site_files(book, executed, converter, repository, solutions=solutions, pdf=pdf)
    if pdf:
        click.echo("Printing the PDF", err=True)
        files[PDF_NAME] = print_book(files, pages)
    write_folder(out, files, "build")


def site_files(
    book: Book,
    executed: dict[str, NotebookNode],
    converter: JupyterBook,
    repository: Repository | None,
    *,
    solutions: bool,
    pdf: bool,
) -> dict[str, bytes]:
    """All but the PDF, from notebooks that have their outputs."""
    pages = outline(book, executed)
    stage = stage_pages(book, pages, executed, solutions)
    with ThreadPoolExecutor() as pool:  # Jupyter Book has a process of its own.
        converting = pool.submit(convert, book, stage, converter)
        files = static_assets(book) | _downloads(book, executed, repository, solutions)
        charts = [chart for on_page in stage.charts.values() for chart in on_page.values()]
        live = live_assets(charts, book.cache)
        files |= {f"_static/{name}": data for name, data in live.items()}
        articles, pictures = converting.result()
    files |= pictures
    files[".nojekyll"] = b""  # Served from a branch, Pages would hide folders that begin with _.

    with typesetter() as maths:
        for page, article in articles.items():
            maths.typeset(article, page.source)
        files |= deck_files(pages, maths)
        files |= maths.assets()
    terms = read_terms(articles)
    files["search-index.js"] = search_index(articles, terms)
    for page, article in articles.items():
        finish_article(article)
        files |= finish_plots(article, page, files, book.cache)
        attach_charts(article, stage.charts[page])
        if page.kind in ("lesson", "notebook"):
            link_terms(article, page, terms)
    return files | frame_pages(book, articles, files, repository, PDF_NAME if pdf else None)


def _downloads(
    book: Book, executed: dict[str, NotebookNode], repository: Repository | None, solutions: bool
) -> dict[str, bytes]:
    files = {}
    for source, notebook in executed.items():
        name = f"{NOTEBOOK_FOLDER}/{Path(source).name}"
        files[name] = download(notebook, book, repository, solutions)
        files[f"{name}.js"] = as_script(files[name])
    return files
