"""Students' Markdown, TeX and outputs become HTML that shows all of it and does nothing."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from breadwater.grade.reports.comments import comments_in
from breadwater.grade.reports.rendering import Renderer, with_attachments

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def rendered(text):
    renderer = Renderer()
    return BeautifulSoup(renderer.with_pictures(renderer.markdown(text)), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        r"So $\frac{a}{b}$.",
        r"$$\frac{a}{b}$$",
        "Then\n$$\n\\frac{a}{b}\n$$\nfollows.",
        r"\begin{align} w &= \frac{a}{b} \end{align}",
    ],
)
def test_formulas_become_mathml(text):
    assert rendered(text).select_one("math mfrac").text == "ab"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("If a<b and c>d then", "a<b and c>d"),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("<!-- my answer -->", "my answer"),
        (r"$95% \text{sure}$", "sure"),
        (r"$\unknown{x}$", r"\unknown{x}"),
        (r"$\def\a{\a\a}\a$", r"\def\a"),
        ("$" + "x^{" * 5000 + "}" * 4000 + "$", "x^{x^{"),
        ("See [this](https://example.org/a).", "this (https://example.org/a)"),
        ("![plot](https://example.org/a.png)", "example.org/a.png"),
        ("half a pair \ud83d", "half a pair"),
        ("|a" * 3000 + "\n" + "|-" * 3000 + "\nx" * 3000, "|a|a"),
    ],
    ids=range(11),
)
def test_nothing_that_a_student_typed_is_hidden(text, shown):
    assert shown in rendered(text).text


@pytest.mark.parametrize(
    "text",
    [
        f"![](data:image/png;base64,{PIXEL})",
        f'<img src="data:image/png;base64,{PIXEL}" width=200>',
        with_attachments("![a](attachment:my%20plot.png)", {"my plot.png": {"image/png": PIXEL}}),
    ],
    ids=["colab", "html", "jupyter"],
)
def test_pasted_pictures_are_shown(text):
    assert rendered(text).img["src"] == f"data:image/png;base64,{PIXEL}"


PIECES = [
    *("<img src=x onerror=a()>", "<a href='//x'>", "<b onclick=a()>", "<table background=x>"),
    *("<svg>", "<math>", "<mtext>", "<style>", "<iframe src=x>", "</p>", "<!--", "-->", "`", "$"),
    *("![a](", "[a](", "javascript:a()", "//x", ")", r"\href{x}{y}", r"\text{", "}", '"', "\n\n"),
    *("<mi style='background:url(x)' href=x>", "<img src='picture:x' srcset=x onload=a()>"),
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_text_or_output_leaves_a_script_or_an_address(text):
    renderer = Renderer()
    table = renderer.output({"data": {"text/html": f"<table>{text}"}})
    html = renderer.with_pictures(renderer.markdown(text) + table)
    for element in BeautifulSoup(html, "html.parser").find_all():
        assert element.name not in ("script", "style", "iframe", "svg", "a")
        assert element.attrs.keys() <= {"src", "alt", "style", "display", "stretchy"} or (
            element.name in ("mo", "mi", "mspace") and "href" not in element.attrs
        )
        assert element.get("src", "picture:").startswith("picture:")
        assert "url" not in element.get("style", "")


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["data", "text", "ename", "image/png", "text/html", "text/plain"]),
            inner,
        )
    ),
    max_leaves=6,
)


@given(JSON)
def test_a_damaged_output_stops_nothing(output):
    html = BeautifulSoup(Renderer().output(output), "html.parser")
    assert {element.name for element in html.find_all()} <= {"pre", "img"}


def test_a_comment_is_split_into_its_reusable_parts_and_a_note():
    assert comments_in("It is in [0, 1]. [-0.5] Neat. [+1] See me.") == [
        ("It is in [0, 1].", -0.5),
        ("Neat.", 1),
        ("See me.", 0),
    ]
