"""Searching the real book, from disk."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from visiting import DESKTOP, PHONE

pytestmark = pytest.mark.slow


def results(visit, query):
    with visit(f"search.html?q={quote(query)}", from_disk=True, **DESKTOP) as tab:
        return tab.locator(".results li").evaluate_all("""items => items.map(item => ({
          address: item.querySelector("a").href,
          text: item.textContent,
          marks: [...item.querySelectorAll("mark")].map(mark => mark.textContent.toLowerCase()),
        }))""")


@pytest.mark.parametrize(("term", "lesson"), [("Bayes factor", 7), ("R-hat", 4), ("loss", 2)])
@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_section_that_explains_a_term_comes_first_and_opens_there(visit, term, lesson, device):
    with visit("chapters/globe.html", from_disk=True, **device) as tab:
        if device is PHONE:
            tab.get_by_role("button", name="Menu").tap()
        tab.get_by_role("searchbox").fill(term)
        tab.keyboard.press("Enter")
        tab.locator(".results a").first.click()
        tab.wait_for_url(f"**/lesson-{lesson}-*")
        expect(tab.locator(":target a.term mark").first).to_have_text(re.compile(term, re.I))
        expect(tab.locator(":target a.term mark").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "forms"),
    [
        ("R-hat", {"r-hat", "r_hat", "r-hats"}),
        ("rhat", {"r-hat", "r_hat", "r-hats"}),
        ("loss", {"loss", "losses"}),
        ("What is a divergence?", {"divergence", "divergences"}),
        ("poincare", {"poincaré", "poincare"}),
        ("target_accept", {"target_accept"}),
    ],
)
def test_only_whole_words_match(visit, query, forms):
    found = results(visit, query)
    assert found
    assert all(result["marks"] for result in found)
    assert {mark for result in found for mark in result["marks"]} <= forms


def test_excerpts_are_clean_and_exercises_come_after_lessons(visit):
    found = results(visit, "posterior")
    assert len(found) == 30
    assert not any(re.search(r"\\[a-zA-Z(\[]|\$|Hint \d", result["text"]) for result in found)
    assert not any("exercises" in result["address"] for result in found[:10])


@pytest.mark.parametrize("query", ["gloss", "(*[", "<b>zebra</b>"])
def test_a_query_that_matches_nothing_is_told_so_as_it_was_typed(visit, query):
    with visit(f"search.html?q={quote(query)}", **DESKTOP) as tab:
        expect(tab.get_by_role("status")).to_have_text(f"No sections have “{query}”.")
