"""The comparison with saved outputs is worth having only if a wrong number fails it."""

import os
import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_notebook

from breadwater.book import find_book, notebook_bytes, read_notebook

pytestmark = pytest.mark.slow
REAL_BOOK = find_book()
UPDATE = "stats.beta(a + water, b + land)"


@pytest.mark.parametrize(
    ("update", "passes"), [(UPDATE, True), ("stats.beta(a + water + 1, b + land)", False)]
)
def test_a_wrong_beta_parameter_turns_the_globe_chapter_red(tmp_path, update, passes):
    globe = shutil.copytree(REAL_BOOK.helpers, tmp_path / "helpers") / "globe.py"
    globe.write_text(globe.read_text(encoding="utf-8").replace(UPDATE, update), encoding="utf-8")
    cells = read_notebook(REAL_BOOK.root / "chapters/globe.ipynb").cells
    end = next(i for i, cell in enumerate(cells) if "mine = globe.update(" in cell.source)
    (tmp_path / "opening.ipynb").write_bytes(notebook_bytes(new_notebook(cells=cells[: end + 1])))

    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "pytest", "--nbval", "--nbval-current-env"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode == 0) == passes, result.stdout
    assert ("Beta(16, 7)" in result.stdout) != passes
