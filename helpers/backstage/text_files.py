"""Open a text file that someone saved from a spreadsheet or an editor."""

import io
from pathlib import Path

import webencodings


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, with every kind of line ending turned into one."""
    if path.stat().st_size > max_bytes:
        raise ValueError(f"{path} is over the limit of {max_bytes / 1e6:g} MB.")
    # Numbers are ASCII, so an old 8-bit encoding can garble only words.
    text, _ = webencodings.decode(path.read_bytes(), "utf-8", errors="replace")
    if "\0" in text:
        raise ValueError(f"{path} is a workbook, or not plain text. Save it as CSV UTF-8.")
    return io.StringIO(text, newline=None).read()
