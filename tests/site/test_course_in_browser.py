"""The real book in Chromium: what a reader does, and what the site remembers."""

import pytest
from playwright.sync_api import expect
from visiting import DESKTOP, LESSONS, PHONE, scroll_to

pytestmark = pytest.mark.slow
FIRST, SECOND = LESSONS[:2]
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Denied", "SecurityError"); }
})"""


def go_to_front_page(tab):
    tab.locator(".brand").click()
    tab.wait_for_url("**/index.html")


def test_a_question_replies_to_the_option_chosen_and_remembers_until_cleared(visit):
    with visit(FIRST.address, **DESKTOP) as tab:
        question = tab.locator(".question").first
        wrong, right = question.locator(".wrong").first, question.locator(".right")
        expect(question.locator(".option p:visible")).to_have_count(0)
        wrong.locator("summary").click()
        expect(wrong.get_by_text("No.", exact=True)).to_be_visible()
        right.locator("summary").press("Enter")
        tab.reload()
        expect(right.get_by_text("Yes.", exact=True)).to_be_visible()
        expect(wrong.get_by_text("No.", exact=True)).to_be_hidden()
        expect(question.locator(".chosen")).to_have_count(2)

        tab.evaluate("localStorage.setItem('another site', 'kept')")
        tab.once("dialog", lambda dialog: dialog.accept())
        tab.get_by_role("button", name="Clear them").click()
        tab.wait_for_url("**/index.html")
        assert tab.evaluate("Object.keys(localStorage)") == ["another site"]
        expect(tab.locator(".start .primary")).to_have_text("Start lesson 1")


@pytest.mark.parametrize("from_disk", [False, True], ids=["server", "disk"])
def test_the_front_page_knows_where_the_reader_left_off(visit, from_disk):
    with visit(FIRST.address, from_disk=from_disk, **DESKTOP) as tab:
        sections = tab.locator("article > section > section")
        scroll_to(tab, sections.last)  # A jump to the end does not finish a lesson.
        scroll_to(tab, sections.nth(2))
        anchor = sections.nth(2).get_attribute("id")
        go_to_front_page(tab)
        tab.get_by_role("link", name="Continue with lesson 1").click()
        tab.wait_for_url(f"**/{FIRST.address}#{anchor}")

        for section in sections.all():
            scroll_to(tab, section)
        go_to_front_page(tab)
        expect(tab.locator(".lessons .read")).to_have_count(1)
        tab.get_by_role("link", name="Continue with lesson 2").click()
        tab.wait_for_url(f"**/{SECOND.address}")


@pytest.mark.parametrize(
    "browser_is",
    [{"first": NO_STORAGE}, {"java_script_enabled": False}],
    ids=["no storage", "no script"],
)
def test_a_lesson_works_in_a_browser_that_allows_less(visit, browser_is):
    with visit(FIRST.address, **browser_is, **PHONE) as tab:
        right = tab.locator(".question .right").first
        right.locator("summary").tap()
        expect(right.get_by_text("Yes.", exact=True)).to_be_visible()
        tab.get_by_role("button", name="Menu").tap()
        tab.locator("#menu").get_by_role("link", name=SECOND.lesson.title).tap()
        tab.wait_for_url(f"**/{SECOND.address}")
        go_to_front_page(tab)


def test_the_choice_of_colours_outlasts_the_page(visit):
    with visit(FIRST.address, **DESKTOP) as tab:
        tab.get_by_role("button", name="Dark page").click()
        go_to_front_page(tab)
        expect(tab.locator("html")).to_have_attribute("data-theme", "dark")


def test_on_a_phone_the_outline_closes_when_an_entry_is_tapped(visit):
    with visit(FIRST.address, **PHONE) as tab:
        tab.get_by_role("button", name="On this page").tap()
        tab.locator("#outline").get_by_role("link", name="Recap").tap()
        expect(tab.locator("#outline")).to_be_hidden()
        expect(tab.locator("#recap h2")).to_be_in_viewport()


def test_a_released_address_opens_its_section_in_the_lesson_that_holds_it(visit):
    with visit("index.html", **DESKTOP) as tab:
        tab.evaluate("location.href = 'chapters/globe.html#checking-the-model'")
        tab.wait_for_url("**/chapters/lesson-3-*.html#checking-the-model")
        expect(tab.locator("#checking-the-model > h2")).to_be_in_viewport()


@pytest.mark.parametrize("from_disk", [False, True], ids=["server", "disk"])
def test_download_saves_the_notebook(visit, site, from_disk):
    with visit(FIRST.address, from_disk=from_disk, **DESKTOP) as tab:
        with tab.expect_download() as saving:
            tab.get_by_role("link", name="Download").click()
        assert saving.value.suggested_filename == "globe.ipynb"
        assert saving.value.path().read_bytes() == (site / "notebooks/globe.ipynb").read_bytes()


def test_a_lessons_imports_can_be_copied(visit):
    with visit(SECOND.address, permissions=["clipboard-read", "clipboard-write"], **DESKTOP) as tab:
        tab.locator(".tag_imports summary").click()
        tab.locator(".tag_imports").get_by_role("button", name="Copy").click()
        expect(tab.locator(".tag_imports button")).to_have_text("Copied")
        assert "import numpy as np" in tab.evaluate("navigator.clipboard.readText()").splitlines()
