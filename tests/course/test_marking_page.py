"""The marking page in Chromium, from disk, and what `grade` makes of the files that it saves."""

import base64
import io
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from classroom import cell_with
from nbformat.v4 import new_output
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from breadwater.errors import UserError
from breadwater.site.browser import chromium

pytestmark = pytest.mark.slow

WRITTEN = "germination written"
expect.set_options(timeout=30_000)  # as long as Playwright waits for anything else


@pytest.fixture(scope="module")
def browser(week1):  # Playwright holds the event loop, so the assignment is made first.
    try:
        with chromium() as browser:
            yield browser
    except UserError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(error.message)


class Marker:
    """One person, with a browser of their own."""

    def __init__(self, context, course):
        self.course, self.page, self.errors = course, context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, tab=WRITTEN):
        self.page.goto((self.course.report / "written.html").as_uri())
        self.page.locator("#tabs button", has_text=tab).click()
        return self

    def type(self, keys):
        self.page.keyboard.type(keys)

    def text(self, selector):
        return self.page.inner_text(selector)

    def sees(self, selector):
        return expect(self.page.locator(selector))

    def go_to(self, words):
        """The page draws an answer while it handles the key, so there is nothing to wait for."""
        for _ in range(10):
            if words in self.text("#answer"):
                return self
            self.type("j")
        raise AssertionError(f"No answer says {words}")

    def save(self):
        with self.page.expect_download() as saved:
            self.page.keyboard.press("Control+s")
        folder = self.course.folder / "saved"
        folder.mkdir(exist_ok=True)
        path = folder / f"{saved.value.suggested_filename[:-4]} ({len([*folder.iterdir()])}).csv"
        saved.value.save_as(path)
        return path


@pytest.fixture
def marker(browser, course):
    markers = []

    def new(**options):
        markers.append(Marker(browser.new_context(**options), course))
        return markers[-1]

    yield new
    for each in markers:
        each.page.context.close()
        assert not each.errors


def regrade(course, *options):
    return course.grade("--marks", course.folder / "saved", *options)


def hand_in(course, **answers):
    for student, text in answers.items():
        course.hand_in(f"{student}.ipynb", course.work(student, text))
    course.grade()


def written(rows):
    return {student: row[WRITTEN] for student, row in rows.items()}


def picture():
    buffer = io.BytesIO()
    Image.new("RGB", (30, 20), "red").save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def test_a_class_is_marked_by_keyboard(course, marker):
    hand_in(course, s01="The prior.", s02="The prior.", s03="Luck.", s04=r"As $\frac{1}{2}$ is.")
    one = marker().open().go_to("The prior.")
    one.sees("#alike").to_contain_text("2 students")
    one.type("w")
    one.sees("#cells").to_contain_text("germination.answer(")
    assert "s0" not in one.text("body")
    one.type("v")
    one.sees("#who").to_have_text(re.compile("^(s01, s02|s02, s01)$"))
    one.type('n=Which "way", it pulls?\n-0.25\n')
    one.go_to("Luck.").type("ata note\n")
    one.go_to("As").type(".8\n")
    one.sees("#said").to_contain_text("Every answer here is marked")
    one.type("A-0.5\n")
    one.sees("#state").to_have_text("4 not saved to a file")

    one.open().sees("#state").to_have_text("4 not saved to a file")
    one.save()
    one.sees("#state").to_have_text("Saved. Grade again.")
    assert written(regrade(course)) == {"s01": "0.5", "s02": "0.5", "s03": "0.5", "s04": "0.8"}
    assert '=Which "way", it pulls?' in course.page("feedback/id-s03.html")
    assert "a note" in course.page("feedback/id-s03.html")

    other = marker().open()
    other.type("A-1\n")
    other.save()
    assert written(regrade(course)) == {"s01": "0", "s02": "0", "s03": "0", "s04": "0.8"}
    one.open().go_to("Luck.").sees("#points").to_have_value("0")


def test_a_signature_is_hidden_with_the_names(course, marker):
    hand_in(course, s700001="The prior.\n\ns700001", s700002="The prior.\n\ns700002")
    one = marker().open()
    one.sees("#answer").to_have_text("The prior. [name]")
    one.sees("#alike").to_contain_text("2 students")
    one.type("v")
    one.sees("#answer").to_have_text(re.compile(r"The prior.\s+s70000[12]"))


def test_bad_points_undo_and_marking_alike_answers_apart(course, marker):
    hand_in(course, s01="Same.", s02="Same.")
    one = marker().open()
    one.type("7\n")
    one.sees("#points:invalid").to_have_value("7")
    one.sees("#state").to_be_empty()
    one.page.keyboard.press("Backspace")
    one.type("1\nu")
    one.sees("#said").to_have_text("Undone.")
    one.sees("#state").to_be_empty()
    one.type("x1\n0\n")
    one.save()
    assert sorted(written(regrade(course)).values()) == ["0", "1"]


def test_a_click_that_ends_some_typing_is_not_lost(course, marker):
    hand_in(course, s01="Same.", s02="Same.")
    one = marker().open()
    one.type("nToo short.\n-0.5\natSee me.")
    one.page.click("#offered [aria-pressed=false]")
    one.type("o")
    one.page.get_by_label("Bonus").fill("1")
    other = one.page.locator("#roll [aria-current=false]")
    student = other.inner_text()[:3]
    other.click()
    one.sees("#student h2").to_have_text(student)
    assert one.save().read_text("utf-8").count('"0.50","Too short. [-0.5] See me."') == 2


def test_a_change_of_mind_is_no_disagreement(course, marker):
    hand_in(course, s01="First.", s02="Second.", s03="Third.")
    course.mark(f"s02,{WRITTEN},1")
    course.grade()
    one = marker().open()
    for points in ("1", "0", "1", ".5"):
        one.go_to("First.").type(f"{points}\n")
        one.save()
    one.go_to("Second.").type("0\n")
    one.go_to("Third.").type("1\n")
    course.grade()  # Unsaved work outlives the page being written again.
    one.open().sees("#state").to_have_text("2 not saved to a file")
    edited = one.save()
    assert written(regrade(course)) == {"s01": "0.5", "s02": "0", "s03": "1"}

    edited.write_text(edited.read_text("utf-8").replace('"1.00"', "0.75"), "utf-8")
    regrade(course)
    one.open().save()
    assert written(regrade(course))["s03"] == "0.75"


def test_a_disagreement_waits_and_is_settled_on_the_page(course, marker):
    hand_in(course, s01="First.", s02="Second.")
    one, other = marker().open(), marker().open()
    for each, points in ((one, "1"), (other, "0")):
        each.go_to("First.").type(f"{points}\n1\n")
        each.save()
    assert written(regrade(course)) == {"s01": "", "s02": "1"}
    one.open().sees("#disputed button").to_have_count(2)
    one.page.locator("#disputed button", has_text="0 from").click()
    one.save()
    other.open().save()
    assert written(regrade(course)) == {"s01": "0", "s02": "1"}


def test_the_page_works_without_storage(course, marker):
    hand_in(course, s01="First.")
    one = marker()
    one.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})"
    )
    one.open().type("1\n")
    one.sees("#forgetful:visible").to_contain_text("will not remember")
    one.save()
    assert written(regrade(course)) == {"s01": "1"}


def test_everything_else_is_settled_on_the_page(course, marker):
    stuck = course.work("s01", "")
    cell_with(stuck, "\nloaves.answer(").outputs = []
    course.hand_in("stuck.ipynb", stuck)
    course.hand_in("nameless.ipynb", course.work("", ""))
    course.hand_in("old.ipynb", course.work("s03", "", loaves="loaves.answer(mean=1)"))
    course.hand_in("new.ipynb", course.work("s03", ""))
    full = course.hand_in("whole.ipynb", course.work("s04", ""))
    roster = course.roster("ID\ns01\ns02\ns03\ns04\ns05")
    earned = float(course.grade(*roster)["s04"]["total"])

    one = marker().open("loaves")
    one.sees("#cells:visible").to_contain_text("loaves.answer(")
    one.type("1.5\no/nameless\n\n")
    one.type("S02\n")
    one.page.keyboard.press("Escape")
    one.type("/s03\n")
    one.page.locator(".card", has_text="new.ipynb").get_by_text("Count only this file").click()
    one.type("/s05\n")
    one.page.get_by_label("Excused").check()
    one.type("/s04\n")
    for label, text in {"Penalty": "2", "Bonus": "0,5", "to the student": "Well done."}.items():
        one.page.get_by_label(label).fill(text)
    one.save()

    rows = regrade(course, *roster)
    assert (rows["s01"]["loaves"], rows["s01"]["status"]) == ("1.5", "graded")
    assert [rows[s]["file"] for s in ("s02", "s03")] == ["nameless.ipynb", "new.ipynb"]
    assert (float(rows["s04"]["total"]), rows["s04"]["file"]) == (earned - 1.5, full.name)
    assert "Well done." in course.page("feedback/id-s04.html")
    assert rows["s05"]["status"] == "excused"


@pytest.fixture
def listener():
    """A server of our own, and the paths that were asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    # A connection that the browser opens ahead and leaves idle would block a single thread.
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize("policy", [True, False], ids=["as written", "without its policy"])
def test_students_work_runs_nothing_and_fetches_nothing(course, marker, listener, policy):
    url, asked = listener
    html = (
        f'</script><script>window.ran = 1</script><img src="{url}/a" onerror="window.ran = 1">'
        f'<link rel="stylesheet" href="{url}/b"><iframe src="{url}/c"></iframe>'
        f'<style>* {{ background: url({url}/d) }}</style><b style="background: url({url}/e)">b</b>'
        f'<meta http-equiv="refresh" content="0; {url}/f"><a href="{url}/g">follow</a>'
    )
    tex = rf"$\href{{{url}/h}}{{x}}$ $\includegraphics{{{url}/i}}$ $\frac{{a}}{{b}}$"
    text = f"{html} ![]({url}/j) [follow]({url}/k) {tex} ![](data:image/png;base64,{picture()})"
    notebook = course.work("<img/src=x/onerror=window.ran=1>", text)
    cell_with(notebook, "\ngermination.answer(").outputs += [
        new_output("display_data", {"text/html": f'<table background="{url}/l"><tr><td>{html}'}),
        new_output("display_data", {"application/javascript": "window.ran = 1"}),
        new_output("display_data", {"image/png": picture()}),
    ]
    course.hand_in("a.ipynb", notebook)
    course.grade()
    one = marker(bypass_csp=not policy).open()
    one.type("wv")
    for place in ("#answer", "#cells"):
        one.sees(f"{place} img[src]").to_have_js_property("width", 30)
    one.sees("#answer mfrac").to_have_count(1)
    one.sees("main a").to_have_count(0)
    one.type("o")
    assert one.page.evaluate("window.ran") is None
    for path in [course.report / "summary.html", *course.report.glob("feedback/*")]:
        one.page.goto(path.as_uri())
        assert one.page.evaluate("window.ran") is None

    # A picture of our own shows that a request is counted, unless the policy stops it.
    one.open().page.evaluate(
        "(src) => new Promise((onerror) => Object.assign(new Image(), { onerror, src }))",
        f"{url}/ours",
    )
    assert asked == ([] if policy else ["/ours"])


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_page_is_accessible_and_fits(course, marker, scheme, width):
    hand_in(course, s01="word" * 100)
    one = marker(color_scheme=scheme, viewport={"width": width, "height": 800}).open()
    for keys, drawn in (("nToo short.\n-0.5\n", "#offered li"), ("o", "#student h2")):
        one.type(keys)
        one.sees(drawn).to_be_visible()
        result = Axe().run(one.page)
        assert not result.violations_count, result.generate_report()
        assert one.page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_slide_prints_to_one_page(course, marker):
    median = "loaves.answer(mean=np.median(loaves.weights))"
    for student in range(4):
        course.hand_in(f"{student}.ipynb", course.work(f"s{student}", loaves=median))
    course.grade()
    page = marker().page
    page.goto((course.report / "slide.html").as_uri())
    [sheet] = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert sheet.mediabox.width / sheet.mediabox.height == pytest.approx(16 / 9)
    assert "That is the median." in sheet.extract_text()


def test_a_file_that_was_left_out_can_be_brought_back(course, marker):
    for student in ("007", "008"):
        course.hand_in(f"{student}.ipynb", course.work(student))
    course.mark("ignore,,,,008.ipynb")
    assert [*course.grade()] == ["007"]
    one = marker().open("Students")
    one.page.locator("#roll button", has_text="left out").click()
    one.page.get_by_label("It belongs to").fill("008")
    one.page.get_by_role("button", name="Confirm").click()
    assert [*course.grade("--marks", one.save())] == ["007", "008"]
