"""What a student's notebook runs: it hands out the givens, then checks or records answers."""

import base64
import json
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from IPython.display import display

from helpers.backstage import last_cell
from helpers.backstage.givens import Givens, as_numbers
from helpers.backstage.handed_in import Outline
from helpers.backstage.judging import judge
from helpers.backstage.records import Record, read_records
from helpers.backstage.variants import Data, Numbers, clean_id, fill_in, in_prose, pick

# The ID for which each assignment last showed givens. This outlives a Workbook's cell run again.
_shown_for: dict[str, str] = {}


@dataclass
class Attempt:
    """One opening of an exercise, and the answers given since."""

    name: str
    student: str
    parts: list[str]
    index: int
    variant: Data
    given: Numbers = field(default_factory=dict)

    @property
    def blank(self) -> list[str]:
        return [part for part in self.parts if part not in self.given]

    @property
    def wrong(self) -> list[str]:
        """For practice only: an assignment carries no answers."""
        return [p for p, value in self.given.items() if not judge(self.variant, p, value).right]


class Task(Givens):
    """An exercise as a student meets it."""

    def __init__(self, workbook: "Workbook", attempt: Attempt) -> None:
        self._workbook, self._attempt = workbook, attempt
        super().__init__(attempt.name, attempt.variant["givens"])

    def answer(self, /, *unnamed: Any, **parts: Any) -> None:
        """Give your answer, or some parts of it. The latest value of each part counts."""
        workbook, attempt = self._workbook, self._attempt
        self._require_names(unnamed, parts)
        numbers, faults = {}, []
        for part, value in parts.items():
            try:
                numbers.update(as_numbers({part: value}))
            except ValueError as fault:
                faults.append(str(fault))
        attempt.given.update(numbers)
        if not workbook.assignment:
            self._print_verdicts(numbers)
        elif attempt.given:
            # Running a cell again wipes its last record, so each record holds every part so far.
            workbook.record(exercise=attempt.name, answer=attempt.given, student=attempt.student)
            if not attempt.student or attempt.student != workbook.student:
                print("These are not your numbers. Type your ID at the top and run all the cells.")
        if faults:
            raise ValueError("; ".join(faults))
        if attempt.blank:
            print(f"Not answered yet: {', '.join(attempt.blank)}.")

    def confirm(self, /, *unnamed: Any, **parts: Any) -> None:
        """Check the result of a second method. It does not replace your answer."""
        self._require_names(unnamed, parts)
        if self._workbook.assignment:
            print(f"Nothing was checked or recorded. Use {self._attempt.name}.answer(...).")
        else:
            self._print_verdicts(as_numbers(parts))

    def _require_names(self, unnamed: tuple[Any, ...], parts: Data) -> None:
        name, asked = self._attempt.name, self._attempt.parts
        if unnamed:
            blanks = ", ".join(f"{part}=..." for part in asked)
            raise TypeError(f"Name each part, as in {name}.answer({blanks}).")
        if unknown := [part for part in parts if part not in asked]:
            raise ValueError(f"{name} asks for {', '.join(asked)}, not {unknown[0]}.")

    def _print_verdicts(self, numbers: Numbers) -> None:
        for part, value in numbers.items():
            print(f"{part} = {value:.6g}: {judge(self._attempt.variant, part, value).message}")


class Workbook:
    """The exercises of one notebook. An assignment records answers; practice checks them."""

    def __init__(self, packed: str) -> None:
        contents = json.loads(zlib.decompress(base64.b64decode(packed)))
        self.assignment: str = contents["assignment"]
        self.exercises: Data = contents["exercises"]
        self.written: list[str] = contents["written"]
        self.student = ""
        self.attempts: dict[str, Attempt] = {}
        self.records: list[Record] = []
        self.handed_out = ""  # the digests of our cells, to tell them from the student's

    def sign(self, student: object) -> None:
        """Say who you are, which decides the numbers that you get."""
        self.student = clean_id(student)
        self.record(student=self.student)
        if not self.student:
            print("Type your ID between the quotes and run this cell again: it sets your numbers.")
        elif _shown_for.get(self.assignment, self.student) != self.student:
            print("Your ID has changed, so your numbers have changed too.")
            print("Run all the cells, and work out again any answer that you typed as a number.")
        else:
            print("Your numbers depend on this ID. If you correct it, they change.")

    def open(self, name: str) -> Task:
        """Show an exercise with your givens, and return it."""
        entry = self.exercises[name]
        index = pick(self.assignment, name, self.student, len(entry["variants"]))
        attempt = Attempt(name, self.student, entry["parts"], index, entry["variants"][index])
        self.attempts[name] = attempt
        _shown_for[self.assignment] = self.student
        if "statement" in entry:
            text = fill_in(entry["statement"], in_prose(attempt.variant["givens"], attempt.parts))
            display({"text/markdown": text, "text/plain": text}, raw=True)
        return Task(self, attempt)

    def record(self, **fields: Any) -> None:
        """Print the line that the grader reads from your saved notebook."""
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        line = f"Recorded {json.dumps({**fields, 'assignment': self.assignment, 'time': now})}"
        self.records += read_records([line])
        print(line)

    def report(self) -> None:
        """List what is still to do."""
        parts = {name: entry["parts"] for name, entry in self.exercises.items()}
        outline = Outline(parts, self.written, self.handed_out.split())
        copy = last_cell.own_notebook(outline)
        if self.assignment:
            print(*last_cell.on_numbers(self.assignment, outline, self.records, copy), sep="\n")
        else:
            self._report_practice()
        for line in last_cell.on_words(outline, copy):
            print(line)

    def _report_practice(self) -> None:
        to_do = dict.fromkeys(self.exercises, "not run since a restart, so run all the cells")
        for name, attempt in self.attempts.items():
            if attempt.blank:
                to_do[name] = f"unanswered ({', '.join(attempt.blank)})"
            elif attempt.wrong:
                to_do[name] = f"not right yet ({', '.join(attempt.wrong)})"
            else:
                del to_do[name]
        print(f"{len(self.exercises) - len(to_do)} of {len(self.exercises)} exercises right.")
        for name, note in to_do.items():
            print(f"  {name}: {note}")
