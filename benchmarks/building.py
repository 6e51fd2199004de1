"""Build a copy of the book cold, after a change of prose, and after a change in helpers."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ROOT, Row, cold, run

EDITS = {
    "cold": None,
    "prose changed": ("chapters/globe.ipynb", "A trained seal", "A willing seal"),
    "helpers changed": ("helpers/globe.py", "The globe toss", "Tossing a globe"),
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder) / "book"
        shutil.copytree(ROOT, book, ignore=shutil.ignore_patterns(".*", "_build"))
        for size, edit in EDITS.items():
            if edit:
                path, old, new = book / edit[0], edit[1].encode(), edit[2].encode()
                if old not in path.read_bytes():
                    raise RuntimeError(f"{edit[0]} no longer says {edit[1]!r}.")
                path.write_bytes(path.read_bytes().replace(old, new))
            done = run(book, "breadwater", "build", "_build", env=cold(folder))
            note = f"{done.output.count('Running ')} notebooks run"
            yield Row("`breadwater build`", size, done.seconds, done.peak_mb, note)
