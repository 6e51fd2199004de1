"""A submission's written answers."""

from typing import NamedTuple

from breadwater.exercises.key import Question, digest
from breadwater.grade.submission import Submission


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


def written_answer(question: Question, submission: Submission) -> Written:
    """The text under the marker. Failing that, stray text is offered, so that none scores 0."""
    text = submission.written.get(question.slug)
    if text or (text == "" and not submission.stray_text):
        return Written(text, located=True, elsewhere=submission.stray_text)
    return Written(submission.stray_text, located=False)
