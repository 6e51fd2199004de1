"""Score one submission against the key."""

from typing import NamedTuple

from breadwater.course.key import Key, Question, digest
from breadwater.course.submission import Submission
from helpers.exercises import judge


class Part(NamedTuple):
    name: str
    value: float | None
    right: bool
    message: str


class Written(NamedTuple):
    text: str
    located: bool  # False when the text is only what might be the answer
    elsewhere: str = ""  # the student's other text, in which the answer may go on

    @property
    def blank(self) -> bool:
        return self.located and not self.text

    @property
    def version(self) -> str:
        # The letter stops a spreadsheet from reading the digest as a number.
        return f"v{digest(self.text)}"


def check_answers(key: Key, question: Question, submission: Submission) -> list[Part]:
    """The latest value of each part, judged on the data of the ID that it was recorded under."""
    records = [record for record in submission.records if record.exercise == question.slug]
    latest = {part: record for record in records for part in record.answer}
    parts = []
    for name in question.parts:
        if record := latest.get(name):
            variant, value = key.variant(question, record.student), record.answer[name]
            parts.append(Part(name, value, *judge(variant, name, value)))
        elif question.slug in submission.unrecorded:
            parts.append(Part(name, None, False, "Not recorded: the cell failed or was not run."))
        else:
            parts.append(Part(name, None, False, "Not answered."))
    return parts


def written_answer(question: Question, submission: Submission) -> Written:
    """The text under the marker. Failing that, stray text is offered, so that none scores 0."""
    text = submission.written.get(question.slug)
    if text or (text == "" and not submission.stray_text):
        return Written(text, located=True, elsewhere=submission.stray_text)
    return Written(submission.stray_text, located=False)
