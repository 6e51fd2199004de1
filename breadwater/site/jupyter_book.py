"""Run Jupyter Book once, in a process that can do its slow imports before the pages are ready."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from breadwater.errors import UserError
from breadwater.folder import write_folder

PROGRAM = """
import jupyter_book.sphinx, myst_nb.sphinx_ext
from jupyter_book.cli.main import main
input()  # until the sources are written
main(["build", ".", "--warningiserror", "--keep-going", "--quiet"])
"""


class JupyterBook(NamedTuple):
    process: "subprocess.Popen[str]"
    folder: Path

    def build(self, files: dict[str, bytes]) -> Path:
        """The folder of HTML that these sources and settings give."""
        write_folder(self.folder, files, "stage")
        _, errors = self.process.communicate("\n")
        if self.process.returncode:
            # Its own traceback, at the end, only says that there were warnings.
            complaints = errors.rsplit("Traceback (most recent call last)", 1)[0].strip()
            complaints = click.unstyle(complaints or errors).replace(str(self.folder), ".")
            raise UserError(f"The site was not written, because of these:\n{complaints}")
        return self.folder / "_build" / "html"


@contextmanager
def start_jupyter_book() -> Iterator[JupyterBook]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        subprocess.Popen(
            [sys.executable, "-X", "utf8", "-c", PROGRAM],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        ) as process,
    ):
        try:
            yield JupyterBook(process, Path(folder).resolve())
        finally:
            process.kill()  # It is still waiting if the build stopped early.
