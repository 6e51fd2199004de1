"""Quick questions. In a notebook each option is a fold, and its reply is inside."""

import re
from typing import NamedTuple

from nbformat import NotebookNode

from breadwater.errors import UserError

QUESTION = re.compile(r"\*\*Quick question\.\*\* (?P<prompt>.+?)\n\n(?=<details>)", re.DOTALL)
OPTION = re.compile(
    r"<details>\n<summary>(?P<text>.+?)</summary>\n\n"
    r"\*\*(?P<verdict>Yes|No)\.\*\* (?P<reply>.+?)\n\n</details>",
    re.DOTALL,
)


class Option(NamedTuple):
    text: str  # HTML with no mathematics, which a fold's title cannot show
    right: bool
    reply: str  # Markdown


class QuickQuestion(NamedTuple):
    prompt: str  # Markdown
    options: list[Option]


def quick_question(cell: NotebookNode) -> QuickQuestion:
    """Read a cell tagged `question`."""
    asked = QUESTION.match(cell.source)
    options = [
        Option(found["text"], found["verdict"] == "Yes", found["reply"])
        for found in OPTION.finditer(cell.source)
    ]
    all_read = len(options) == cell.source.count("<details>") > 1
    if not (asked and all_read and sum(option.right for option in options) == 1):
        raise UserError(
            "A quick question starts with **Quick question.** and has a fold for each option. "
            f"One reply starts **Yes.** and the others **No.** Check this one: {cell.source:.80}"
        )
    return QuickQuestion(asked["prompt"], options)
