"""Exercises that hand you your own numbers, then check or record your answers.

A student's notebook uses `Workbook`. A solution notebook uses `exercise`.
"""

import base64
import hashlib
import json
import math
import os
import re
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

Numbers = dict[str, float]
Data = dict[str, Any]  # whatever JSON can hold

WRITTEN_MARKER = re.compile(r"^[#*_ ]*+written answer: *+`?(\w+)[`*]*", re.MULTILINE | re.I)
WRITTEN_PLACEHOLDER = "*Double-click and write here. Keep the line above.*"


def clean_id(student: object) -> str:
    """An ID without the case, spaces and invisible characters that vary with typing."""
    return "".join(filter(str.isprintable, str(student))).replace(" ", "").lower()


def pick(assignment: str, name: str, student: str, choices: int) -> int:
    """Which variant of an exercise a student gets, on any machine."""
    text = f"{assignment}\n{name}\n{clean_id(student)}"
    return int(hashlib.sha256(text.encode()).hexdigest(), 16) % choices


def monte_carlo(sd: float, draws: int) -> float:
    """Four standard errors, which a mean of draws misses once in 16,000 tries."""
    return 4 * float(sd) / math.sqrt(draws)


def judge(variant: Data, part: str, value: float) -> tuple[bool, str]:
    """Whether one part of an answer is right, and what to tell the student."""
    right, tolerance = variant["answer"][part], variant["within"][part]
    if abs(value - right) <= tolerance:
        return True, "Right."
    slips = [(abs(value - w[part]), why) for why, w in variant["mistakes"].items() if part in w]
    distance, why = min(slips, default=(math.inf, ""))
    if distance <= tolerance:
        return False, why
    if 1 < value <= 100 and abs(value / 100 - right) <= tolerance < right <= 1:
        return False, "That looks like a percentage. Give it as a number between 0 and 1."
    return False, "That is not right yet."


def _numbers(parts: Data) -> Numbers:
    """The parts that have been filled in, each as one finite float."""
    numbers = {}
    for part, value in parts.items():
        if value is ... or value is None:
            continue
        try:
            numbers[part] = float(np.asarray(value).item())
        except (TypeError, ValueError):
            raise ValueError(f"{part} must be one number, not {value!r:.60}") from None
        if not math.isfinite(numbers[part]):
            raise ValueError(f"{part} must be a finite number, not {numbers[part]}")
    return numbers


def _own_cells() -> tuple[str, list[str]]:
    """Where the running notebook can be read, if anywhere, and the text of each of its cells."""
    try:
        try:
            colab = import_module("google.colab._message")
            where, notebook = "this notebook", colab.blocking_request("get_ipynb")["ipynb"]
        except ImportError:
            path = Path(os.environ["JPY_SESSION_NAME"])
            where, notebook = f"{path.name} as last saved", json.loads(path.read_bytes())
        return where, ["".join(cell["source"]) for cell in notebook["cells"]]
    except Exception:  # Neither route is promised, and the report must not fail with them.
        return "", []


class Exercise:
    """One exercise. Its givens are its attributes, and lists among them are arrays."""

    def __init__(self, name: str, variant: Data) -> None:
        self._name, self._variant = name, variant
        for given, value in variant["givens"].items():
            if hasattr(self, given):
                raise ValueError(f"A given cannot be called {given!r}: choose another name.")
            setattr(self, given, np.array(value) if isinstance(value, list) else value)
            shown = repr(value)
            if isinstance(value, list | str) and len(shown) > 300:
                size = " rows of ".join(map(str, np.shape(value) or [len(value)]))
                shown = f"{shown[:50].rsplit(',', 1)[0]} ... ({size} in all)"
            print(f"{name}.{given} = {shown}")


class Task(Exercise):
    """An exercise as a student meets it."""

    def __init__(self, workbook: "Workbook", name: str) -> None:
        entry = workbook.exercises[name]
        self._workbook, self._student, self._parts = workbook, workbook.student, entry["parts"]
        self._index = pick(workbook.assignment, name, self._student, len(entry["variants"]))
        self._answer: Numbers = {}
        super().__init__(name, entry["variants"][self._index])

    def answer(self, **parts: Any) -> None:
        """Give your answer, or some parts of it. The latest value of each part counts."""
        if unknown := [part for part in parts if part not in self._parts]:
            raise ValueError(f"{self._name} asks for {', '.join(self._parts)}, not {unknown[0]}.")
        numbers, faults = {}, []
        for part, value in parts.items():
            try:
                numbers.update(_numbers({part: value}))
            except ValueError as fault:
                faults.append(str(fault))
        self._answer.update(numbers)
        if not self._workbook.assignment:
            for part, value in numbers.items():
                print(f"{part} = {value:.6g}: {judge(self._variant, part, value)[1]}")
        elif self._answer:
            # Running a cell again wipes its last record, so each record holds every part so far.
            self._workbook.record(exercise=self._name, answer=self._answer, student=self._student)
            if not self._student or self._student != self._workbook.student:
                print("These are not your numbers. Type your ID at the top and run all the cells.")
        if faults:
            raise ValueError("; ".join(faults))
        if blank := self._blank():
            print(f"Not answered yet: {blank}.")

    def _blank(self) -> str:
        return ", ".join(part for part in self._parts if part not in self._answer)

    def _to_do(self) -> str:
        if self._student != self._workbook.student:
            return "your ID has changed, so run all the cells again"
        if blank := self._blank():
            return f"unanswered ({blank})"
        if self._workbook.assignment:
            return ""
        wrong = [p for p, value in self._answer.items() if not judge(self._variant, p, value)[0]]
        return f"not right yet ({', '.join(wrong)})" if wrong else ""


class Workbook:
    """The exercises of one notebook. An assignment records answers; practice checks them."""

    def __init__(self, packed: str) -> None:
        contents = json.loads(zlib.decompress(base64.b64decode(packed)))
        self.assignment: str = contents["assignment"]
        self.exercises: Data = contents["exercises"]
        self.written: list[str] = contents["written"]
        self.student = ""
        self.tasks: dict[str, Task] = {}

    def sign(self, student: object) -> None:
        """Say who you are, which decides the numbers that you get."""
        self.student = clean_id(student)
        self.record(student=self.student)
        if not self.student:
            print("Type your ID between the quotes and run this cell again: it sets your numbers.")

    def open(self, name: str) -> Task:
        """Show your givens for an exercise, and return it."""
        self.tasks[name] = Task(self, name)
        return self.tasks[name]

    def record(self, **fields: Any) -> None:
        """Print the line that the grader reads from your saved notebook."""
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        print("Recorded", json.dumps({**fields, "assignment": self.assignment, "time": now}))

    def report(self) -> None:
        """List what is still to do."""
        if self.assignment and not self.student:
            print("Your ID is missing. Type it at the top, then run all the cells.")
        to_do = dict.fromkeys(self.exercises, "not run since a restart, so run all the cells")
        to_do |= {name: task._to_do() for name, task in self.tasks.items()}
        done = sum(not note for note in to_do.values())
        print(f"{done} of {len(to_do)} exercises {'recorded' if self.assignment else 'right'}.")
        for name, note in to_do.items():
            if note:
                print(f"  {name}: {note}")
        if self.written:
            self._report_written()

    def _report_written(self) -> None:
        where, cells = _own_cells()
        filled: dict[str, bool] = {}
        for cell in cells:
            marked = WRITTEN_MARKER.split(cell.replace(WRITTEN_PLACEHOLDER, ""))[1:]
            for name, text in zip(map(str.lower, marked[::2]), marked[1::2], strict=True):
                filled[name] = filled.get(name, False) or bool(text.strip())
        if not filled:
            print("Code cannot see text cells here, so look over your written answers yourself:")
            print("\n".join(f"  {name}" for name in self.written))
            return
        blank = [name for name in self.written if not filled.get(name)]
        print(
            f"{len(self.written) - len(blank)} of {len(self.written)} written answers in {where}."
        )
        for name in blank:
            note = "nothing under" if name in filled else "cannot find"
            print(f'  {name}: {note} the line "Written answer: {name}"')


class Solution(Exercise):
    """An exercise as its author writes it: the answer given here becomes the key."""

    def answer(self, **parts: Any) -> None:
        """State the right answer."""
        self._variant["answer"] = _numbers(parts)
        for part, value in self._variant["answer"].items():
            print(f"{part} = {value:.5g}")

    def mark(self, within: Numbers, mistakes: dict[str, Numbers]) -> "Solution":
        """State each part's tolerance, and the values that likely mistakes lead to."""
        parts = self._variant["answer"].keys()
        if within.keys() != parts or any(wrong.keys() - parts for wrong in mistakes.values()):
            raise ValueError(f"`within` needs each of {list(parts)}; mistakes may use no others.")
        self._variant["within"] = _numbers(within)
        self._variant["mistakes"] = {why: _numbers(wrong) for why, wrong in mistakes.items()}
        return self

    def confirm(self, **parts: Any) -> None:
        """Fail unless a second method reaches the same answer."""
        self._second = _numbers(parts)
        for part, value in self._second.items():
            if not judge(self._variant, part, value)[0]:
                right, tolerance = self._variant["answer"][part], self._variant["within"][part]
                raise AssertionError(f"{part}: {value:g} is not within {tolerance:g} of {right:g}")
        print(f"The two methods agree on {', '.join(self._second)}.")

    def _repr_mimebundle_(self, **_: Any) -> tuple[Data, Data]:
        # The practice notebook takes its check from this output's metadata.
        return {"text/plain": f"Marking for {self._name}"}, {"variant": self._variant}


def _as_list(array: Any) -> Any:
    if not hasattr(array, "tolist"):
        raise TypeError(f"A given is a number, text, list or array, not a {type(array).__name__}.")
    return array.tolist()


def exercise(draw: Callable[[np.random.Generator], Data], variant: int = 0) -> Solution:
    """Turn a function that draws givens into an exercise. Variant 0 is the worked example."""
    drawn = draw(np.random.default_rng([zlib.crc32(draw.__name__.encode()), variant]))
    givens = json.loads(json.dumps(drawn, default=_as_list))
    return Solution(draw.__name__, {"givens": givens})
