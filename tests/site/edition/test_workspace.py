"""A workspace carries its edition, and nothing private."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.course.pulling import git
from tests.site.edition.folders import append, choose, fill, leaks, put, start
from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.cli.main import main
from tflite_edu.course import current_edition, wheel
from tflite_edu.grading import check, progress, show_solution
from tflite_edu.grading.format import ExerciseError

pytestmark = pytest.mark.usefixtures("outside_any_workspace")
OWN = "chapters/temperatures.md"
EXERCISE = "temperatures.to_kelvin"


def to_kelvin(celsius):
    return celsius + 273.15


@pytest.fixture
def course(tmp_path):
    return fill(start(tmp_path / "course"))


def lab(folder, *options):
    return main(["lab", str(folder), "--no-start", *map(str, options)])


def notebooks(folder):
    return {path.stem for path in folder.glob("*.ipynb")}


def prose(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")


def answer(folder, source):
    notebook = nbformat.read(folder / "temperatures.ipynb", 4)
    next(cell for cell in notebook.cells if "answer" in cell.metadata.get("tags", [])).source = source
    nbformat.write(notebook, folder / "temperatures.ipynb")


def test_it_has_the_chosen_pages_in_order_with_their_files(course, tmp_path):
    choose(course, OWN, "what-next", "glossary")
    folder = tmp_path / "work"
    assert lab(folder, "--edition", course) == 0
    assert notebooks(folder) == {"index", "temperatures", "what-next", "glossary"}
    assert (folder / "data/week.csv").read_text() == "12,15,9" and leaks(folder) == []
    for path in folder.glob("*.ipynb"):
        targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose(path))
        assert targets and all((folder / each).is_file() for each in targets)
    own = prose(folder / "temperatures.ipynb")
    assert "See clipping, Variables and week 2." in own and "Constants and dtypes explains" in own
    assert "](glossary.ipynb#tensor" in own and "Next: [What next]" in own
    assert "1. [A week of temperatures]" in prose(folder / "index.ipynb")


def test_a_copy_checks_counts_and_updates_without_the_course_folder(course, tmp_path, monkeypatch, capsys):
    lab(tmp_path / "work", "--edition", course)
    copy = (tmp_path / "work").rename(tmp_path / "copy")
    shutil.rmtree(course)
    monkeypatch.chdir(copy / "data")
    assert check(EXERCISE, to_kelvin).passed
    assert "1 of 1 exercises solved" in str(progress()) and "Practice page" not in str(progress())
    monkeypatch.chdir(tmp_path)
    answer(copy, "mine")
    (copy / "index.ipynb").unlink()
    assert lab(copy) == main(["progress", str(copy)]) == 0
    assert "A week of temperatures: 1 of 1" in capsys.readouterr().out
    assert notebooks(copy) == {"index", "temperatures"}

    assert main(["export", str(copy), "--out", "work.json"]) == 0
    assert main(["import", "work.json", "second", "--edition", str(copy)]) == 0
    assert "1 newly solved exercise and 1 new edit" in capsys.readouterr().out
    assert notebooks(tmp_path / "second") == {"index", "temperatures"}


@pytest.mark.slow
def test_a_copy_made_by_git_works_in_a_python_that_lab_did_not_start(course, tmp_path):
    lab(tmp_path / "work", "--edition", course)
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"], ["clone", ".", tmp_path / "clone"]):
        git(tmp_path / "work", *step)
    code = f"from tflite_edu.grading import check; check({EXERCISE!r}, lambda celsius: celsius + 273.15)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path / "clone", check=True)
    assert json.loads((tmp_path / "clone/progress.json").read_bytes())["exercises"][EXERCISE]["solved"]


def test_only_the_editions_exercises_are_listed(course, tmp_path, monkeypatch, capsys):
    append(course, "\n<!-- exercises: clipping.relu6 -->\n")
    lab(tmp_path / "work", "--edition", course)
    monkeypatch.chdir(tmp_path / "work")
    capsys.readouterr()
    assert main(["exercises", "--json"]) == 0
    assert [each["id"] for each in json.loads(capsys.readouterr().out)] == [EXERCISE, "clipping.relu6"]


def test_a_prompts_link_to_a_dropped_chapter_becomes_text(course, tmp_path):
    path = course / "exercises/temperatures.py"
    path.write_text(path.read_text("utf-8").replace("273.15.\n", "273.15. See [Keras](keras.md).\n"), "utf-8")
    assert lab(tmp_path / "work", "--edition", course) == 0
    assert "273.15. See Keras." in prose(tmp_path / "work/temperatures.ipynb")


def test_a_changed_edition_keeps_edits_and_withdraws_a_set(course, tmp_path):
    folder = tmp_path / "work"
    lab(folder, "--edition", course)
    answer(folder, "mine")
    choose(course, "data")
    assert lab(folder, "--edition", course) == 0
    assert notebooks(folder) == {"index", "temperatures", "data"}
    assert '"mine"' in (folder / "temperatures.ipynb").read_text("utf-8")
    assert not list(folder.rglob("*.py"))


def test_each_change_of_course_can_be_undone(course, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(_paths, "BOOK", write_book(tmp_path / "book", ours="Text."))
    put(course, OWN, "# Mine")
    folder = tmp_path / "work"
    lab(folder)
    lab(folder, "--edition", course)
    assert "--whole-course" in capsys.readouterr().out
    shutil.rmtree(course)
    for options in (["--whole-course"], ["--edition", start(tmp_path / "other", "ours", title="Other")]):
        assert lab(folder, *options) == 0
        backup = re.search('--edition "(.*)"', capsys.readouterr().out)[1]
        assert "Mine" not in prose(folder / "index.ipynb")
        assert lab(folder, "--edition", backup) == 0
        assert "Mine" in prose(folder / "index.ipynb") and 'edition "A course"' in capsys.readouterr().out
    assert notebooks(folder) == {"index", "ours", "temperatures"}


def test_an_edition_that_cannot_be_read_does_not_lock_a_student_out(course, tmp_path, capsys):
    lab(tmp_path / "work", "--edition", course)
    choose(tmp_path / "work" / current_edition.CARRIED, "renamed-since")
    assert lab(tmp_path / "work") == 0
    assert "No chapter was updated" in capsys.readouterr().out
    assert notebooks(tmp_path / "work") == {"index", "temperatures"}


@pytest.mark.parametrize("place", [".", "course", "course/chapters/work"])
def test_a_workspace_never_holds_the_course_folder(course, tmp_path, place, capsys):
    assert lab(tmp_path / place, "--edition", course) == 1
    assert "private" in capsys.readouterr().err and not list(tmp_path.rglob("*.ipynb"))


def test_a_downloaded_notebook_finds_its_set_in_the_wheel_beside_it(course, tmp_path):
    with pytest.raises(ExerciseError):
        check(EXERCISE, to_kelvin)
    with current_edition.using(course):
        (tmp_path / wheel.NAME).write_bytes(wheel.contents(["temperatures"]))
    assert check(EXERCISE, to_kelvin).passed and "273.15" in str(show_solution(EXERCISE))
