"""The notebook's last cell, which tells the student what the grader will find."""

import json
import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from helpers.backstage.handed_in import (
    PRIVATE_OUTPUTS,
    Outline,
    Reading,
    ids_used,
    is_unrecorded,
    missing_parts,
    read_notebook,
)
from helpers.backstage.records import Record

COLAB_PATIENCE = 60  # seconds; Colab's own five are too few for a notebook full of plots


class Copy(NamedTuple):
    """The notebook as it could be read."""

    where: str
    time: datetime
    reading: Reading


def own_notebook(outline: Outline) -> Copy | None:
    """The running notebook: as it is open on Colab, and as last saved in Jupyter."""
    try:
        try:
            colab = import_module("google.colab._message")
            notebook = colab.blocking_request("get_ipynb", timeout_sec=COLAB_PATIENCE)["ipynb"]
            where, time = "this notebook", datetime.now(UTC)
        except ImportError:
            path = Path(os.environ["JPY_SESSION_NAME"])
            notebook, where = json.loads(path.read_bytes()), f"{path.name} as last saved"
            time = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return Copy(where, time, read_notebook(notebook, outline))
    except Exception:  # Neither route is promised, and the report must not fail with them.
        return None


def on_numbers(
    assignment: str, outline: Outline, printed: Sequence[Record], copy: Copy | None
) -> Iterator[str]:
    """Report on an assignment's records. `printed` are those made since the kernel started."""
    saved = [r for r in copy.reading.records if r.assignment == assignment] if copy else []
    unsaved = [record for record in printed if not copy or record.time > copy.time]
    records = saved + unsaved
    # Cells that have run since the last save have overwritten records that are still in the file.
    current = list({record.exercise: record for record in records}.values()) if unsaved else saved
    current.sort(key=lambda record: record.time)
    ids = ids_used(current, copy.reading.typed_ids if copy and not unsaved else [])
    if len(ids) > 1:
        used = ", ".join(student or "(none)" for student in ids)
        yield f"More than one ID is in use: {used}. Check yours, then run all the cells again."
    elif not ids and (copy or printed):
        yield "Your ID is missing. Type it at the top, then run all the cells."
    if copy and copy.reading.private_outputs:
        yield PRIVATE_OUTPUTS

    to_do = {}
    for name, parts in outline.parts.items():
        if missing := ", ".join(missing_parts(name, parts, records)):
            if not copy:
                to_do[name] = f"{missing} not given since the last restart"
            elif is_unrecorded(name, outline, records, copy.reading.work[name]):
                to_do[name] = f"typed but not recorded ({missing}). Run {name}.answer(...) as code."
            else:
                to_do[name] = f"unanswered ({missing})"
    if copy or not to_do:
        yield f"{len(outline.parts) - len(to_do)} of {len(outline.parts)} exercises recorded."
    else:
        yield 'Code cannot see this notebook here. Look for a line "Recorded" under each of these:'
    yield from (f"  {name}: {note}" for name, note in to_do.items())
    if copy and unsaved:
        yield "Save the notebook before you hand it in: the latest answers are not in its file yet."


def on_words(outline: Outline, copy: Copy | None) -> Iterator[str]:
    if not outline.written:
        return
    if not (copy and outline.handed_out):
        yield "Code cannot see text cells here, so look over your written answers yourself:"
        yield from (f"  {name}" for name in outline.written)
        return
    answers = copy.reading.written
    found = sum(bool(answer.located and answer.cells) for answer in answers.values())
    yield f"{found} of {len(answers)} written answers in {copy.where}."
    for name, answer in answers.items():
        marker = f'the line "Written answer: {name}"'
        if answer.blank:
            yield f"  {name}: nothing under {marker}"
        elif not answer.cells:
            yield f"  {name}: cannot find {marker}"
        elif not answer.located:
            yield f"  {name}: some words elsewhere may be your answer. Put it under {marker}"
