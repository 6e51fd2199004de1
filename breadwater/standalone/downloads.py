"""The notebooks that readers take away, from the site or from `breadwater notebooks`."""

import json

from nbformat import NotebookNode

from breadwater.book import Book, notebook_bytes, read_notebook
from breadwater.book.execute import execute_cached
from breadwater.exercises import views
from breadwater.standalone import standalone
from breadwater.standalone.repository import Repository


def download(
    notebook: NotebookNode, book: Book, repository: Repository | None, solutions: bool
) -> bytes:
    """The stand-alone file for a notebook that has its outputs."""
    if views.is_exercise_notebook(notebook):
        notebook = views.practice(notebook, solutions)
    return notebook_bytes(standalone(notebook, book, repository.site_url if repository else None))


def as_script(content: bytes) -> bytes:
    """A download for a page opened from disk, where a browser shows a file and will not save it."""
    return f"document.currentScript.notebook = {json.dumps(content.decode())};".encode()


def all_downloads(book: Book, repository: Repository | None, solutions: bool) -> dict[str, bytes]:
    """Chapters keep their saved outputs. Exercises are run, to work out what their checks need."""
    downloads = {}
    for path in book.notebooks:
        notebook = read_notebook(path)
        if views.is_exercise_notebook(notebook):
            notebook = execute_cached(notebook, path.name, book)
        downloads[path.name] = download(notebook, book, repository, solutions)
    return downloads
