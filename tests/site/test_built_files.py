"""The real book's built files, read without a browser."""

import json
import re
from functools import cache
from itertools import filterfalse, pairwise
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from tiny_book import REAL_BOOK
from visiting import LESSONS, PAGES, read_html

from breadwater.book import code_cells, has_tag, read_notebook
from breadwater.book.execute import execute_cached
from breadwater.exercises.views import is_exercise_notebook

PUBLISHED = "https://owner.github.io/course/"
COLAB = "https://colab.research.google.com/github/owner/course/blob/gh-pages/"
DEBRIS = re.compile(r"Warning\b|Traceback|site-packages|/(?:tmp|home|Users)/|[A-Z]:\\|\r|\x1b|it/s")

# The sections of the chapters as single pages, by their ids there and by their slugs.
RELEASED_ANCHORS = {
    "globe": """from-a-story-to-a-likelihood a-family-of-priors updating
        putting-questions-to-the-posterior intervals when-you-must-give-one-number
        predicting-the-next-nine-tosses checking-the-model a-sequence-that-fails
        three-more-routes-to-the-posterior-optional your-own-tosses tossing-the-real-earth
        the-globe-toss recap credits""",
    "bakery": """the-heaviest-of-k the-jury-s-view the-jurys-view the-likelihood-of-a-chosen-loaf
        fitting-the-model straightening-the-ridge-optional conjugacy-again a-fair-trial
        how-often-is-the-court-wrong is-the-method-calibrated-optional the-trial-of-the-penguins
        your-own-weights the-verdict poincare-s-bakery recap credits""",
}

pytestmark = pytest.mark.slow
each_notebook = pytest.mark.parametrize("path", REAL_BOOK.notebooks, ids=lambda path: path.name)
parsed = cache(read_html)


def is_broken(site, address):
    target = urlsplit(address.removeprefix(PUBLISHED))
    if target.scheme:
        return address.startswith("https://owner.github.io")  # It left the site's sub-path.
    path = site / (unquote(target.path) or "index.html")
    if not path.is_file():
        return True
    return bool(target.fragment) and not parsed(path).find(id=unquote(target.fragment))


def prose(notebook):
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.sub(r"```python.*?```", "", text, flags=re.DOTALL)


def test_no_link_between_pages_is_broken(site):
    links = {
        urljoin(PUBLISHED + page.relative_to(site).as_posix(), link["href"])
        for page in site.rglob("*.html")
        for link in parsed(page).select("a[href]")
    }
    assert len(links) > 50
    assert [link for link in links if is_broken(site, link)] == []


@pytest.mark.parametrize("chapter", RELEASED_ANCHORS)
def test_each_released_anchor_still_leads_somewhere(site, chapter):
    page = parsed(site / "chapters" / f"{chapter}.html")
    forwards = json.loads(page.find(id="forwards").string)
    for anchor in RELEASED_ANCHORS[chapter].split():
        address = forwards.get(anchor, f"{chapter}.html#{anchor}")
        assert not is_broken(site, urljoin(f"{PUBLISHED}chapters/", address)), anchor


def test_the_download_and_the_colab_button_lead_to_one_published_file(site):
    for page in (page for page in PAGES if page.notebook):
        colab, download, *_ = (
            a["href"] for a in parsed(site / page.address).select(".take-away a")
        )
        name = f"notebooks/{page.notebook}"
        assert (colab, download) == (COLAB + name, f"../{name}")
    for path in REAL_BOOK.notebooks:
        assert (
            "_unpack_helpers" in code_cells(read_notebook(site / "notebooks" / path.name))[0].source
        )


def test_the_front_page_lists_the_eight_lessons_and_their_true_total(site):
    front = parsed(site / "index.html")
    assert [link["href"] for link in front.select(".lessons .title")] == [
        p.address for p in LESSONS
    ]
    assert len(LESSONS) == 8
    assert "between six and seven hours" in front.get_text()
    assert 6 * 60 <= sum(page.lesson.minutes for page in LESSONS) <= 7 * 60


def test_each_lesson_links_to_exercises_and_the_glossary_and_each_term_links_back(site):
    for page in LESSONS:
        html = parsed(site / page.address)
        assert html.select("#practise a[href*='_exercises.html#']"), page.name
        assert html.select("a.term[href*='glossary.html#']"), page.name
    entries = parsed(site / "chapters/glossary.html").select("section:has(> h3)")
    assert len(entries) > 30
    assert [entry["id"] for entry in entries if not entry.select("p a[href*='.html']")] == []


@each_notebook
def test_a_download_has_working_links_and_no_myst(site, path):
    text = prose(read_notebook(site / "notebooks" / path.name))
    links = re.findall(r"\]\(((?:https?:|#|[\w./-]+\.(?:md|ipynb|html|png))[^)\s]*)\)", text)
    assert links
    for link in links:
        if link.startswith("#"):
            assert f'name="{link[1:]}"' in text
        else:
            assert link.startswith("http")
            assert not is_broken(site, link), link
    assert not re.search(r"^(:::|```\{|\(.+\)=$)|\{\w+\}`|\[\^", text, re.MULTILINE)


@each_notebook
def test_no_output_holds_a_warning_a_path_or_a_progress_bar(site, path):
    saved = read_notebook(path)
    for cell in code_cells(saved) + code_cells(execute_cached(saved, book=REAL_BOOK)):
        for output in cell.outputs:
            data = output.get("data", {})
            assert output.get("name") != "stderr", output.text
            assert not any("widget" in kind for kind in data)
            assert not DEBRIS.search(output.get("text", "") + data.get("text/plain", ""))


def test_each_chapter_figure_has_alt_text_a_caption_and_a_file_for_slides():
    chapters = filterfalse(is_exercise_notebook, map(read_notebook, REAL_BOOK.notebooks))
    cells = [cell for chapter in chapters for cell in chapter.cells]
    figures = [(cell, after) for cell, after in pairwise(cells) if "figure" in cell.metadata]
    for cell, after in figures:
        assert len(cell.metadata.mystnb.image.alt) > 20
        assert has_tag(after, "caption")
    exported = sorted(path.stem for path in REAL_BOOK.root.glob("figures/*.png"))
    assert exported
    assert sorted(cell.metadata.figure for cell, _ in figures) == exported
