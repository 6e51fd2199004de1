"""Have Jupyter Book turn the staged sources into HTML, and check every link on the way."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click
import yaml
from bs4 import BeautifulSoup

from breadwater.book import Book
from breadwater.errors import UserError
from breadwater.site.outline import Page

# This theme writes a page's text and nothing else. The frame round it is in templates/.
THEME = {"html_theme": "theme", "html_theme_path": [str(Path(__file__).parent)]}


class Converted(NamedTuple):
    articles: dict[Page, BeautifulSoup]
    files: dict[str, bytes]  # the pictures and attachments that they refer to


def read_config(book: Book) -> dict:
    try:
        return dict(yaml.safe_load((book.root / "_config.yml").read_text(encoding="utf-8")))
    except yaml.YAMLError as error:
        raise UserError(f"_config.yml is not valid YAML: {error}") from error


def convert(book: Book, pages: list[Page], sources: dict[str, bytes]) -> Converted:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        stage = Path(temporary).resolve()
        # All but the notebooks, so that Jupyter Book never sees a solution that it should not.
        skip = shutil.ignore_patterns("*.ipynb", ".*")
        for folder in ("chapters", "figures"):
            if (book.root / folder).is_dir():
                shutil.copytree(book.root / folder, stage / folder, ignore=skip)
        for name, content in (sources | _settings(book, pages)).items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_bytes(content)
        _run_jupyter_book(stage)
        built = stage / "_build" / "html"
        made = [*built.glob("_images/*"), *built.glob("_downloads/*/*")]
        return Converted(
            {page: read_html(built / page.address) for page in pages},
            {path.relative_to(built).as_posix(): path.read_bytes() for path in made},
        )


def read_html(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def _settings(book: Book, pages: list[Page]) -> dict[str, bytes]:
    config = read_config(book)
    sphinx = config.setdefault("sphinx", {}).setdefault("config", {})
    sphinx.update(THEME, html_theme_options={}, html_logo=None, html_favicon=None)
    root, *rest = [page.name for page in pages]
    contents = {"format": "jb-book", "root": root, "chapters": [{"file": name} for name in rest]}
    return {"_config.yml": yaml.dump(config).encode(), "_toc.yml": yaml.dump(contents).encode()}


def _run_jupyter_book(stage: Path) -> None:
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
        complaints = click.unstyle(complaints or result.stderr).replace(str(stage), ".")
        raise UserError(f"The site was not written, because of these:\n{complaints}")
