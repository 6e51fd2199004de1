"""The answer boxes, in a browser, on a small book that is built without solutions."""

import math
import os
import re
import shutil
from itertools import chain

import pytest
from axe_playwright_python.sync_playwright import Axe
from classroom import HERE, TINY, save, solution_notebook
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell
from scipy import stats

from breadwater.book import Book
from breadwater.errors import UserError
from breadwater.exercises import source
from breadwater.exercises.key import find_key, read_key
from breadwater.exercises.pool import site_pools
from breadwater.site.browser import chromium
from breadwater.site.build import build_site
from helpers.backstage.judging import judge, targets

pytestmark = pytest.mark.slow

ANSWER = """([id, texts]) => texts.map((text) => {
  const box = document.getElementById(id);
  box.value = text;
  box.form.requestSubmit();
  return [box.parentElement.dataset.state, box.nextElementSibling.textContent];
})"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root, real = tmp_path_factory.mktemp("book"), HERE.parents[1]
    for folder in ("_static", "helpers"):
        shutil.copytree(real / folder, root / folder)
    shutil.copy(real / "_config.yml", root)
    contents = "format: jb-book\nroot: index\nchapters:\n- file: chapters/practice\n"
    (root / "_toc.yml").write_text(contents, encoding="utf-8")
    (root / "index.md").write_text("# A small book\n", encoding="utf-8")
    notebook = solution_notebook(TINY.replace("That is the median.", "</script><b>The median."))
    notebook.cells.insert(0, new_markdown_cell("# Practice"))
    save(notebook, root / "chapters" / "practice.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        build_site(Book(root), root / "site", None, solutions=False, pdf=False)
    return Book(root)


@pytest.fixture(scope="module")
def variants(book):
    [(_, shared, exercises)] = source.select(book.notebooks, [])
    pools = site_pools(shared, exercises, book)
    return {slug: [pool.example, *pool.variants] for slug, pool in pools.items()}


@pytest.fixture(scope="module")
def browser(book, week1):
    try:
        with chromium() as browser:
            yield browser
    except UserError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(error.message)


@pytest.fixture
def page(browser, book):
    page, errors = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((book.root / "site" / "chapters" / "practice.html").as_uri())
    yield page
    page.close()
    assert errors == []


def press(page, slug, words):
    page.locator(f"[data-exercise={slug}]").get_by_role("button", name=words).click()


def seeds_in_the_prose(page):
    text = page.locator(".exercise").first.inner_text()
    return tuple(map(int, re.search(r"sows (\d+) seeds.* and (\d+) of them", text).groups()))


def verdict(page, box="germination--mean"):
    return page.locator(f"#{box}--verdict").inner_text()


def test_each_set_of_numbers_can_be_solved_from_the_prose_and_is_in_no_assignment(page, week1):
    assigned = [v["givens"] for v in read_key(find_key(week1)).questions[0].variants]
    seen = []
    for _ in range(8):
        sown, sprouted = seeds_in_the_prose(page)
        standard = float(page.locator("[data-given=standard]").inner_text())
        seen.append({"sown": sown, "sprouted": sprouted, "standard": standard})
        page.fill("#germination--mean", f"{(sprouted + 1) / (sown + 2):.3f}")
        page.fill("#germination--chance", f"{stats.binom.sf(sprouted, sown + 1, standard):.3f}")
        page.keyboard.press("Enter")
        assert verdict(page) == "Right."
        assert "lower tail" in verdict(page, "germination--chance")
        press(page, "germination", "Fresh numbers")
    assert [seen.count(givens) + assigned.count(givens) for givens in seen] == [1] * 8


def test_the_page_gives_the_notebooks_verdict(page, variants):
    def edges(variant, part):
        for target in chain(*targets(variant, part)):
            for edge in (target.centre - target.radius, target.centre + target.radius):
                yield from (math.nextafter(edge, -math.inf), edge, math.nextafter(edge, math.inf))

    def agree(slug, variant, part, values):
        said = page.evaluate(ANSWER, [f"{slug}--{part}", list(map(repr, values))])
        found = [(state == "right", message) for state, message in said]
        assert found == [judge(variant, part, value) for value in values]

    for slug, every in variants.items():
        for variant in every:
            for part in variant["answer"]:
                agree(slug, variant, part, list(edges(variant, part)))
            press(page, slug, "Fresh numbers")

    @settings(max_examples=20)
    @given(st.lists(st.floats(0, 1) | st.floats(-1e6, 1e6), min_size=30, max_size=30))
    def anywhere(values):
        agree("germination", variants["germination"][0], "chance", values)

    anywhere()


def test_numbers_are_read_as_people_type_them(page):
    readings = {
        "0.706": ["0,706", ",706", "70.6%", "70,6 %", "≈ 0.706", "７０６/１０００", "7.06 × 10⁻¹"],
        "-0.25": ["−0.25", "-1/4", "- 2.5*10^-1", "−2,5E-1"],
        "1234.5": ["1,234.5", "1.234,5", "1 234,5", "1'234.5", "1234.5 g"],
        "1200000": ["1,200,000", "1.200.000", "1.2x10^6"],
    }
    for value, typed in readings.items():
        said = page.evaluate(ANSWER, ["germination--mean", typed])
        assert [message.split(". ")[0] for _, message in said] == [f"Read as {value}"] * len(typed)
    unread = page.evaluate(ANSWER, ["germination--mean", ["1,234", "most", "1/0", ".", "1.2.3"]])
    assert {state for state, _ in unread} == {"unread"}
    assert "1.234 or 1234" in unread[0][1]


def test_an_array_can_be_taken_away_as_python(page, variants):
    press(page, "loaves", "Fresh numbers")
    scope = {}
    exec(page.get_by_role("group", name="The numbers of loaves").inner_text(), scope)
    assert scope["loaves"].weights.tolist() == variants["loaves"][1]["givens"]["weights"]
    page.fill("#loaves--mean", str(stats.scoreatpercentile(scope["loaves"].weights, 50)))
    press(page, "loaves", "Check")
    assert verdict(page, "loaves--mean") == "</script><b>The median."


def test_answers_stay_with_their_numbers_until_they_are_cleared(page):
    first = seeds_in_the_prose(page)
    page.fill("#germination--mean", "0.1")
    press(page, "germination", "Fresh numbers")
    assert page.input_value("#germination--mean") == ""
    page.fill("#germination--mean", "0.2")
    fresh = seeds_in_the_prose(page)
    page.reload()
    assert (seeds_in_the_prose(page), page.input_value("#germination--mean")) == (fresh, "0.2")
    press(page, "germination", "First numbers")
    assert (seeds_in_the_prose(page), page.input_value("#germination--mean")) == (first, "0.1")
    assert verdict(page) == "That is not right yet."
    page.evaluate("saved.clear()")
    page.reload()
    assert page.input_value("#germination--mean") == ""


def test_the_keyboard_is_enough_and_storage_is_not_needed(page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    page.reload()
    first = seeds_in_the_prose(page)
    page.focus("#germination--mean")
    for key in ("5", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    assert verdict(page) == "That is not right yet."
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert seeds_in_the_prose(page) != first


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_boxes_are_accessible_and_fit_a_phone(page, variants, scheme):
    page.emulate_media(color_scheme=scheme)
    page.reload()
    assert page.get_attribute("html", "data-theme") == scheme
    page.fill("#germination--mean", str(variants["germination"][0]["answer"]["mean"]))
    page.fill("#germination--chance", "5")
    page.keyboard.press("Enter")
    press(page, "loaves", "Fresh numbers")
    found = Axe().run(page, context=".exercise")
    assert found.violations_count == 0, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
