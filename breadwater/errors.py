"""The error for anything that the person at the keyboard can put right."""

from importlib.util import find_spec
from pathlib import Path

import click


class UserError(click.ClickException):
    """Printed as a plain message, with no traceback. The command exits with status 1."""


def require_our_helpers() -> None:
    """PyPI has an unrelated package called helpers, which can hide or overwrite the book's."""
    found = find_spec("helpers")
    front = Path(found.origin) if found and found.origin else None
    if not (front and b"Bread and Water" in front.read_bytes()):
        what = f"Another package called helpers ({front}) hides" if front else "Python cannot find"
        raise UserError(
            f"{what} the book's helpers. Run `pip uninstall helpers`, and install the book again."
        )
