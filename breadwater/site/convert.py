"""Have Jupyter Book turn the staged sources into HTML, and check every link on the way.

A notebook's page is converted again only if it, the settings, or any heading in the book has
changed. Otherwise Jupyter Book is given its headings alone, for other pages to link to.
"""

import io
import re
import zipfile
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from breadwater.book import Book, notebook_bytes
from breadwater.errors import UserError
from breadwater.folder import write_file
from breadwater.site.cache import cache_file
from breadwater.site.jupyter_book import JupyterBook
from breadwater.site.outline import Page
from breadwater.site.staging import Stage

# This theme writes a page's text and nothing else. The frame round it is in templates/.
THEME = {"html_theme": "theme", "html_theme_path": [str(Path(__file__).parent)]}
CONVERTERS = ("jupyter-book", "myst-nb", "myst-parser", "pygments", "sphinx")
# Names, operators, punctuation and spaces have no colour, and would be most of a page's elements.
PLAIN_TOKEN = re.compile(r'<span class="(?:n|nn|nb|o|p|w)">([^<]*)</span>')
ATTACHMENT = re.compile(r'(?:src|href)="(?:\.\./)*(_(?:images|downloads)/[^"]+)"')


class Converted(NamedTuple):
    articles: dict[Page, BeautifulSoup]
    files: dict[str, bytes]  # the pictures and attachments that they refer to


def read_settings(book: Book, name: str = "_config.yml") -> dict[str, Any]:
    try:
        return dict(yaml.safe_load((book.root / name).read_text(encoding="utf-8")) or {})
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise UserError(f"{name} is not valid YAML of the form `name: value`. {error}") from error


def convert(book: Book, stage: Stage, converter: JupyterBook) -> Converted:
    pages = list(stage.sources)
    shared = _settings(book, pages) | _pictures(book) | stage.pictures
    causes: list[str | bytes] = [*map(version, CONVERTERS), Path(__file__).read_bytes()]
    causes += [*shared, *shared.values(), *stage.headings.values()]
    saved = {
        page: cache_file(book.cache, [*causes, page.name, stage.sources[page]]) for page in pages
    }
    stale = [page for page in pages if page.kind == "text" or not saved[page].is_file()]

    sources = {
        page.source if page.kind == "text" else f"{page.name}.ipynb": (
            stage.sources[page]
            if page in stale
            else notebook_bytes(new_notebook(cells=[new_markdown_cell(stage.headings[page])]))
        )
        for page in pages
    }
    built = converter.build(shared | sources)
    for page in stale:
        write_file(saved[page], _with_attachments(built, page))

    converted = Converted({}, {})
    for page in pages:
        with zipfile.ZipFile(saved[page]) as archive:
            converted.files.update({name: archive.read(name) for name in archive.namelist()})
        html = PLAIN_TOKEN.sub(r"\1", converted.files.pop(page.address).decode())
        converted.articles[page] = BeautifulSoup(html, "html.parser")
        if not converted.articles[page].h1:
            raise UserError(f"{page.source} needs a title. Start it with a line such as `# Title`.")
    return converted


def _settings(book: Book, pages: list[Page]) -> dict[str, bytes]:
    config = read_settings(book)
    sphinx = config.setdefault("sphinx", {}).setdefault("config", {})
    sphinx.update(THEME, html_theme_options={}, html_logo=None, html_favicon=None)
    root, *rest = [page.name for page in pages]
    contents = {"format": "jb-book", "root": root, "chapters": [{"file": name} for name in rest]}
    return {"_config.yml": yaml.dump(config).encode(), "_toc.yml": yaml.dump(contents).encode()}


def _pictures(book: Book) -> dict[str, bytes]:
    """Whatever a page might show or offer. No source, lest Jupyter Book see a private solution."""
    return {
        path.relative_to(book.root).as_posix(): path.read_bytes()
        for folder in ("chapters", "figures")
        for path in sorted((book.root / folder).rglob("[!.]*"))
        if path.is_file() and path.suffix not in (".ipynb", ".md")
    }


def _with_attachments(built: Path, page: Page) -> bytes:
    html = (built / page.address).read_text(encoding="utf-8")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in {page.address, *map(unquote, ATTACHMENT.findall(html))}:
            archive.write(built / name, name)
    return buffer.getvalue()
