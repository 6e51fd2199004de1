"""The summary, the slide and the feedback."""

from dataclasses import replace
from datetime import UTC, datetime

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from breadwater.exercises.key import Key, Question
from breadwater.exercises.scoring import auto_points, check_answers
from breadwater.grade.marks import Mark
from breadwater.grade.reports import Reports
from breadwater.grade.reports.anonymity import unsigned
from breadwater.grade.reports.patterns import patterns
from breadwater.grade.rows import Change, Row
from breadwater.grade.submission import Status
from helpers.backstage.records import Record

NO_PRIOR = "That leaves out the prior."


def variant(sown, sprouted):
    mean = (sprouted + 1) / (sown + 2)
    return {
        "givens": {"sown": sown, "sprouted": sprouted, "days": [3, 5, sown]},
        "answer": {"mean": mean, "odds": mean / (1 - mean)},
        "within": {"mean": 0.001, "odds": 0.001},
        "mistakes": {NO_PRIOR: {"mean": sprouted / sown, "odds": sprouted / (sown - sprouted)}},
    }


SEEDS = Question(
    *("seeds", "Will they come up", 2, 1, "Why?", "Because of the prior."),
    parts=["mean", "odds"],
    variants=[variant(sown, sown * 3 // 4) for sown in range(13, 45)],
    statement=r"She sows `sown` seeds on `days`, and `sprouted` come up. Find $\theta$.",
    solution="Add one to each count.",
)
KEY = Key("quiz-0123abcd", [SEEDS], [])


def student(number, answer=lambda variant: variant["answer"], key=KEY, comment=None):
    name = f"s{number}"
    given = answer(key.variant(SEEDS, name))
    record = Record(datetime.now(UTC), key.assignment, name, "seeds", given)
    parts = check_answers(key, SEEDS, [record])
    row = Row(name, f"{name}.ipynb", Status.GRADED, [], name=f"Learner{number}")
    row.parts["seeds auto"], row.points["seeds auto"] = parts, auto_points(SEEDS, parts)
    if comment:
        row.points["seeds written"] = 0.5
        row.marks["seeds written"] = Mark(
            "marks.csv", 2, name, "seeds written", 0.5, comment, "", "", id=name, replaces=()
        )
    return row


def no_prior(variant):
    return variant["mistakes"][NO_PRIOR]


def words(html):
    return " ".join(
        BeautifulSoup(html, "html.parser").select_one("main, div").get_text(" ").split()
    )


def test_unnamed_answers_are_grouped_across_variants():
    def one_too_few(variant):
        return {"mean": (variant["givens"]["sprouted"] + 1) / (variant["givens"]["sown"] + 1)}

    rows = [
        *(student(n, lambda v: {"mean": round(v["answer"]["mean"] ** 2, 3)}) for n in range(8)),
        *(student(n, one_too_few) for n in range(10, 16)),
        *(student(n, lambda v: {"mean": 0.123}) for n in range(20, 24)),
        *(student(n, no_prior) for n in range(30, 34)),
        student(40, lambda v: {"mean": 777}),
        student(41),
    ]
    found = {p.words: [wrong.student for wrong in p.answers] for p in patterns(KEY, rows)}
    assert found == {
        "The square of the right answer": [f"s{n}" for n in range(8)],
        "(sprouted + 1) / (sown + 1)": [f"s{n}" for n in range(10, 16)],
        "Always 0.123, whatever the givens": [f"s{n}" for n in range(20, 24)],
        "Too high": ["s40"],
    }
    sown = KEY.variant(SEEDS, "s40")["givens"]["sown"]
    assert f"sown = {sown}," in words(Reports(KEY, rows, []).files()["summary.html"])


def test_answers_with_nothing_in_common_get_no_formula():
    rows = [student(n, lambda v, n=n: {"mean": n * 0.618034 % 1}) for n in range(300)]
    assert not [pattern.words for pattern in patterns(KEY, rows) if pattern.is_formula]


def test_the_summary_puts_problems_before_changes_and_lateness():
    late = replace(student(1), late="2 days late", penalty=0.3)
    rows = [late, Row("s2", "s2.ipynb", Status.CORRUPT, ["Ask again."])]
    changes = [Change("s1", "seeds auto", 1, 2)]
    text = words(Reports(KEY, rows, [], changes).files()["summary.html"])
    facts = ["corrupt s2 s2.ipynb Ask again.", "s1 seeds auto 1 2", "2 days late 0.3", "hardest"]
    assert sorted(facts, key=text.index) == facts


def test_the_slide_counts_a_mistake_once_a_student_and_names_nobody():
    rows = [
        *(student(n, no_prior, comment="Too short. [-0.5]") for n in range(3)),
        *(student(n, comment="Copied from Learner0. [-0.5] Ask S1. [-0.1]") for n in range(3, 5)),
        student(5, no_prior, comment="Only you wrote this. [-0.5]"),
        *(student(n) for n in range(6, 10)),
    ]
    slide = Reports(KEY, rows, []).files()["slide.html"]
    assert [item.get_text(" ").split() for item in BeautifulSoup(slide, "html.parser")("li")] == [
        f"40% Will they come up · mean {NO_PRIOR}".split(),
        ["30%", "Will", "they", "come", "up", "·", "written", "answer", "Too", "short."],
    ]


@pytest.mark.parametrize("written", ["Zwölf", "zwölf", "ZWÖLF", "Zwolf's", "st.twelve"])
def test_the_slide_knows_a_name_however_it_is_written(written):
    rows = [student(n, comment=f"As {written} put it. [-0.5] Vague. [-0.1]") for n in range(2)]
    rows.append(Row("st.twelve@example.org", "", Status.NOT_SUBMITTED, [], name="ZWÖLF, Élève"))
    slide = words(Reports(KEY, rows, []).files()["slide.html"])
    assert "Vague." in slide and "put it" not in slide


SIGNER = Row("100000", "", Status.TO_MARK, [], name="Mean, Élève")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It is pulled.\n\n*Élève Mean*", "It is pulled.\n\n*[name] [name]*"),
        ("It is pulled. eleve mean (100000)", "It is pulled. [name] [name] ([name])"),
        ("Student ID: 100000\nIt is pulled.", "Student ID: [name]\nIt is pulled."),
        ("# Week 1 by Élève Mean", "# Week 1 by [name] [name]"),
    ],
)
def test_a_signature_is_hidden(text, shown):
    assert unsigned(text, SIGNER) == shown


@pytest.mark.parametrize(
    "text", ["Mean.", "The mean of 100000 draws.", "$N = 100000$", "Mean: 0.1000001", "Student 12"]
)
def test_words_and_numbers_that_resemble_a_signature_stay(text):
    assert unsigned(text, SIGNER) == text


def test_the_slide_names_each_part_in_which_a_slip_was_made():
    rows = [student(1, lambda v: v["answer"] | {"odds": no_prior(v)["odds"]}), student(2, no_prior)]
    assert "Will they come up · mean, odds" in words(Reports(KEY, rows, []).files()["slide.html"])


@pytest.mark.parametrize("solutions", [False, True])
def test_feedback_gives_the_key_away_only_when_asked(solutions):
    row = student(1, no_prior, comment=r"Say what $\theta$ is. [-0.5] Good try.")
    row.notes.append("The same ID as a classmate.")
    reports = Reports(KEY, [row], [], solutions=solutions)
    notebook = nbformat.reads(reports.feedback_notebook(row).decode(), as_version=4)
    nbformat.validate(notebook)
    cells = "".join(MarkdownIt().render(cell.source) for cell in notebook.cells)
    variant = KEY.variant(SEEDS, "s1")
    for text in (words(reports.feedback_html(row)), words(f"<div>{cells}</div>")):
        assert f"She sows {variant['givens']['sown']} seeds" in text
        assert f"days = [3, 5, {variant['givens']['sown']}]" in text
        assert "1.5 of 3 points." in text
        assert NO_PRIOR in text and "follows from your slip in mean" in text
        assert "is. ( −0.5 ) Good try." in text
        assert "classmate" not in text
        for secret in (f"{variant['answer']['mean']:.6g}", SEEDS.solution, SEEDS.model_answer):
            assert (secret in text) == solutions


def test_an_id_stays_text_in_the_notebook():
    row = replace(student(1), student="<b>$1$")
    notebook = nbformat.reads(Reports(KEY, [row], []).feedback_notebook(row).decode(), as_version=4)
    assert "&lt;b&gt;<span>$</span>1<span>$</span>" in notebook.cells[0].source


def test_feedback_from_a_key_of_format_1_lists_the_givens():
    old = Key(KEY.assignment, [replace(SEEDS, statement="", solution="")], [], format=1)
    row = student(1, no_prior, key=old)
    text = words(Reports(old, [row], []).feedback_html(row))
    assert f"sown = {old.variant(SEEDS, 's1')['givens']['sown']}, sprouted" in text
    assert text.count(NO_PRIOR) == 2
    assert "0 of 3 points so far." in text
