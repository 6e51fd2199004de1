"""The error for anything that the person at the keyboard can put right."""

import click


class UserError(click.ClickException):
    """Printed as a plain message, with no traceback. The command exits with status 1."""
