"""Name each file handed in, so that a line of the marks file can never move to another one."""

from collections import Counter
from collections.abc import Sequence

MAX_NAME_LENGTH = 400


def tidy(name: str) -> str:
    """A name as it comes back from a spreadsheet."""
    return " ".join(name.replace("\\", "/").split())[-MAX_NAME_LENGTH:]


def spellings(source: str, name: str) -> list[str]:
    """Every way to refer to a file: the end of its path, from any folder or zip on."""
    parts = f"{source}/{name}".split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def distinct(files: Sequence[tuple[str, str]]) -> list[str]:
    """For each source and name, the plainest spelling that fits no other file."""
    fits = Counter(spelling for file in files for spelling in spellings(*file))
    seen: Counter[str] = Counter()
    names = []
    for source, name in files:
        full = f"{source}/{name}"
        seen[full] += 1  # Even one zip can hold a name twice.
        choices = [spelling for spelling in (name, full) if fits[spelling] == 1]
        names.append(choices[0] if choices else f"{full} ({seen[full]})")
    return names
