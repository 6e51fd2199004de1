"""A server and a browser for the real book, and a tiny book for each test."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from tiny_book import write_tiny_book

from breadwater.cli import main
from breadwater.site.browser import chromium


@pytest.fixture(autouse=True)
def outside_github(monkeypatch):
    for name in ("GITHUB_REPOSITORY", "GITHUB_SERVER_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    book = write_tiny_book(tmp_path / "tiny book")
    monkeypatch.chdir(book.root)
    return book


@pytest.fixture
def breadwater():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_url(site):
    """The site under a sub-path, as GitHub Pages serves it."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


# Playwright holds the event loop while it is open, so it is not kept for the whole run.
@pytest.fixture(scope="module")
def browser(needs_chromium, site):
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, site, site_url):
    """Open a page, and fail on any script error, failed request or request to another site."""

    @contextmanager
    def visit(address, *, from_disk=False, first=None, **device):
        root, faults = f"{site.as_uri()}/" if from_disk else site_url, []

        def keep_within_the_site(route):
            if route.request.url.startswith(root):
                route.continue_()
            else:
                faults.append(route.request.url)
                route.abort()

        with browser.new_page(**device) as tab:
            tab.route("**/*", keep_within_the_site)
            tab.on("pageerror", lambda error: faults.append(error))
            tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
            tab.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
            if first:
                tab.add_init_script(first)
            tab.goto(root + address, timeout=90_000)
            yield tab
        assert faults == []

    return visit
