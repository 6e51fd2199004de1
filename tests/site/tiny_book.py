"""A book of two lessons and one exercise, in the real book's frame, for quick tests."""

import shutil
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from breadwater.book import PACKAGE, Book, notebook_bytes

REAL_BOOK = Book(PACKAGE.parent)
# Each of these words appears in one part of the solution, and nowhere else in the book.
SOLUTION_WORDS = ("xylophon", "quokka", "marzipan", "zeppelin", "narwhal")

IN_PYTHON = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
QUESTION = """**Quick question.** Is a crumb bread?

<details>
<summary>Never</summary>

**No.** Taste it.

</details>

<details>
<summary>Always</summary>

**Yes.** Only less.

</details>"""


def tagged(cell: NotebookNode, tag: str) -> NotebookNode:
    cell.metadata.tags = [tag]
    return cell


def lesson(number: int, title: str, text: str) -> NotebookNode:
    opening = f"## Lesson {number}: {title}\n\n*About {number}5 minutes*\n\n> **Why {title}?**"
    return tagged(new_markdown_cell(f"{opening}\n\n{text}"), "lesson")


CHAPTER = [
    new_markdown_cell("# Crumbs\n\nA [crumb](glossary.md#bakers-dozen) has mass $m^2$."),
    tagged(new_code_cell("import helpers"), "setup"),
    new_code_cell("from helpers import CRUMBS"),
    lesson(1, "Sweep", "Then [weigh them](#whats-a-gram).\n\n### Piles\n\nTwo **baker's dozens**."),
    tagged(new_markdown_cell(QUESTION), "question"),
    tagged(new_markdown_cell("*Practise:* [Double it](practice.ipynb#double-it)."), "practise"),
    lesson(2, "Weigh", "### What's a gram?\n\nSay $w = 1$.\n\n```python\n## No heading\n```"),
    new_code_cell("print('crumbs:', CRUMBS)"),
    tagged(new_markdown_cell("## Credits\n\nTo the oven."), "credits"),
]
EXERCISES = [
    new_markdown_cell("# Practice"),
    new_code_cell("from helpers.exercises import exercise"),
    new_markdown_cell("## Double it\n\n`double` · warm-up · 5 minutes · 2 points\n\nFind `twice`."),
    new_code_cell("@exercise\ndef double(rng):\n    return dict(n=rng.integers(3, 900))"),
    new_markdown_cell(
        "### Explain (1 point)\n\nWhy?\n\n### Hint 1\n\nAdd.\n\n### Hint 2\n\nOr multiply.\n\n"
        "### Solution\n\nThink of a xylophone."
    ),
    new_code_cell("quokka = 2 * double.n\nprint('NARWHAL'.lower())\ndouble.answer(twice=quokka)"),
    new_markdown_cell("### Model answer\n\nBecause of marzipan.\n\n### Marking"),
    new_code_cell(
        "double.mark(within=dict(twice=0.1), mistakes={'Squared.': dict(twice=double.n**2)})"
    ),
    new_markdown_cell("### Second method"),
    new_code_cell("zeppelin = double.n + double.n\ndouble.confirm(twice=zeppelin)"),
]
TEXT_FILES = {
    "_toc.yml": "format: jb-book\nroot: index\nchapters:\n- file: chapters/crumbs\n"
    "- file: chapters/practice\n- file: chapters/glossary\n",
    "index.md": "# A tiny book\n\nStart with [crumbs](chapters/crumbs.ipynb#lesson-1-sweep).\n",
    "chapters/glossary.md": "# Glossary\n\n## Baker's dozen\n\nThirteen. "
    "See [piles](crumbs.ipynb#piles).\n",
    "helpers/__init__.py": "CRUMBS = 7\n",
}


def write_tiny_book(root: Path) -> Book:
    shutil.copytree(REAL_BOOK.root / "_static", root / "_static")
    for folder in ("chapters", "helpers"):
        (root / folder).mkdir()
    shutil.copytree(REAL_BOOK.helpers / "backstage", root / "helpers/backstage")
    for name in ("_config.yml", "helpers/exercises.py"):
        shutil.copy(REAL_BOOK.root / name, root / name)
    for name, text in TEXT_FILES.items():
        (root / name).write_text(text, encoding="utf-8")
    write_notebook(root / "chapters/crumbs.ipynb", CHAPTER)
    write_notebook(root / "chapters/practice.ipynb", EXERCISES)
    return Book(root)


def write_notebook(path: Path, cells: list[NotebookNode]) -> None:
    path.write_bytes(notebook_bytes(new_notebook(cells=cells, metadata=IN_PYTHON)))
