"""One build of the real book, for the tests of its pages and of its decks.

The fixtures import the site's code themselves, since Colab's stack runs other tests without it.
"""

import os

import pytest

from breadwater.book import PACKAGE, Book
from breadwater.errors import UserError
from breadwater.standalone.repository import Repository


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    from breadwater.site.build import build_site

    out = tmp_path_factory.mktemp("server") / "course"
    build_site(Book(PACKAGE.parent), out, Repository("owner", "course"), solutions=True, pdf=False)
    return out


@pytest.fixture(scope="session")
def needs_chromium():
    from breadwater.site.pdf import check_printer

    try:
        check_printer()
    except UserError as error:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"This test needs a browser. {error.message}")
