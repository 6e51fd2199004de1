"""Start Chromium, for printing and for the tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from breadwater.errors import UserError

if TYPE_CHECKING:
    from playwright.sync_api import Browser

COMMANDS = ("google-chrome", "chromium", "chromium-browser", "chrome", "msedge")


@contextmanager
def chromium() -> Iterator["Browser"]:
    """The browser named by BREADWATER_CHROMIUM, else one on the PATH, else Playwright's own."""
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise UserError("The PDF needs Playwright. Run: pip install playwright") from error

    on_path = next(filter(None, map(shutil.which, COMMANDS)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=os.environ.get("BREADWATER_CHROMIUM") or on_path
            )
        except Error as error:
            raise UserError(
                "Chromium did not start. Install it, or run `playwright install chromium`, or set "
                f"BREADWATER_CHROMIUM to the path of Chrome or Edge. ({str(error).splitlines()[0]})"
            ) from error
        try:
            yield browser
        finally:
            browser.close()
