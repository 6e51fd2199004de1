"""How a chapter becomes pages, on the tiny book."""

import json

import pytest
from bs4 import BeautifulSoup
from tiny_book import write_tiny_book

from breadwater.errors import UserError
from breadwater.site.build import site_files
from breadwater.site.jupyter_book import start_jupyter_book
from breadwater.site.outline import read_sources

pytestmark = pytest.mark.slow
FIRST, SECOND = "chapters/lesson-1-sweep.html", "chapters/lesson-2-weigh.html"


def without_exercises(root):
    book = write_tiny_book(root)
    (root / "chapters/practice.ipynb").unlink()
    (root / "chapters/practice.md").write_text("# Practice\n\n## Double it\n")
    replace(root / "chapters/crumbs.ipynb", "practice.ipynb", "practice.md")
    return book


def replace(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def build(book):
    with start_jupyter_book() as converter:
        return site_files(book, read_sources(book), converter, None, solutions=True, pdf=False)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = without_exercises(tmp_path_factory.mktemp("tiny"))
    (book.root / "chapters/moved.yml").write_text("crumbs: {heaps: piles}")
    return book


@pytest.fixture(scope="module")
def files(book):
    return build(book)


def select(files, address, selector, attribute=None):
    found = BeautifulSoup(files[address], "html.parser").select(selector)
    return [tag[attribute] if attribute else " ".join(tag.get_text().split()) for tag in found]


def test_a_lesson_has_its_place_time_question_imports_and_next_step(files):
    assert select(files, FIRST, ".place") == ["Crumbs 1 of 2 About 15 minutes"]
    assert select(files, FIRST, ".lead") == ["Why Sweep?"]
    assert select(files, SECOND, ".tag_imports pre") == ["from helpers import CRUMBS"]
    assert select(files, FIRST, ".next", "href") == [f"../{SECOND}"]
    assert select(files, SECOND, ".next", "href") == ["../chapters/practice.html"]


def test_headings_rise_a_level_but_comments_in_code_do_not(files):
    assert select(files, SECOND, "section:has(> h2)", "id") == ["what-s-a-gram"]
    assert "## No heading" in select(files, SECOND, "pre")


def test_a_link_leads_to_the_page_that_holds_its_heading(files):
    assert "lesson-2-weigh.html#what-s-a-gram" in select(files, FIRST, "article a", "href")
    assert select(files, "index.html", "article p a", "href") == [FIRST]
    assert select(files, "chapters/glossary.html", "p a", "href") == ["lesson-1-sweep.html#piles"]


def test_a_bold_term_links_to_its_entry_even_in_the_plural(files):
    assert select(files, FIRST, "a.term", "href") == ["../chapters/glossary.html#baker-s-dozen"]
    assert select(files, FIRST, "a.term", "title") == ["Thirteen."]


def test_the_chapters_address_has_its_contents_its_credits_and_its_old_anchors(files):
    chapter = "chapters/crumbs.html"
    assert select(files, chapter, ".lessons .title") == ["Sweep", "Weigh"]
    assert select(files, chapter, "#credits p") == ["To the oven."]
    assert b"oven" not in files[SECOND]
    forwards = json.loads(BeautifulSoup(files[chapter], "html.parser").find(id="forwards").string)
    assert forwards["heaps"] == forwards["piles"] == f"../{FIRST}#piles"
    assert forwards["whats-a-gram"] == f"../{SECOND}#what-s-a-gram"


def test_the_search_index_has_no_tex_and_no_replies(files):
    index = json.loads(files["search-index.js"].decode().partition("=")[2].rstrip(";"))
    text = {section["title"]: section["text"] for section in index["sections"]}
    assert text["What’s a gram?"] == "Say w = 1."
    assert text["Piles"] == "Two baker’s dozens. Is a crumb bread?"


def test_a_page_with_no_title_is_named(tmp_path):
    book = without_exercises(tmp_path)
    (book.root / "index.md").write_text("Only words.")
    with pytest.raises(UserError, match=r"index\.md needs a title"):
        build(book)


def test_a_second_build_gives_the_same_files_and_still_checks_unchanged_pages(book, files):
    assert build(book) == files
    replace(book.root / "chapters/practice.md", "Double it", "Halve it")
    with pytest.raises(UserError, match=r"lesson-1-sweep.*double-it"):
        build(book)
    replace(book.root / "chapters/practice.md", "Halve it", "Double it")
