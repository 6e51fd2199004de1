"""The real book's decks, opened from disk with no network."""

import io
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from breadwater.book import PACKAGE, Book
from breadwater.site.browser import chromium
from breadwater.site.outline import outline, read_sources
from breadwater.slides.content import lesson_slides

pytestmark = pytest.mark.slow
BOOK = Book(PACKAGE.parent)
DECKS = {
    page.lesson.name: lesson_slides(page.lesson)
    for page in outline(BOOK, read_sources(BOOK))
    if page.lesson
}
FIRST, SLIDES = next(iter(DECKS.items()))
POLL, QUESTION = next((n, slide) for n, slide in enumerate(SLIDES, 1) if slide.options)
RIGHT = 1 + [option.right for option in QUESTION.options].index(True)
WRONG = 1 + [option.right for option in QUESTION.options].index(False)
WIDE = {"width": 1280, "height": 720}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def present(needs_chromium, site):
    """Open a deck, and fail on any script error, failed request or request outside the site."""
    with chromium() as browser:

        @contextmanager
        def present(name=FIRST, place="", **device):
            faults = []
            device = {"viewport": WIDE, "reduced_motion": "reduce", **device}
            with browser.new_context(offline=True, **device) as context:
                context.on("weberror", lambda fault: faults.append(fault.error))
                context.on("requestfailed", lambda request: faults.append(request.url))
                context.on(
                    "request",
                    lambda request: request.url.startswith(site.as_uri()) or faults.append(request),
                )
                context.add_init_script(path=Path(__file__).with_name("faults.js"))
                tab = context.new_page()
                tab.goto(f"{site.as_uri()}/slides/{name}.html#{place}")
                tab.wait_for_selector("body.fitted:not(:has(.live:not(.alive)))")
                yield tab
            assert faults == []

        yield present


def expect_place(tab, place):
    expect(tab).to_have_url(re.compile(f"#{re.escape(str(place))}$"))
    expect(tab.locator(".slide:visible footer > :last-child")).to_have_text(
        str(place).split(".")[0]
    )


def after(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
    return tab.evaluate("location.hash").removeprefix("#")


def test_each_lesson_links_to_its_deck_and_no_picture_is_held_twice(site):
    for name in DECKS:
        page = (site / "chapters" / f"{name}.html").read_text(encoding="utf-8")
        deck = (site / "slides" / f"{name}.html").read_text(encoding="utf-8")
        assert f'href="../slides/{name}.html"' in page
        pictures = set(re.findall(r"_images/[\w.]+", deck))
        assert pictures and pictures <= set(re.findall(r"_images/[\w.]+", page))


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_and_is_legible(present, name):
    with present(name) as tab:
        for screen, scale in [(WIDE, "1"), ({"width": 1024, "height": 768}, "0.8")]:
            tab.set_viewport_size(screen)
            expect(tab.locator(".slide").first).to_have_css("scale", scale)
            # Slides that are out of sight are laid out in the same place, the printed answers too.
            faults = tab.locator(".slide").evaluate_all("slides => slides.map(faults)")
            assert len(faults) >= len(DECKS[name])
            assert {n: found for n, found in enumerate(faults) if found} == {}

        for number, slide in enumerate(DECKS[name], 1):
            if slide.figure and tab.locator(".place").nth(number - 1).locator(".live").count():
                tab.evaluate(f"location.hash = {number}")
                expect_place(tab, number)
                status = tab.locator(".current [role=status]")
                before = status.text_content()
                control = ".current :is(.live-stage button, .live-stage:not(:has(button)) input)"
                tab.locator(control).first.click()
                expect(status).not_to_have_text(before)
                assert tab.locator(".current .slide").evaluate("slide => faults(slide)") == []
                assert after(tab, "ArrowRight") == str(number + 1)


def test_a_clicker_passes_every_slide_and_reveals_each_answer(present):
    expected = []
    for number, slide in enumerate(SLIDES, 1):
        answers = [f"{number}.{n}" for n, option in enumerate(slide.options, 1) if option.right]
        expected += [str(number), *answers]
    with present() as tab:
        assert [after(tab, "PageUp"), *(after(tab, "PageDown") for _ in expected[1:])] == expected
        assert after(tab, "PageDown") == expected[-1]
        assert after(tab, "Home", " ", "ArrowDown", "ArrowLeft", "Control+ArrowRight") == "2"
        tab.keyboard.press(".")
        expect(tab.locator(".slide:visible")).to_have_count(0)
        tab.keyboard.press("PageDown")
        expect_place(tab, 2)


def test_a_poll_hides_its_replies_until_asked_and_survives_a_reload(present):
    with present(place=POLL) as tab:
        reply = tab.locator(".replies p:visible")
        expect(reply).to_have_count(0)
        tab.locator(".current .choices button").nth(WRONG - 1).click()
        expect(reply).to_have_text(re.compile(r"^No\."))
        tab.reload()
        expect_place(tab, f"{POLL}.{WRONG}")
        expect(reply).to_have_text(re.compile(r"^No\."))
        tab.keyboard.press(str(RIGHT))
        expect(reply).to_have_text(re.compile(r"^Yes\."))
        assert after(tab, "ArrowLeft") == str(POLL)
        expect(reply).to_have_count(0)


@pytest.mark.parametrize(("typed", "place"), [("999", len(SLIDES)), ("recap", 1), ("1.7", 1)])
def test_an_address_out_of_range_opens_the_nearest_slide(present, typed, place):
    with present(place=typed) as tab:
        expect_place(tab, place)


def test_a_slider_keeps_the_arrows_but_not_the_clicker(present):
    with present() as tab:
        number = tab.locator(".place").evaluate_all(
            "all => 1 + all.findIndex(p => p.querySelector('input'))"
        )
        tab.evaluate(f"location.hash = {number}")
        expect_place(tab, number)
        slider = tab.locator(".current input").first
        slider.focus()
        assert after(tab, "Home", "ArrowRight", "PageDown") == str(number + 1)
        assert tab.locator("input").first.input_value() == "1"


def test_touch(present):
    with present(viewport={"width": 844, "height": 390}, has_touch=True, is_mobile=True) as tab:
        screen = tab.context.new_cdp_session(tab)

        def swipe(start, end):
            for kind, places in [("Start", [start]), ("Move", [end]), ("End", [])]:
                points = [{"x": x, "y": 150} for x in places]
                screen.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
                )

        tab.get_by_label("Forward").tap()
        expect_place(tab, 2)
        swipe(600, 300)
        expect_place(tab, 3)
        swipe(300, 600)
        expect_place(tab, 2)


def test_notes_are_in_a_second_window_that_keeps_in_step(present):
    with present() as room:
        with room.expect_popup() as opened:
            room.keyboard.press("s")
        speaker = opened.value
        speaker.wait_for_selector("body.fitted")
        room.keyboard.press("PageDown")
        expect_place(speaker, 2)
        expect(speaker.locator(".notes:visible")).to_contain_text(SLIDES[1].notes[:15])
        speaker.keyboard.press("PageDown")
        expect_place(room, 3)
        expect(room.locator(".notes:visible")).to_have_count(0)

        room.wait_for_load_state("networkidle")
        room.reload()
        room.evaluate("new Promise(heard => addEventListener('message', () => heard()))")
        room.keyboard.press("Home")
        expect_place(speaker, 1)
        room.keyboard.press("n")
        expect(room.locator(".notes:visible")).to_have_count(1)


@pytest.mark.parametrize("with_notes", [False, True])
def test_a_slide_prints_to_a_page_and_a_poll_to_two(present, with_notes):
    with present(place=f"{POLL}.{RIGHT}") as tab:
        if with_notes:
            tab.keyboard.press("n")
        pages = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == len(SLIDES) + sum(bool(slide.options) for slide in SLIDES)
    question, answer = (page.extract_text() for page in pages[POLL - 1 : POLL + 1])
    assert "Yes." not in question and "✓" not in question
    assert (answer.count("Yes."), answer.count("No.")) == (1, len(QUESTION.options) - 1)
    assert (SLIDES[0].notes.split()[0] in pages[0].extract_text()) == with_notes
    assert sum(len(page.images) > 0 for page in pages) == sum(
        bool(slide.figure) for slide in SLIDES
    )
