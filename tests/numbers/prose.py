"""Hold the numbers that a notebook quotes to independent values, and to its own outputs."""

import json
import re
from pathlib import Path

CHAPTERS = Path(__file__).parents[2] / "chapters"


def text_of(chapter):
    """A chapter's prose with its alt text, and the code and outputs that a reader sees."""
    prose, work = [], []
    for cell in json.loads((CHAPTERS / f"{chapter}.ipynb").read_bytes())["cells"]:
        if "remove-cell" in cell["metadata"].get("tags", []):
            continue
        (prose if cell["cell_type"] == "markdown" else work).append("".join(cell["source"]))
        prose.append(cell["metadata"].get("mystnb", {}).get("image", {}).get("alt", ""))
        for output in cell.get("outputs", []):
            work.append("".join(output.get("text") or output["data"].get("text/plain", "")))
    return "\n".join(prose).replace("\xa0", " "), "\n".join(work)


def roughly(phrase, quoted, computed, within):
    """A phrase that gives a number in words, once the number has been checked."""
    assert abs(computed - quoted) <= within, (phrase, computed)
    return phrase


def precise_numbers(text):
    return set(re.findall(r"(?<!Figure )\b\d+\.\d\d+", text))


def check_quoted_numbers(chapter, phrases, conventions=(), worked_out_in_the_prose=()):
    """Each phrase is in the prose, and each precise number is in a phrase and in an output."""
    prose, work = text_of(chapter)
    missing = [phrase for phrase in phrases if phrase not in prose]
    assert not missing, missing
    quoted = precise_numbers(prose) - set(conventions)
    assert quoted - precise_numbers(" ".join(phrases)) == set()
    shown = [float(number) for number in precise_numbers(work)]
    for number in quoted - set(worked_out_in_the_prose):
        assert number in {f"{value:.{len(number.split('.')[1])}f}" for value in shown}, number
