"""The answer key: plain data from which an assignment grades the same in any later release."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from breadwater.errors import UserError
from helpers.backstage.variants import Data, fill_in, in_prose, pick

# In format 1 every wrong part loses its points. From 2 on, a named mistake is charged once.
FORMAT = 2
KEY_FILE = "key.json"
EARLIER_KEY_FILE = "key_before_correction.json"


@dataclass(frozen=True)
class Question:
    """What grading needs to know about one exercise."""

    slug: str
    title: str
    auto_points: int
    written_points: int
    prompt: str
    model_answer: str
    parts: list[str]
    variants: list[Data]
    # Markdown. A key of format 1 has neither until it is corrected.
    statement: str = ""
    solution: str = ""  # as far as the answer, so that it holds for every variant

    def statement_for(self, variant: Data | None) -> str:
        """The statement with one student's numbers in it. Arrays stay as names."""
        return fill_in(self.statement, in_prose(variant["givens"], self.parts) if variant else {})

    @property
    def auto_column(self) -> str:
        return f"{self.slug} auto" if self.written_points else self.slug

    @property
    def written_column(self) -> str:
        return f"{self.slug} written" if self.auto_points else self.slug


@dataclass(frozen=True)
class Key:
    assignment: str
    questions: list[Question]
    handed_out: list[str]  # digests of our own cells (in format 1, of text cells only)
    format: int = FORMAT

    @property
    def name(self) -> str:
        return self.assignment.rpartition("-")[0]

    @property
    def columns(self) -> dict[str, int]:
        """The gradebook's columns, and the points that each is worth."""
        return {
            column: points
            for question in self.questions
            for column, points in (
                (question.auto_column, question.auto_points),
                (question.written_column, question.written_points),
            )
            if points
        }

    def variant(self, question: Question, student: str) -> Data:
        index = pick(self.assignment, question.slug, student, len(question.variants))
        return question.variants[index]

    def to_bytes(self) -> bytes:
        return (json.dumps({"format": self.format} | asdict(self)) + "\n").encode()


def find_key(assignment: Path) -> Path:
    """The key of an assignment's folder, of its instructor/ folder, or the file itself."""
    for path in (assignment / "instructor" / KEY_FILE, assignment / KEY_FILE, assignment):
        if path.is_file():
            return path
    raise UserError(
        f"{assignment} has no instructor/{KEY_FILE}. "
        "Give the folder that `breadwater assign` wrote first, and the submissions second."
    )


def read_key(path: Path) -> Key:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] not in range(1, FORMAT + 1):
            raise UserError(
                f"{path} has format {data['format']}, and this release reads up to {FORMAT}. "
                "Upgrade bread-and-water."
            )
        questions = [Question(**question) for question in data["questions"]]
        return Key(data["assignment"], questions, data["handed_out"], data["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is not an answer key, or is damaged: {error}") from error
