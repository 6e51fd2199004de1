"""The versions that marks files of format 1 carry, so that those marks still find their work.

Each is a digest of the text from a marker to the next marker, code cell or handed-out cell.
"""

import json
import re
from contextlib import suppress
from pathlib import Path

from breadwater.exercises.key import Key
from helpers.backstage.handed_in import WRITTEN_MARKER, WRITTEN_PLACEHOLDER, Cell, digest

_LONGEST = 20_000
_STATEMENT = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_PICTURE = re.compile(r"(?:data:image/|attachment:)[^)\s\"]*")


def written_versions(cells: list[Cell], key: Key) -> dict[str, str]:
    columns = {q.slug: q.written_column for q in key.questions if q.written_points}
    texts: dict[str, list[str]] = {slug: [] for slug in ("", *columns)}
    current = ""
    for cell in cells:
        source = cell.source
        if cell.is_code:
            source = "\n".join(line[:1000] for line in source.split("\n"))
        before, *marked = WRITTEN_MARKER.split(source)
        is_code = cell.is_code and (not current or _STATEMENT.search(source))
        if not marked and (is_code or digest(source) in key.handed_out):
            current = ""
            continue
        names = [name.lower() for name in marked[::2]] or [current]
        for name, text in zip([names[0], *names], [before, *marked[1::2]], strict=False):
            current = name if name in columns else ""
            texts[current].append(text.replace(WRITTEN_PLACEHOLDER, "").strip())
    return {
        column: f"v{digest(_joined(texts[slug]) or _joined(texts['']))}"
        for slug, column in columns.items()
    }


def _joined(pieces: list[str]) -> str:
    text = "\n\n".join(dict.fromkeys(filter(None, pieces)))
    text = _PICTURE.sub("a picture: open the notebook to see it", text)
    cut = "\n[Cut short: open the notebook for the rest.]" * (len(text) > _LONGEST)
    return text[:_LONGEST] + cut


def handed_out_code(key_file: Path) -> list[str]:
    """Digests of the code cells that students got, which a key of format 1 does not list."""
    found = []
    for path in key_file.resolve().parent.parent.glob("student/*.ipynb"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            found += [digest("".join(c["source"])) for c in cells if c["cell_type"] == "code"]
    return found
