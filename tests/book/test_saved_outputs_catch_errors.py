"""The comparison with saved outputs is worth having only if a wrong number fails it."""

import os
import shutil
import subprocess
import sys

import pytest
from tiny_book import REAL_BOOK, write_notebook

from breadwater.book import read_notebook

UPDATE = "stats.beta(a + water, b + land)"


@pytest.mark.parametrize(
    ("update", "passes"), [(UPDATE, True), ("stats.beta(a + water + 1, b + land)", False)]
)
def test_a_wrong_beta_parameter_turns_the_globe_chapter_red(tmp_path, update, passes):
    globe = shutil.copytree(REAL_BOOK.helpers, tmp_path / "helpers") / "globe.py"
    globe.write_text(globe.read_text(encoding="utf-8").replace(UPDATE, update), encoding="utf-8")
    cells = read_notebook(REAL_BOOK.root / "chapters/globe.ipynb").cells
    # A cell that prints the function's source would notice the edit for the wrong reason.
    cells = [cell for cell in cells if UPDATE not in str(cell.get("outputs"))]
    end = next(i for i, cell in enumerate(cells) if "Beta(7, 4)" in str(cell.get("outputs")))
    write_notebook(tmp_path / "opening.ipynb", cells[: end + 1])

    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "pytest", "--nbval", "--nbval-current-env"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode == 0) == passes, result.stdout
    assert ("Beta(8, 4)" in result.stdout) != passes
