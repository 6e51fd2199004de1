"""Keep students' names out of what markers and the class see."""

import re
from collections.abc import Iterable

from breadwater.grade.rows import Row
from breadwater.grade.tables import WORD, words

SHORTEST_LONE_ID = 6  # A shorter one could be an answer.
_PHRASE_END = re.compile(r"(\n|[.!?] | [-–—] | by )")
_LABELS = {"by", "id", "is", "my", "name", "number", "signed", "student"}


def identifying_words(rows: Iterable[Row]) -> set[str]:
    own = (f"{row.name} {row.student.partition('@')[0]}" for row in rows)
    return {word for text in own for word in words(text) if len(word) > 1}


def unsigned(text: str, row: Row) -> str:
    """The text less any signature: a line or sentence that says only who the student is.

    A name may also be a word, and an ID a number, so among other words both stay.
    """
    ids = [row.student, *(row.counted.ids if row.counted else [])]
    name = set(words(row.name))
    own = name | set(words(" ".join(ids)))
    lone_ids = [student for student in ids if len(student) >= SHORTEST_LONE_ID]

    def hidden(phrase: str) -> str:
        found = set(words(phrase))
        signs = len(found & name) > 1 or any(student in phrase.lower() for student in lone_ids)
        if not (signs and found <= own | _LABELS):
            return phrase
        return WORD.sub(lambda word: "[name]" if own & set(words(word[0])) else word[0], phrase)

    return "".join(map(hidden, _PHRASE_END.split(text)))
