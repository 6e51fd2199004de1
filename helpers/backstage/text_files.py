"""Open a text file that someone saved from a spreadsheet or an editor."""

import io
from pathlib import Path

from bs4 import UnicodeDammit


def check_size(path: Path, max_bytes: int) -> None:
    if path.stat().st_size > max_bytes:
        raise ValueError(f"{path} is over the limit of {max_bytes / 1e6:g} MB.")


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, with every kind of line ending turned into one."""
    check_size(path, max_bytes)
    # Excel on Windows saves its plain CSV in Windows-1252.
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise ValueError(f"{path} is not plain text. Save it from your spreadsheet as CSV.")
    return io.StringIO(text, newline=None).read()
