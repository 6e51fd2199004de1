"""Read a student's notebook without running it, for the grader and for the notebook's last cell.

Whatever the student typed between one exercise's heading and the next belongs to that exercise.
An answer is blank only if nothing there could be one.
"""

import ast
import hashlib
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from helpers.backstage.records import Record, read_records
from helpers.backstage.variants import Data, clean_id

WRITTEN_MARKER = re.compile(r"^[#*_ ]*+written answer: *+`?(\w+)[`*]*", re.MULTILINE | re.I)
WRITTEN_PLACEHOLDER = "*Double-click and write here. Keep the line above.*"
PRIVATE_OUTPUTS = (
    "Colab saves this notebook without its outputs. Under Edit > Notebook settings, "
    'untick "Omit code cell output when saving this notebook", and run all the cells.'
)

_HEADING = re.compile(r"^`(\w+)` *[·,] *(?:warm-up|practice|challenge)\b", re.MULTILINE)
_OPENS = re.compile(r"workbook\.open\([\"'](\w+)")
_ANSWERS = re.compile(r"\b(\w+)\.answer\(")
_TYPED_ID = re.compile(r"""^student_id *= *(?:"([^"\n]*)"|'((?:\\'|[^'\n])*)'|(\d+)\b)""", re.M)
_COLAB_BADGE = re.compile(
    r"<a [^<>]*><img [^<>]*colab-badge\.svg[^<>]*></a>"
    r"|\[!\[Open In Colab\]\([^()]*\)\]\([^()]*\)"
)
# What is left of our code in a cell that the student was meant to edit.
_OUR_CODE = re.compile(
    r"^# (?:Work here, then replace each \.\.\. below\.|Run this cell to see the question.*)"
    r"|^# Assignment \S+(?: Type your ID between the quotes\.)?|^student_id *=.*"
    r"|^(?:\w+ = )?workbook\.\w+\([\w\"']*\)|^\w+\.answer\((?:\w++ *= *\.\.\.|[\s,])*+\)",
    re.MULTILINE,
)
_OUR_OUTPUT = re.compile(r"^(?:Recorded \{|Not answered yet: ).*", re.MULTILINE)
_REMARK = re.compile(r"^[^#\n]*#.*\d", re.MULTILINE)


class Cell(NamedTuple):
    kind: str
    source: str
    outputs: list[Data]
    attachments: Data

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @property
    def printed(self) -> str:
        streams = [out for out in self.outputs if "text" in out and out.get("name") != "stderr"]
        return "".join("".join(stream["text"]) for stream in streams)


class Written(NamedTuple):
    """The cells that hold a written answer."""

    cells: list[Cell]
    located: bool  # False if they are only what might be the answer, or its place is gone

    @property
    def blank(self) -> bool:
        return self.located and not self.cells

    @property
    def text(self) -> str:
        """The answer as Markdown."""
        return "\n\n".join(
            f"````python\n{cell.source}\n````" if cell.is_code else cell.source
            for cell in self.cells
        )

    @property
    def attachments(self) -> Data:
        return {name: data for cell in self.cells for name, data in cell.attachments.items()}


class Outline(NamedTuple):
    """What was handed out."""

    parts: Mapping[str, Sequence[str]]  # of each exercise that asks for numbers
    written: Sequence[str]  # the exercises that ask for words
    handed_out: Collection[str]  # the digest of each cell


@dataclass
class Section:
    """What the student typed in one exercise."""

    cells: list[Cell] = field(default_factory=list)
    answer: list[Cell] = field(default_factory=list)  # text, and code below the written question
    strays: list[Cell] = field(default_factory=list)  # typed here, under another's marker
    has_marker: bool = False


@dataclass
class Reading:
    cells: list[Cell]
    records: list[Record]  # of any assignment, oldest first
    typed_ids: list[str]
    private_outputs: bool
    work: dict[str, list[Cell]]  # the student's own cells in each exercise
    written: dict[str, Written]


def digest(text: str) -> str:
    """A short name for a text, whatever its spacing."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:8]


def read_notebook(notebook: Data, outline: Outline) -> Reading:
    cells = [_cell(cell) for cell in notebook["cells"]]
    sections, outside = _divide(cells, outline)
    matches = [
        found
        for cell in cells
        if cell.is_code and "student_id" in cell.source
        for found in _TYPED_ID.findall(cell.source)
    ]
    typed_ids = [clean_id("".join(groups).replace("\\'", "'")) for groups in matches]
    colab = (notebook.get("metadata") or {}).get("colab") or {}
    return Reading(
        cells,
        read_records(cell.printed for cell in cells),
        list(filter(None, typed_ids)),
        bool(colab.get("private_outputs")),
        {name: section.cells for name, section in sections.items()},
        {
            name: _written(sections[name], outside, only_words=name not in outline.parts)
            for name in outline.written
        },
    )


def ids_used(records: Sequence[Record], typed: Sequence[str]) -> list[str]:
    """Each ID once, the latest last. Answers given with no ID count as given under a blank one."""
    used = [record.student for record in records if record.student or record.answer]
    ids = list(reversed(dict.fromkeys(reversed([*used, *typed]))))
    return ids if any(ids) else []


def missing_parts(name: str, parts: Sequence[str], records: Sequence[Record]) -> list[str]:
    given = {part for record in records if record.exercise == name for part in record.answer}
    return [part for part in parts if part not in given]


def is_unrecorded(
    name: str, outline: Outline, records: Sequence[Record], work: Sequence[Cell]
) -> bool:
    """Whether a part has no record although the student may have answered it."""
    missing = missing_parts(name, outline.parts[name], records)
    if not missing:
        return False
    gives_value = re.compile(rf"\b(?:{'|'.join(missing)})\W?(?: *[=:≈]| is) *+(?!\.\.\.|None)\S")
    for cell in work:
        if cell.is_code:
            recorded = f'"exercise": "{name}"' in cell.printed
            if not recorded or gives_value.search(cell.source) or _says_more(cell):
                return True
        # Words with no number are the explanation, where one was asked for.
        elif name not in outline.written or cell.attachments or re.search(r"\d", cell.source):
            return True
    return False


def _says_more(cell: Cell) -> bool:
    """Whether a cell shows anything but its record, or has a number in a comment."""
    shown = any("text" not in output for output in cell.outputs)
    return bool(shown or _OUR_OUTPUT.sub("", cell.printed).strip() or _REMARK.search(cell.source))


def _cell(cell: Data) -> Cell:
    # A notebook stores text as one string or as a list of lines, and join takes either.
    source = "".join(cell.get("source", ""))
    outputs = [dict(output) for output in cell.get("outputs") or []]
    return Cell(str(cell["cell_type"]), source, outputs, dict(cell.get("attachments") or {}))


def _divide(cells: list[Cell], outline: Outline) -> tuple[dict[str, Section], list[Cell]]:
    """The student's cells by exercise, and those that stand in none."""
    sections = {name: Section() for name in (*outline.parts, *outline.written)}
    outside: list[Cell] = []
    started = False
    heading = current = ""  # A marker that has been moved takes the text below it along.
    below_question = False
    for cell in cells:
        if cell.is_code and not started and not re.search(r"\.open\(|\.answer\(", cell.source):
            continue  # The set-up, which is most of the file.
        ours = digest(cell.source) in outline.handed_out
        opened = (_OPENS if cell.is_code else _HEADING).findall(cell.source)
        answered = [name for name in _ANSWERS.findall(cell.source) if name in sections]
        if named := [name for name in opened if name in sections] or answered * (not started):
            heading = current = named[0]
            started, below_question = True, False
        elif ours and cell.source.startswith("## "):
            heading = current = ""
        below_question |= cell.source.startswith("**Explain (")

        for marker, piece in _pieces(cell, sections):
            if marker:
                # A copy of a marker that is already answered names the wrong exercise.
                copied = heading and sections[marker].has_marker and sections[marker].answer
                current = heading if copied else marker
                sections[current].has_marker = started = below_question = True
            if ours or not (_OUR_CODE.sub("", piece.source).strip()):
                continue
            mentioned = [] if current else [n for n in outline.parts if n in piece.source.lower()]
            for name in {current, *answered, *mentioned} - {""}:
                sections[name].cells.append(piece)
            if not current:
                outside.append(piece)
            elif below_question or not piece.is_code:
                sections[current].answer.append(piece)
            if heading and heading != current:
                sections[heading].strays.append(piece)
    return sections, outside


def _pieces(cell: Cell, exercises: Collection[str]) -> Iterator[tuple[str, Cell]]:
    """The cell cut at each marker, with the exercise that the marker names."""
    text = _COLAB_BADGE.sub("", cell.source.replace(WRITTEN_PLACEHOLDER, ""))
    # "Written answer: No" names no exercise, so it is the student's own.
    markers = [found for found in WRITTEN_MARKER.finditer(text) if found[1].lower() in exercises]
    if not markers:
        yield "", cell._replace(source=text.strip())
    starts = [*(marker.start() for marker in markers), len(text)]
    above = text[: starts[0]].strip()
    for marker, end in zip(markers, starts[1:], strict=True):
        piece, above = f"{above}\n\n{text[marker.end() : end].strip()}", ""
        yield marker[1].lower(), cell._replace(source=piece.strip())


def _written(section: Section, outside: list[Cell], only_words: bool) -> Written:
    if section.answer:
        distinct = {
            (cell.source, *map(str, cell.attachments.values())): cell for cell in section.answer
        }
        return Written(list(distinct.values()), located=True)
    elsewhere = [*section.strays, *outside]
    maybe = [cell for cell in section.cells if only_words or _holds_words(cell)]
    maybe = maybe or [cell for cell in elsewhere if _holds_words(cell)]
    return Written(maybe, located=section.has_marker and not maybe)


def _holds_words(cell: Cell) -> bool:
    """Whether a cell is anything but plain code: text, a comment, a sentence in quotes."""
    code = _OUR_CODE.sub("", cell.source)
    if not cell.is_code or "#" in code:
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.walk(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    return any(" " in text or not text.isascii() for text in strings)
