"""Build a copy of the book cold and after a change of prose, then weigh and work its pages."""

import gzip
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from benchmarks import live
from benchmarks.measure import ROOT, Row, cold, run
from breadwater.site.browser import chromium

CHAPTER, OLD, NEW = "chapters/globe.ipynb", b"the seal loses interest", b"the seal grows bored"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder) / "book"
        shutil.copytree(ROOT, book, ignore=shutil.ignore_patterns(".*", "_build", "node_modules"))
        first = run(book, "breadwater", "build", "site", env=cold(folder))
        yield Row("`breadwater build`", "cold", first.seconds, first.peak_mb)

        text = (book / CHAPTER).read_bytes()
        if OLD not in text:
            raise RuntimeError(f"{CHAPTER} no longer says {OLD!r}.")
        (book / CHAPTER).write_bytes(text.replace(OLD, NEW))
        again = run(book, "breadwater", "build", "site", env=cold(folder))
        share = f"**{again.seconds / first.seconds:.3f}** of a cold build"
        yield Row("`breadwater build`", "prose changed", again.seconds, again.peak_mb, share)
        yield _heaviest_lesson(book / "site")
        yield from live.rows(book / "site")


def _heaviest_lesson(site: Path) -> Row:
    """All that a lesson's page requests before the reader scrolls, each file gzipped."""
    found = []
    with chromium() as browser:
        for page in sorted(site.glob("chapters/lesson-*.html")):
            tab = browser.new_page()
            tab.goto(page.resolve().as_uri(), wait_until="networkidle")
            urls = {urlparse(request.url) for request in tab.requests()}
            files = [Path(url2pathname(url.path)) for url in urls if url.scheme == "file"]
            size = sum(len(gzip.compress(file.read_bytes())) for file in files) / 1e6
            seconds = tab.evaluate("performance.getEntriesByType('navigation')[0].duration") / 1000
            heap = tab.evaluate("performance.memory.usedJSHeapSize") / 1e6
            note = f"**{size:.2f} MB** gzipped"
            found.append((size, Row("heaviest first load", page.stem, seconds, heap, note)))
    return max(found)[1]
