import os
import subprocess
import sys

import pytest

from breadwater.book import PACKAGE


@pytest.mark.parametrize("strangers_code", ["", "print 'Python 2'"])
def test_another_package_called_helpers_is_named_in_one_line(tmp_path, strangers_code):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers/__init__.py").write_text(strangers_code)
    result = subprocess.run(
        [sys.executable, "-m", "breadwater", "assign", "week1"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(PACKAGE.parent)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "Another package called helpers" in line and "pip uninstall helpers" in line
