"""A student does their homework on the page."""

import csv
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.site.browsing import Visitor, served
from tests.site.live.reading import downloaded, edit, expect, notices, press
from tflite_edu.classroom.assignment import PUBLIC_SEEDS
from tflite_edu.cli.main import main
from tflite_edu.grading import catalog, selfcheck
from tflite_edu.grading.format import FunctionExercise
from tflite_edu.grading.judge import Judge
from tflite_edu.site import homework

pytestmark = pytest.mark.browser

RIGHT = "def top():\n    return 6\n\ndef relu6(x):\n    return tf.clip_by_value(x, 0, top())"
WRONG = "def safe_log(x):\n    return tf.math.log(x)"
PROSE = "Because <b>x</b> < 0,\n因为 it is clipped."
PLACEHOLDER = "*Write your answer here.*"
BLOCKED = (
    'Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError") } })'
)


@pytest.fixture(scope="module")
def assignment(npm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "hw1"
    assert (
        main(["assign", "clipping.relu6", "clipping.safe_log", "clipping.clip_rows", "--out", str(folder)])
        == 0
    )
    return folder


def handout(assignment):
    """With a written question whose author used HTML."""
    notebook = nbformat.read(assignment / "student" / "hw1.ipynb", 4)
    notebook.cells += [
        new_markdown_cell(
            '## 4. Why\n\nIs $x^2$ <sub id="saved">small</sub>?<script>document.title = "ran"</script>'
        ),
        new_markdown_cell(PLACEHOLDER, metadata={"tags": ["answer"], "exercise": "week.why"}),
    ]
    return notebook


@pytest.fixture(scope="module")
def folder(assignment):
    homework.write(nbformat.writes(handout(assignment)).encode(), "hw1", assignment / "student" / "my pagé")
    return assignment / "student" / "my pagé"


@pytest.fixture
def visitor(browser, folder):
    with served(folder) as url, Visitor(browser, url) as visitor:
        yield visitor


def answer(page, number):
    return page.locator('.live-cell[data-role="answer"]').nth(number)


def check(page, number):
    cell = page.locator('[data-role="check"]').nth(number)
    press(cell, "Check my answer")
    return cell


def download_button(page):
    return page.get_by_role("button", name="Download the notebook to hand in").first


def answers_in(notebook):
    return [cell["source"] for cell in notebook["cells"] if "answer" in cell["metadata"].get("tags", [])]


def open_file(page, contents, name="hw1.ipynb"):
    text = contents if isinstance(contents, str) else json.dumps(contents)
    with page.expect_file_chooser() as chooser:
        press(page, "Open a notebook that you downloaded")
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": text.encode()})
    expect(notices(page)).to_contain_text(name)


def test_from_the_assignment_to_the_grade(visitor, assignment, tmp_path):
    page = visitor.open("")
    edit(answer(page, 0), RIGHT)
    edit(answer(page, 1), WRONG)
    page.locator("textarea").fill(PROSE)
    expect(check(page, 0).locator(".tfe-panel.tfe-right")).to_be_visible()
    expect(check(page, 1).locator(".tfe-panel.tfe-wrong")).to_be_visible()
    expect(page.get_by_role("button", name="Solution")).to_have_count(0)

    page.reload()
    expect(page.locator(".homework-bar")).to_contain_text("3 of 4 answered Saved in this browser")
    with page.expect_download() as download:
        download_button(page).click()
    expect(notices(page)).to_contain_text("It is not handed in yet")
    expect(notices(page)).to_contain_text("Still blank: 3. ")
    assert download.value.suggested_filename == "hw1.ipynb"
    download.value.save_as(path := tmp_path / "in" / "student-a.ipynb")

    notebook, given = json.loads(path.read_bytes()), handout(assignment)
    nbformat.validate(notebook)
    assert answers_in(notebook) == [RIGHT, WRONG, answers_in(given)[2], PROSE]
    assert len(notebook["cells"]) == len(given.cells)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook["cells"])
    assert main(["grade", str(assignment), str(path.parent), "--out", str(tmp_path / "graded")]) == 0
    [row] = csv.DictReader((tmp_path / "graded" / "grades.csv").read_text("utf-8-sig").splitlines())
    marks = [row[f"clipping.{name}"] for name in ("relu6", "safe_log", "clip_rows")]
    assert (row["status"], marks, row["flags"]) == ("graded", ["1", "0", "0"], "")


@pytest.mark.slow
def test_an_endless_loop_is_stopped_and_the_next_check_works(visitor):
    page = visitor.open("")
    edit(answer(page, 0), "print('going')\nwhile True: pass")
    cell = check(page, 0)
    expect(answer(page, 0).locator(".cell_output")).to_contain_text("going")
    press(cell, "Stop")
    expect(cell).to_contain_text("Stopped in another cell")
    edit(answer(page, 0), RIGHT)
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".tfe-panel.tfe-right")).to_be_visible()
    edit(answer(page, 0), RIGHT + " + 1")
    expect(cell).to_contain_text("Out of date")


@pytest.mark.slow
def test_two_tabs_keep_each_others_work(visitor):
    first = visitor.open("")
    second = first.context.new_page()
    second.goto(first.url)
    edit(answer(first, 0), RIGHT)
    expect(answer(second, 0)).to_contain_text("top()")
    second.locator("textarea").fill(PROSE)
    expect(first.locator("textarea")).to_have_value(PROSE)
    assert answers_in(downloaded(first, download_button(first)))[::3] == [RIGHT, PROSE]
    assert first.title() == "hw1" and first.locator("#saved").count() == first.locator("sub").count() == 1

    first.on("dialog", lambda dialog: dialog.accept())
    press(first, "Remove my work from this browser")
    expect(second.locator("#answered")).to_have_text("0 of 4 answered")


@pytest.mark.slow
def test_a_notebook_is_opened_and_nothing_on_the_page_is_lost(visitor):
    school = visitor.open("")
    edit(answer(school, 0), RIGHT)
    edit(school.locator('[data-role="scratch"]'), "print('scratch')")
    school.locator("textarea").fill(PROSE)
    notebook = downloaded(school, download_button(school))
    nbformat.validate(notebook)
    notebook["cells"].insert(6, new_code_cell("def added_in_jupyter(): pass"))

    home = visitor.open("")
    edit(answer(home, 0), "# an older try")
    edit(answer(home, 1), WRONG)
    for name, contents in [("notes.txt", "text"), ("hw2.ipynb", {"cells": [new_code_cell("x = 1")]})]:
        open_file(home, contents, name)
        expect(notices(home)).to_contain_text("Nothing has changed")
    for name in ("hw1.ipynb", "hw1 (1).ipynb"):  # The second time adds nothing.
        open_file(home, notebook, name)
        expect(home.locator(".live-kept pre")).to_have_text(
            ["# an older try", "def added_in_jupyter(): pass"]
        )
    again = downloaded(home, download_button(home))
    expect(notices(home)).to_contain_text("leaves out what is in dashed boxes")
    assert [answers_in(again)[at] for at in (0, 1, 3)] == [RIGHT, WRONG, PROSE]
    assert again["cells"][-1]["source"] == "print('scratch')"
    press(home, "Swap the two versions")
    expect(answer(home, 0)).to_contain_text("an older try")


@pytest.mark.slow
def test_blocked_storage_is_said_at_once_and_the_download_has_the_work(visitor):
    page = visitor.open("", before=BLOCKED)
    expect(notices(page)).to_contain_text("Your work is not being saved")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    edit(answer(page, 0), RIGHT)
    control = notices(page).get_by_role("button", name="Download")
    assert answers_in(downloaded(page, control))[::3] == [RIGHT, PLACEHOLDER]


@pytest.mark.slow
def test_work_follows_its_question_into_a_mended_page_and_no_other_assignment(browser, assignment, tmp_path):
    def publish(notebook, name):
        homework.write(nbformat.writes(notebook).encode(), name, tmp_path / "page")

    notebook = handout(assignment)
    publish(notebook, "hw1")
    with served(tmp_path / "page") as url, Visitor(browser, url) as visitor:
        page = visitor.open("")
        edit(answer(page, 0), RIGHT)
        edit(answer(page, 1), WRONG)
        old = downloaded(page, download_button(page))

        publish(notebook, "hw2")
        page.reload()
        expect(page.locator("#answered")).to_have_text("0 of 4 answered")

        notebook.cells = [
            each for each in notebook.cells if each.metadata.get("exercise") != "clipping.relu6"
        ]
        for cell in notebook.cells[4:]:
            cell.source += "  # mended"
        publish(notebook, "hw1")
        page.reload()
        open_file(page, old)
        expect(page.locator("#kept-edits pre")).to_have_text([RIGHT])
        expect(page.locator(".live-kept")).to_have_count(1)
        assert answers_in(downloaded(page, download_button(page))) == [WRONG, *answers_in(notebook)[1:]]


def test_opened_from_the_disk_it_says_what_to_do(browser, folder):
    with Visitor(browser, f"{folder.as_uri()}/") as visitor:
        page = visitor.open("index.html")
        expect(page.get_by_text("open the link that your instructor gave you")).to_be_visible()
        expect(download_button(page)).to_be_hidden()


@pytest.mark.slow
def test_a_drill_shows_the_questions_of_the_typed_id(browser, npm, tmp_path):
    assert main(["assign", "drill:broadcasting", "--out", str(tmp_path / "hw2")]) == 0
    homework.write((tmp_path / "hw2" / "student" / "hw2.ipynb").read_bytes(), "hw2", tmp_path / "page")
    with served(tmp_path / "page") as url, Visitor(browser, url) as visitor:
        page = visitor.open("")
        expect(page.locator("#remaining")).to_contain_text("Your student id")
        edit(page.locator('[data-role="student"]'), 'student_id = "s123"')
        press(page, "Show my questions")
        expect(page.locator(".tfe-panel")).to_contain_text("The questions for s123")
        notebook = downloaded(page, download_button(page))
        assert 'student_id = "s123"' in [cell["source"] for cell in notebook["cells"]]


@pytest.mark.slow
def test_every_built_in_solution_passes_its_self_check_in_the_page(visitor):
    """The expected results are recorded on a desktop, whose NumPy has SciPy beside it, and wider integers."""
    script = """async (source) => {
        const python = await import("./static/live/python.js");
        const progress = '{"version": 1, "exercises": {}}';
        let said = "";
        await python.ask({ action: "run", source, progress }, ({ text }) => (said += text));
        return said;
    }"""
    page, said = visitor.open(""), {}
    for exercise in catalog.select(catalog.set_names()):
        if isinstance(exercise, FunctionExercise):
            lines = [
                "import numpy as np, tflite_edu as tf",
                "from tflite_edu.grading.classroom import self_checks",
                Judge(exercise, PUBLIC_SEEDS).solution_text,
                f"result = self_checks({selfcheck.record([exercise], PUBLIC_SEEDS)!r})({exercise.name!r})",
                "print('PASSED' if result else result)",
            ]
            said[exercise.id] = page.evaluate(script, "\n".join(lines))
    assert len(said) > 100
    failed = [f"{name}: {text[:600]}" for name, text in said.items() if not text.endswith("PASSED\n")]
    assert not failed, "\n".join(failed)
