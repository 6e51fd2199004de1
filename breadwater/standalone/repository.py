"""The GitHub repository that publishes this copy of the book, and the addresses that follow."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from urllib.parse import quote

from breadwater.book import Book
from breadwater.errors import UserError

# The workflow in .github/ puts the stand-alone notebooks on this branch.
NOTEBOOK_BRANCH = "gh-pages"
NOTEBOOK_FOLDER = "notebooks"

GITHUB = r"(?:(?:https?|ssh|git)://)?(?:[^@/]+@)?(?:www\.)?github\.com[:/]"
OWNER_AND_NAME = r"([a-z\d][a-z\d_-]*)/(?!\.+$)([\w.-]+?)(?:\.git)?/?"


@dataclass(frozen=True)
class Repository:
    owner: str
    name: str

    @property
    def site_url(self) -> str:
        host = f"{self.owner.lower()}.github.io"
        return f"https://{host}/" if self.name.lower() == host else f"https://{host}/{self.name}/"

    def colab_url(self, notebook_name: str) -> str:
        return (
            f"https://colab.research.google.com/github/{self.owner}/{self.name}"
            f"/blob/{NOTEBOOK_BRANCH}/{NOTEBOOK_FOLDER}/{quote(notebook_name)}"
        )


def find_repository(book: Book, option: str | None = None) -> Repository | None:
    """From the option if given, else from GitHub's environment, else from the git remote."""
    if option is None:
        return _parse(_workflow_repository() or _remote(book), host=GITHUB)
    if option.lower() == "none":
        return None
    repository = _parse(option, host=f"(?:{GITHUB})?")
    if repository is None:
        raise UserError(
            f"{option!r} is not a GitHub repository. Give OWNER/NAME, its github.com address, "
            "or 'none'. Colab opens notebooks from GitHub only."
        )
    return repository


def _parse(address: str, host: str) -> Repository | None:
    match = re.fullmatch(host + OWNER_AND_NAME, address.strip(), re.IGNORECASE | re.ASCII)
    return Repository(*match.groups()) if match else None


def _workflow_repository() -> str:
    server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
    name = os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{name}" if name else ""


def _remote(book: Book) -> str:
    # Git would otherwise answer for whichever repository happens to enclose the book.
    if not (book.root / ".git").exists() or not shutil.which("git"):
        return ""
    command = ["git", "config", "--get", "remote.origin.url"]
    return subprocess.run(command, cwd=book.root, capture_output=True, encoding="utf-8").stdout
