"""The site's pages in reading order: one for each source, and one more for each lesson."""

import posixpath
from dataclasses import dataclass, field
from typing import Literal

from nbformat import NotebookNode

from breadwater.book import Book, on_a_page, read_notebook
from breadwater.book.lessons import Lesson, lessons, opening_cells
from breadwater.exercises.views import is_exercise_notebook

Kind = Literal["text", "notebook", "exercises", "chapter", "lesson"]


@dataclass(eq=False)
class Page:
    name: str  # its address, less ".html"
    source: str  # the file that it comes from, relative to the book
    kind: Kind
    lesson: Lesson | None = None
    lessons: list["Page"] = field(default_factory=list)  # a chapter's

    @property
    def address(self) -> str:
        return f"{self.name}.html"

    @property
    def root(self) -> str:
        """The way back up to the site's folder."""
        return "../" * self.name.count("/")

    def from_root(self, address: str) -> str:
        """An address on this page, as seen from the site's folder."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.name), address))

    @property
    def notebook(self) -> str | None:
        """The name of the file to download."""
        return None if self.kind == "text" else self.source.rpartition("/")[-1]


def read_sources(book: Book) -> dict[str, NotebookNode]:
    return {path.relative_to(book.root).as_posix(): read_notebook(path) for path in book.notebooks}


def outline(book: Book, notebooks: dict[str, NotebookNode]) -> list[Page]:
    """`notebooks` is from `read_sources`, with or without new outputs."""
    pages = []
    for path in book.pages:
        source = path.relative_to(book.root).as_posix()
        name = source.removesuffix(path.suffix)
        if source not in notebooks:
            pages.append(Page(name, source, "text"))
        elif is_exercise_notebook(notebooks[source]):
            pages.append(Page(name, source, "exercises"))
        else:
            own = [
                Page(name.removesuffix(path.stem) + lesson.name, source, "lesson", lesson)
                for lesson in lessons(notebooks[source])
            ]
            pages += [Page(name, source, "chapter" if own else "notebook", lessons=own), *own]
    return pages


def next_step(page: Page, pages: list[Page]) -> Page | None:
    """Lessons follow one another, with no contents page between them."""
    later = pages[pages.index(page) + 1 :]
    return next((other for other in later if other.kind != "chapter"), None)


def opening_code(chapter: NotebookNode) -> str:
    """What a lesson's code needs above it: the imports in the chapter's opening cells."""
    return "\n\n".join(
        cell.source for cell in on_a_page(opening_cells(chapter)) if cell.cell_type == "code"
    )
