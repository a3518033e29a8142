"""A prediction, a drill and the review in the live page, the read-only book and JupyterLab."""

import re

import pytest

from tests.course.test_lab_in_browser import notebook, running_lab
from tests.practice.test_predictions import CHAPTER
from tests.practice.test_travel import random_log
from tests.site.browsing import Visitor, served
from tests.site.live.conftest import axe  # noqa: F401
from tests.site.live.reading import assert_accessible, cells, expect, mark, notices, press, run
from tests.site.live.test_progress import export, import_file
from tests.site.tiny import write_book
from tflite_edu import _paths, practice
from tflite_edu.course import mastery
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.course.progress import ProgressFile
from tflite_edu.course.work import Work
from tflite_edu.site.build import build

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def built(root, live):
    source = write_book(root / "source", chapter="", practice="")
    (source / "chapter.md").write_text(f"{CHAPTER}\n```{{code-cell}}\nprint(letters)\n```\n", "utf-8")
    (source / "practice.md").write_bytes((_paths.BOOK / "practice.md").read_bytes())
    build(root / "site", source, live=live)
    return root / "site"


@pytest.fixture(scope="module")
def url(npm, tmp_path_factory):
    with served(built(tmp_path_factory.mktemp("practice"), live=True)) as url:
        yield url


@pytest.fixture
def visitor(browser, url):
    with Visitor(browser, url) as visitor:
        yield visitor


def type_answer(box, text):
    box.get_by_role("textbox").fill(text)
    box.page.keyboard.press("Enter")


def test_a_miss_is_answered_remembered_and_reviewed(visitor):
    page = visitor.open("chapter.html")
    box, why = page.locator("[data-practice]"), page.get_by_text("There are three.")
    run(cells(page).last)
    expect(why).to_be_hidden()
    expect(box.get_by_text("secret 3")).to_be_hidden()
    expect(mark(cells(page).first)).to_be_hidden()
    type_answer(box, "4")
    expect(box).to_contain_text("You said 4")
    expect(box.get_by_text("secret 3")).to_be_visible()
    expect(why).to_be_visible()

    page.reload()
    run(cells(page).first)
    expect(box).to_contain_text("You said 4")
    expect(run(cells(page).first, "print('mine')")).to_have_text("mine")

    page.get_by_role("link", name="1 due for review").click()
    press(box, "Show my progress")
    press(box, "Review now")
    expect(box.get_by_role("textbox")).to_be_focused()
    type_answer(box, "３")
    expect(box).to_contain_text("Right.")
    expect(page.locator(".live-due")).to_be_hidden()


def test_every_skill_has_the_same_questions_in_the_page(visitor, axe):  # noqa: F811
    page = visitor.open("practice.html", save_data=False, viewport={"width": 360, "height": 800})
    box = page.locator("[data-practice]")
    expect(box).to_contain_text("Nothing is due")
    assert_accessible(page, axe)
    for position, skill in enumerate(practice.SKILLS):
        box.locator(".tfx-skill button").nth(position).click()
        asked = practice.question(
            skill, int(re.search(r"Question (\d+)", box.locator("p", has_text="Question").inner_text())[1])
        )
        assert box.locator(".tfx-source").text_content() == asked.code
        type_answer(box, asked.answer)
        expect(box.get_by_role("button", name="Next question")).to_be_focused()
        box.get_by_text("Show the working").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if position < 2:
            assert_accessible(page, axe)
        press(box, "All skills")
    page.set_viewport_size({"width": 1280, "height": 800})
    assert PracticeLog.from_json(export(page)).count() == len(practice.SKILLS)


def test_the_page_merges_and_schedules_as_a_workspace_does(visitor):
    page, merged = visitor.open("index.html"), PracticeLog()
    for seed in (1, 2, 3, 2):
        import_file(page, Work(practice=random_log(seed)).to_json())
        expect(notices(page)).to_contain_text("Imported")
        press(notices(page), "Close")
        merged.merge(random_log(seed))
        assert PracticeLog.from_json(export(page)) == merged
    script = """async ([data, now]) => {
        const log = await import("./_static/live/practice-log.js");
        return log.due(log.readLog(data), now).sort();
    }"""
    for log in map(random_log, range(15)):
        for now in [time + change for time in mastery.schedule(log).values() for change in (-2000, 0)] + [
            10**13
        ]:
            expected = sorted(name for name, time in mastery.schedule(log).items() if time <= now)
            assert page.evaluate(script, [log.to_json()["practice"], now]) == expected


def test_the_read_only_book_folds_the_answer(browser, tmp_path):
    with served(built(tmp_path, live=False)) as url, Visitor(browser, url) as visitor:
        for scripts in (True, False):
            page = visitor.open("chapter.html", java_script_enabled=scripts)
            expect(page.get_by_text("secret 3")).to_be_hidden()
            expect(page.get_by_text("Why", exact=True)).to_be_hidden()
            page.get_by_text("Show the result").click()
            expect(page.get_by_text("secret 3")).to_be_visible()
            expect(page.get_by_text("There are three." if scripts else "Why", exact=True)).to_be_visible()


def test_jupyterlab_asks_even_if_the_set_up_cell_has_not_run(browser, tmp_path):
    folder = tmp_path / "workspace"
    with running_lab(folder, tmp_path / "user") as address, browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(address.replace("index.ipynb", "arithmetic-and-broadcasting.ipynb"))
        expect(page.get_by_text("Python 3 (tflite-edu) | Idle")).to_be_visible()
        for code in ("actual = tf.constant", "print((predicted - actual).numpy())"):
            notebook(page).locator(".jp-CodeCell .cm-content", has_text=code).first.click()
            page.keyboard.press("ControlOrMeta+Enter")
        box, why = page.locator("[data-practice]"), page.locator("details p", has_text="Nine: every")
        expect(box.get_by_role("textbox")).to_be_visible()
        expect(why).to_be_hidden()
        type_answer(box, "3")
        expect(box).to_contain_text("You said 3")
        expect(why).to_be_visible()
        box.get_by_role("button", name="Predict again").press("Enter")
        expect(box.get_by_role("textbox")).to_be_focused()
    assert mastery.due(ProgressFile(folder).read_practice()) == ["arithmetic-and-broadcasting#45a7b16962cd"]
