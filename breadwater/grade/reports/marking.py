"""The marking page: everything that waits for a person, as data for its scripts."""

import base64
import hashlib
from collections.abc import Iterable
from itertools import chain

from markupsafe import Markup

from breadwater.exercises.key import Key, Question
from breadwater.exercises.scoring import Part, auto_points, check_answers
from breadwater.grade.marks import FOR_THE_WHOLE, Mark
from breadwater.grade.reports.anonymity import unsigned
from breadwater.grade.reports.feedback import variant_of, verdict
from breadwater.grade.reports.pages import asset, givens, number, page, table
from breadwater.grade.reports.rendering import Renderer, preformatted, with_attachments
from breadwater.grade.reports.summary import needing_attention
from breadwater.grade.rows import Row
from breadwater.grade.submission import Status, Submission
from helpers.backstage.handed_in import Cell, digest
from helpers.backstage.variants import Data

SCRIPTS = ("marks.js", "comments.js", "dom.js", "answers.js", "students.js", "page.js")


def marking_page(key: Key, rows: list[Row], folder: str, renderer: Renderer) -> bytes:
    problems = {id(row): place for place, row in enumerate(needing_attention(rows))}
    rows = sorted(rows, key=lambda row: problems.get(id(row), len(problems)))
    queues = _Queues(key, rows, renderer)
    questions = [
        queue
        for question in key.questions
        for queue in (queues.written(question), queues.automatic(question))
        if queue["answers"]
    ]
    data = {
        "assignment": key.assignment,
        "folder": folder,
        "columns": key.columns,
        "questions": questions,
        "rows": [_student(key, row, id(row) in problems) for row in rows],
        "texts": list(queues.texts),
    }
    script = Markup("\n").join(map(asset, SCRIPTS))
    return page(
        "marking.html",
        key,
        data=data,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        pictures=renderer.pictures_in("".join(queues.texts)),
    )


class _Queues:
    """The answers to each question. Each distinct piece of HTML is sent once, and has a number."""

    def __init__(self, key: Key, rows: list[Row], renderer: Renderer) -> None:
        self.key, self.rows, self.renderer = key, rows, renderer
        self.markable = [
            (index, row)
            for index, row in enumerate(rows)
            if row.student and not row.excused and row.overall is None
        ]
        self.texts: dict[str, int] = {}

    def written(self, question: Question) -> Data:
        column = question.written_column
        answers = []
        for index, row in self.markable:
            written = row.written.get(column)
            if written and (not written.blank or column not in row.points):
                text = with_attachments(written.text, written.attachments)
                html = self.renderer.markdown(unsigned(text, row))
                code = [cell for cell in _work(row, question) if cell.is_code]
                answer = self._answer(question, index, html, code) | {"typed": self._markdown(text)}
                # Whether a stray text is an answer depends on the work around it.
                answers.append(answer | dict.fromkeys(["doubtful", "alone"], not written.located))
        return self._queue(question, column, answers) | {
            "prompt": self._markdown(question.prompt),
            "model": self._markdown(question.model_answer),
        }

    def automatic(self, question: Question) -> Data:
        """The numbers that could not be scored, such as those of a cell that was not run."""
        column = question.auto_column
        answers = []
        for index, row in self.markable:
            if column in row.parts and (column not in row.points or column in row.marks):
                html = _parts(row.parts[column], variant_of(self.key, question, row))
                cells = _work(row, question)
                answers.append(self._answer(question, index, html, cells) | {"alone": True})
        return self._queue(question, column, answers) | {
            "automatic": True,
            "prompt": self._markdown("Look at the work, and give the points for its numbers."),
            "model": self._markdown(question.solution),
        }

    def _queue(self, question: Question, column: str, answers: list[Data]) -> Data:
        # The roster's order would give the names away, and always tire the marker at the same one.
        answers.sort(key=lambda answer: digest(column + self.rows[answer["row"]].student))
        return {
            "column": column,
            "title": question.title,
            "worth": self.key.columns.get(column),
            "statement": self._markdown(question.statement),
            "answers": answers,
        }

    def _answer(self, question: Question, index: int, html: Markup, cells: list[Cell]) -> Data:
        numbers = givens(variant_of(self.key, question, self.rows[index])["givens"])
        work = Markup().join([preformatted(numbers), *map(self._cell, cells)])
        return {"row": index, "text": self._number(html), "work": self._number(work)}

    def _cell(self, cell: Cell) -> Markup:
        if not cell.is_code:
            return self.renderer.markdown(with_attachments(cell.source, cell.attachments))
        outputs = map(self.renderer.output, cell.outputs)
        return Markup().join([preformatted(cell.source, "code"), *outputs])

    def _markdown(self, text: str) -> int:
        return self._number(self.renderer.markdown(text))

    def _number(self, html: Markup) -> int:
        return self.texts.setdefault(str(html), len(self.texts))


def _work(row: Row, question: Question) -> list[Cell]:
    return row.counted.work[question.slug] if row.counted else []


def _parts(parts: list[Part], variant: Data) -> Markup:
    rows = [
        [part.name, number(part.value), number(variant["answer"][part.name]), verdict(part)]
        for part in parts
    ]
    return table(["Part", "Recorded", "Key", "Result"], rows)


def _student(key: Key, row: Row, problem: bool) -> Data:
    decidable = [*key.columns, *FOR_THE_WHOLE] if row.student else []
    return {
        "student": row.student,
        "name": row.name,
        "file": row.file,
        "status": row.status,
        "problem": problem and row.status is not Status.NOT_SUBMITTED,
        # Marking a written answer settles no problem, unless the problem is with its mark.
        "routine": [column for column in row.to_mark if column not in row.disputed],
        "notes": row.notes,
        "late": row.late,
        "penalty": row.penalty,
        "total": row.total,
        "points": row.points,
        "versions": {column: row.version(column) for column in decidable},
        "lines": _lines(line for line in row.lines if line.column),
        "counting": _lines(chain(row.marks.values(), *row.disputed.values())),
        "files": [_file(key, row, submission) for submission in row.files],
    }


def _lines(marks: Iterable[Mark]) -> list[Data]:
    """Each line once, although every file that a marker saves repeats the earlier ones."""
    distinct = {(mark.id, mark.student, mark.points): mark for mark in marks}
    return [
        {
            "id": mark.id,
            "student": mark.student,
            "exercise": mark.column,
            "points": number(mark.points),
            "comment": mark.comment,
            "source": mark.source,
        }
        for mark in distinct.values()
    ]


def _file(key: Key, row: Row, submission: Submission) -> Data:
    facts = ["This one counts"] if submission is row.counted and len(row.files) > 1 else []
    facts.append(f"ID typed: {submission.student or 'none'}")
    facts += filter(None, [submission.status, "late" * submission.sender.late, submission.when_run])
    if submission.records and submission is not row.counted:
        points = sum(
            auto_points(question, check_answers(key, question, submission.records))
            for question in key.questions
            if question.auto_points
        )
        facts.append(f"its numbers would earn {number(points)}")
    lines = [
        line
        for line in row.lines
        if line.file in submission.spellings and line.version in ("", submission.version)
    ]
    owners = {line.student: line for line in lines if not line.replaced}
    return {
        "file": submission.file,
        "version": submission.version,
        "facts": " · ".join(facts),
        "lines": _lines(lines),
        "counting": _lines(owners.values()),
    }
