import json
import threading
import urllib.error
import urllib.request

import pytest

from tests.classroom.conftest import mark
from tflite_edu.classroom.byhand.server import MarkingServer
from tflite_edu.classroom.byhand.sitting import MarkingSitting

MARKUP = '<img src=x onerror="document.title=1"> **and** </div>'


@pytest.fixture
def server(essays):
    for name, words in {"student-a": "Equal.", "student-b": "Equal. ", "student-c": MARKUP}.items():
        essays.hand_in(name, why=words, total="def total(x):\n    return tf.reduce_sum(x)")
    essays.grade()
    with MarkingServer(MarkingSitting(essays.out, "M1")) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def status(address, change=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return opener.open(address, change and json.dumps(change).encode()).status
    except urllib.error.HTTPError as error:
        return error.code


def test_nothing_is_shown_or_saved_without_the_token(server, essays):
    root, _, query = server.url.partition("?")
    assert server.server_address[0] == "127.0.0.1"
    assert [status(root + path) for path in ("", "question", "question?token=%C3%A9", "grades.csv")] == [
        403
    ] * 4
    assert status(f"{root}finish", {"a": 1}) == 403
    assert (status(f"{root}question?{query}"), status(f"{root}grades.csv?{query}")) == (200, 404)
    assert status(f"{root}question?{query}", {"kind": "mark"}) == 400
    assert not list((essays.out / "marking").glob("*.jsonl"))


@pytest.fixture
def page(browser, server):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url)
        settled(page)
        yield page
    assert not errors


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key) if len(key) == 1 or key in ("Enter", "Tab") else page.keyboard.type(key)
    settled(page)


@pytest.mark.browser
def test_a_class_is_marked_with_the_keyboard_alone(page, essays):
    assert page.inner_text("#names") == "student-a, student-b"
    keys(page, "c", "A comment alone.", "Enter", "1", "1")
    assert page.inner_text("#score") == "Not marked"
    keys(page, "1", "2", "3", "3", "Enter", "1")  # With no wait between them.
    assert (page.inner_text("#answer"), page.locator("img").count()) == (MARKUP, 0)
    keys(page, "c", "Say 1 more, <b>.", "Enter", "a", "-0,5", "Enter")
    assert page.inner_text("#score") == "2.5 of 6"
    keys(page, "e", "1", "Tab", "2", "Enter")
    assert page.locator("#answers b").all_inner_texts() == ["5", "1.5"]
    keys(page, "p")
    assert page.inner_text("#score") == "1 of 4"
    keys(page, "r", "Right for vectors", "Tab", "1", "Enter")
    keys(page, "1")
    page.reload()
    settled(page)
    assert page.inner_text("#score") == "2 of 4"
    assert essays.scores() == {"student-a": "7", "student-b": "7", "student-c": "3.5"}
    assert "Say 1 more, &lt;b&gt;." in essays.feedback("student-c")


@pytest.mark.browser
def test_a_conflict_is_settled_and_a_failed_save_is_told(page, essays, server):
    mark(essays.out, "M2", "Equal", ["mend", "align"])  # While the page shows it unmarked.
    keys(page, "0")
    assert "Two markers disagree" in page.inner_text("#warnings")
    page.get_by_role("button", name="Keep M2's 6").click()
    keys(page, "a", "lots", "Enter", "j")
    assert '"lots" is not a number' in page.inner_text("#problem")
    assert (page.inner_text("#score"), page.inner_text("#warnings")) == ("6 of 6", "")
    page.fill("#adjust", "")
    keys(page, "Enter", "Enter")
    assert page.inner_text("#answer") == MARKUP
    keys(page, "0")
    page.route("**/question?*", lambda route: route.abort())
    keys(page, "c", "Kept here.", "Enter")
    assert "Not saved" in page.inner_text("#problem") and page.input_value("#comment") == "Kept here."
    page.unroute("**/question?*")
    page.get_by_role("button", name="Finish").click()
    page.wait_for_selector("#finished")
    assert essays.scores() == {"student-a": "7", "student-b": "7", "student-c": "1"}
    assert "Kept here." in essays.feedback("student-c")
