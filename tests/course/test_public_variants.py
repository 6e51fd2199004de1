"""The site shows no givens that an assignment of either format hands out."""

from itertools import islice

import pytest
from classroom import HERE
from hypothesis import given, settings
from hypothesis import strategies as st

from breadwater.exercises import audiences, source, views
from breadwater.exercises.audiences import FORMAT_1, for_assignments, for_the_site, givens_digest
from breadwater.exercises.key import find_key, read_key
from breadwater.exercises.pool import FRESH_ON_SITE, site_pools
from helpers.backstage.solution import draw_givens


def dice(faces, kind=int):
    def roll(rng):
        return {"n": kind(rng.integers(faces))}

    return roll


@settings(max_examples=20)
@given(st.integers(8, 300), st.integers(8, 300))
def test_no_edition_of_an_exercise_assigns_what_another_shows(faces, later_faces):
    assigned = list(islice(for_assignments(dice(faces)), 64))
    shown = list(islice(for_the_site(dice(later_faces, float)), FRESH_ON_SITE))
    assert [givens for givens in assigned if givens in shown] == []
    assert draw_givens(dice(faces), 0) not in assigned
    assert len({givens["n"] for givens in shown}) == len(shown)


def test_the_site_passes_over_what_format_1_drew(monkeypatch):
    first, *others = islice(for_the_site(dice(500)), 4)
    monkeypatch.setitem(audiences.FORMAT_1, "roll", givens_digest(first))
    assert list(islice(for_the_site(dice(500)), 3)) == others


def test_numbers_that_never_vary_can_be_assigned_and_offer_nothing_fresh():
    assert list(islice(for_assignments(dice(1)), 2)) == [{"n": 0}] * 2
    assert list(for_the_site(dice(1))) == []


def test_the_digests_are_those_of_a_real_key_of_format_1():
    key = read_key(find_key(HERE / "fixtures" / "format_1_book"))
    assert {question.slug for question in key.questions if question.parts} == FORMAT_1.keys()
    for question in key.questions:
        for variant in question.variants:
            assert givens_digest(variant["givens"]) in FORMAT_1[question.slug].split()


def test_no_worked_example_of_the_book_was_assigned_in_format_1():
    exercises = [e for _, _, found in source.select([], []) for e in found if e.slug in FORMAT_1]
    assert len(exercises) == len(FORMAT_1)
    examples = {e.slug: views.example(e)["variants"][0]["givens"] for e in exercises}
    assert [
        s for s, givens in examples.items() if givens_digest(givens) in FORMAT_1[s].split()
    ] == []


@pytest.mark.slow
def test_every_exercise_of_the_book_has_all_its_fresh_numbers():
    for _, shared, exercises in source.select([], []):
        counts = {s: len(pool.variants) for s, pool in site_pools(shared, exercises, None).items()}
        assert counts == {e.slug: FRESH_ON_SITE for e in exercises if e.checked}
