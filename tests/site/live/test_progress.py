import json

import nbformat
import pytest

from tests.site.live.reading import cells, downloaded, edit, expect, notices, press, run
from tflite_edu.course import wheel
from tflite_edu.course.progress import ExerciseProgress, ProgressFile
from tflite_edu.grading import catalog
from tflite_edu.grading.judge import Judge

pytestmark = pytest.mark.browser
RELU6 = "clipping.relu6"
KEY = "`tflite-edu:${new URL('.', location).pathname}`"
SOLVED = {"version": 1, "exercises": {RELU6: {"solved": True, "attempts": 3}}}


def export(page):
    return downloaded(page, page.get_by_role("button", name="Export").last)


def import_file(page, contents, name="progress.json"):
    contents = contents if isinstance(contents, bytes) else json.dumps(contents).encode()
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files({"name": name, "mimeType": "application/json", "buffer": contents})


def badge(page):
    return page.locator("nav.bd-links a", has_text="chapter").locator(".live-badge")


def test_fail_take_a_hint_pass_reload_and_carry_it_to_a_workspace(visitor, tmp_path):
    page = visitor.open("chapter.html")
    answer, check = cells(page).nth(5), cells(page).nth(6)
    exercise = catalog.find(RELU6)
    edit(answer, "def relu6(x): return x")
    expect(run(check).locator(".tfe-panel.tfe-wrong")).to_be_visible()
    press(check, "Hint")
    expect(check.locator(".live-aid")).to_contain_text("Hint 1 of")
    expect(check.locator(".cell_output .tfe-panel.tfe-wrong")).to_be_visible()
    edit(answer, Judge(exercise).solution_text)
    expect(run(check).locator(".tfe-panel.tfe-right")).to_be_visible()
    press(check, "Solution")
    expect(check.locator(".live-aid")).to_contain_text("def relu6")

    page.reload()
    expect(answer.locator(".cm-content")).to_contain_text("clip_by_value")
    expect(page.get_by_role("heading", name=f"{exercise.title} solved")).to_be_visible()
    page.goto(visitor.url + "index.html")
    expect(badge(page)).to_have_accessible_name("edited, 1 of 1 solved")
    exported = export(page)
    (tmp_path / "progress.json").write_text(json.dumps(exported), encoding="utf-8")
    assert ProgressFile(tmp_path).read() == {
        RELU6: ExerciseProgress(solved=True, attempts=2, hints=1, solution_seen=True)
    }

    elsewhere = visitor.open("chapter.html")
    import_file(elsewhere, exported)
    expect(cells(elsewhere).nth(5).locator(".cm-content")).to_contain_text("clip_by_value")
    assert export(elsewhere) == exported


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_workspaces_file_is_imported(visitor, tmp_path, encoding):
    store = ProgressFile(tmp_path)
    with store.editing(RELU6) as entry:
        entry.solved = True
    page = visitor.open("index.html")
    import_file(page, store.path.read_text("utf-8").encode(encoding))
    expect(page.get_by_role("group", name="Your progress")).to_contain_text("1 of 1 exercise solved")


def test_an_import_loses_nothing_and_stays_text(visitor):
    markup = "<img src=x onerror=window.broken=1>"
    page = visitor.open("chapter.html")
    edit(cells(page).nth(5), "# mine")
    import_file(page, SOLVED)
    expect(badge(page)).to_contain_text("✓")
    edits = {f"chapter#answer:{RELU6}": "# theirs", f"chapter#check:{RELU6}": markup}
    exercises = {RELU6: {"attempts": 1, "hints": 2}, markup: {}, "__proto__": {"solved": True}}
    import_file(page, {"version": 1, "exercises": exercises, "edits": edits})
    expect(notices(page)).to_contain_text("Your own version of 1 cell was kept")
    expect(cells(page).nth(5).locator(".cm-content")).to_have_text("# mine")
    expect(cells(page).nth(6).locator(".cm-content")).to_have_text(markup)
    saved = export(page)["exercises"]
    assert saved[RELU6] == {"solved": True, "attempts": 3, "hints": 2, "solution_seen": False}
    assert set(saved) == set(exercises) and page.evaluate("window.broken") is None


def test_a_bad_file_is_refused_with_its_reason(visitor):
    page = visitor.open("index.html")
    import_file(page, SOLVED)
    expect(badge(page)).to_be_visible()
    before = export(page)
    for contents, reason in [
        (b"", "not JSON"),
        (b"\xe9", "not UTF-8"),
        (b"null", "no version"),
        (b" " * 2_000_001, "too large"),
        ({"version": 2}, "newer tflite-edu"),
        ({"version": 1, "exercises": []}, "lists no exercises"),
        ({"version": 1, "exercises": {"<b>a</b>": {"solved": "yes"}}}, 'the entry "<b>a</b>" is not valid'),
        ({"version": 1, "exercises": {"a": {"attempts": -1}}}, 'the entry "a" is not valid'),
        ({"version": 1, "exercises": {}, "edits": {"a": 1}}, "edits are not text"),
    ]:
        import_file(page, contents, name="<i>.json")
        expect(notices(page)).to_contain_text(reason)
        expect(notices(page)).to_contain_text("<i>.json was not imported")
    assert export(page) == before


@pytest.mark.slow
def test_two_tabs_keep_each_others_work(visitor):
    first = visitor.open("chapter.html")
    second = first.context.new_page()
    second.goto(first.url)
    edit(cells(first).first, "one")
    expect(cells(second).first.locator(".cm-content")).to_have_text("one")
    edit(cells(second).last, "two")
    expect(cells(first).last.locator(".cm-content")).to_have_text("two")
    assert sorted(export(first)["edits"].values()) == ["one", "two"]


BLOCKED = """for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, {
    configurable: true, get() { throw new DOMException("denied", "SecurityError"); } });"""
FILL = """() => { for (let size = 1 << 22, key = 0; size; key++) {
    try { localStorage.setItem(key, "x".repeat(size)); } catch { size >>= 1; } } }"""


@pytest.mark.parametrize("trouble", ["blocked", "full"])
@pytest.mark.slow
def test_storage_trouble_is_reported_and_work_can_still_be_exported(visitor, trouble):
    page = visitor.open("chapter.html", before=BLOCKED if trouble == "blocked" else "")
    if trouble == "full":
        page.evaluate(FILL)
    edit(cells(page).first, "1 + 1")
    expect(notices(page)).to_contain_text(f"storage is {trouble}")
    if trouble == "blocked":
        expect(run(cells(page).first)).to_have_text("2")
    assert list(export(page)["edits"].values()) == ["1 + 1"]


@pytest.mark.parametrize(("stored", "reason"), [('{"version": 2}', "newer tflite-edu"), ("{", "set aside")])
def test_stored_work_that_cannot_be_read_is_never_overwritten(visitor, stored, reason):
    page = visitor.open("index.html")
    page.evaluate(f"(text) => localStorage.setItem({KEY}, text)", stored)
    page.goto(visitor.url + "chapter.html")
    edit(cells(page).first, "mine")
    expect(notices(page)).to_contain_text(reason)
    assert stored in page.evaluate("Object.values(localStorage)")


def test_the_notebook_has_the_exercises_and_the_readers_edits(visitor):
    page = visitor.open("chapter.html")
    link = page.get_by_role("link", name="Download as a notebook")
    original = nbformat.reads(json.dumps(downloaded(page, link)), 4)
    edit(cells(page).nth(5), "# mine")
    edited = nbformat.reads(json.dumps(downloaded(page, link)), 4)
    nbformat.validate(edited)
    [(before, after)] = [
        pair for pair in zip(original.cells, edited.cells, strict=True) if pair[0] != pair[1]
    ]
    assert before.source.startswith("def relu6") and after.source == "# mine"
    assert f'_install("{visitor.url}notebooks/{wheel.NAME}"' in edited.cells[0].source


@pytest.mark.slow
def test_a_notebook_brings_its_answers_and_additions_back(visitor):
    page = visitor.open("chapter.html")
    notebook = downloaded(page, page.get_by_role("link", name="Download as a notebook"))
    notebook["cells"][-3]["source"] = ["# from Jupyter"]
    notebook["cells"].insert(-2, {"cell_type": "code", "metadata": {}, "source": ["<b>helper</b>"]})
    import_file(page, {"cells": [], "nbformat": 4}, name="other.ipynb")
    expect(notices(page)).to_contain_text("it is not one of the course's chapters")
    import_file(page, notebook, name="chapter (1).ipynb")
    expect(notices(page)).to_contain_text("Imported 2 new edits")
    expect(cells(page).nth(5).locator(".cm-content")).to_have_text("# from Jupyter")
    expect(page.locator(".live-kept pre")).to_have_text("<b>helper</b>")


def test_equal_additions_are_all_shown_once_and_a_download_says_that_it_lacks_them(visitor):
    page = visitor.open("chapter.html")
    keys = [f"answer:{RELU6}~code-1", f"answer:{RELU6}~code-2", f"check:{RELU6}~code+1-1", "~code+1-1"]
    for _ in range(2):
        import_file(page, SOLVED | {"edits": {f"chapter#{key}": "print(1)" for key in keys}})
        expect(page.locator(".live-kept")).to_have_count(4)
    assert page.locator(".live-kept, .live-cell").first.get_attribute("class") == "live-kept"
    downloaded(page, page.get_by_role("link", name="Download as a notebook"))
    expect(notices(page)).to_contain_text("The notebook lacks 4 edits")


@pytest.mark.slow
def test_another_version_can_be_swapped_in_deleted_and_brought_back(visitor):
    page = visitor.open("chapter.html")
    answer, kept = cells(page).nth(5), page.locator(".live-kept")
    edit(answer, "# mine")
    for _ in range(2):
        import_file(page, SOLVED | {"edits": {f"chapter#answer:{RELU6}": "# theirs"}})
    press(kept, "Swap the two versions")
    expect(answer.locator(".cm-content")).to_have_text("# theirs")
    press(kept, "Delete")
    expect(kept).to_have_count(0)
    press(notices(page), "Undo")
    expect(kept.locator("pre")).to_have_text("# mine")


def test_edits_of_an_older_edition_follow_their_exercise_or_are_shown(visitor):
    edits = {f"old#answer:{RELU6}": "# moved", "chapter#gone": "# no cell", "old#a": "# no chapter"}
    page = visitor.open("index.html")
    stored = json.dumps({"version": 1, "exercises": {}, "edits": edits})
    page.evaluate(f"(text) => localStorage.setItem({KEY}, text)", stored)
    page.reload()
    expect(page.locator(".live-kept pre")).to_have_text("# no chapter")
    page.goto(visitor.url + "chapter.html")
    expect(cells(page).nth(5).locator(".cm-content")).to_have_text("# moved")
    expect(page.locator(".live-kept pre")).to_have_text("# no cell")
    expect(page.get_by_text("This page has no cell for 1 edit of yours")).to_be_visible()
