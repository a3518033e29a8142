"""Cell ids are stable, and a pull by nbgitpuller brings the instructor's changes and keeps the student's."""

import importlib.util
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.course.pulling import PATH, commit, from_guide, git, start_repository
from tests.course.test_travel import ANSWER, EXERCISE, code, edit, position
from tests.needs import missing
from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.cli import merge_driver
from tflite_edu.cli.main import main
from tflite_edu.common import files
from tflite_edu.course import current_edition, ipynb, merging, travel

pytestmark = pytest.mark.usefixtures("outside_any_workspace")

A, B, C, NEW = (code(name, f"{name} = 1") for name in ("a", "b", "c", "new"))
CHAPTER = f"First.\n\n{A}Second.\n\n{B}{C}Third.\n\n{EXERCISE}"
EDITS = {"one#b": "b = 'mine'", ANSWER: "def relu6(x):\n    return 6  # 我的答案"}
NOTE = {"one#b~code-1": "print(b)"}
CHANGES = {
    "text above code": CHAPTER.replace(A, f"+++\n\nNew.\n\n{A}"),
    "code above text": CHAPTER.replace(A, A + NEW),
    "code and text": CHAPTER.replace(A, f"{A}New.\n\n{NEW}"),
    "text deleted": CHAPTER.replace("Second.\n\n", ""),
    "text reworded": CHAPTER.replace("Third.", "The third."),
    "code reworded": CHAPTER.replace("a = 1", "# Why.\na = 1"),
}
ONLY_BY_CELL = {
    "code above code": CHAPTER.replace(A, NEW + A),
    "code deleted": CHAPTER.replace(A, "+++\n\n"),
    "code moved": CHAPTER.replace(C, "").replace(A, C + A),
}


@pytest.fixture
def lay_out(tmp_path_factory, monkeypatch):
    def lay_out(folder, chapter, *options):
        monkeypatch.setattr(_paths, "BOOK", write_book(tmp_path_factory.mktemp("book"), one=chapter))
        assert main(["lab", str(folder), "--no-start", *options]) == 0

    return lay_out


@pytest.fixture
def pull(tmp_path, monkeypatch):
    """Pulls `course` into `student`."""
    if importlib.util.find_spec("nbgitpuller") is None:
        missing("nbgitpuller is not installed; `pip install nbgitpuller` brings it")
    from nbgitpuller import GitPuller

    monkeypatch.setenv("PATH", PATH)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))

    def pull(by="cell"):
        (tmp_path / "gitconfig").write_text(from_guide("gitconfig") if by == "cell" else "")
        list(GitPuller((tmp_path / "course").as_uri(), str(tmp_path / "student"), branch="main").pull())

    return pull


def cells_of(folder):
    """Not read by nbformat, which would mend repeated ids."""
    saved = json.loads((folder / "one.ipynb").read_bytes())
    assert len({cell["id"] for cell in saved["cells"]}) == len(saved["cells"])
    nbformat.validate(saved)
    return [nbformat.from_dict(cell | {"source": "".join(cell["source"])}) for cell in saved["cells"]]


def study(folder):
    """Edit the chapter, run it, and save it as JupyterLab does."""
    for key, text in EDITS.items():
        edit(folder, key, text)
    edit(folder, "one#b", "print(b)", add="code")
    saved = nbformat.read(folder / "one.ipynb", 4)
    for count, cell in enumerate((cell for cell in saved.cells if cell.cell_type == "code"), 1):
        cell.update(execution_count=count, outputs=[new_output("stream", text=f"Ran {cell.source[:9]}")])
    saved.metadata.kernelspec.display_name = "Python 3 (ipykernel)"
    saved.metadata.language_info.update(file_extension=".py", version="3.11.2")
    nbformat.write(saved, folder / "one.ipynb")


def number_the_ids(folder):
    """As earlier releases did."""
    saved = nbformat.read(folder / "one.ipynb", 4)
    for number, cell in enumerate(saved.cells):
        cell.id = f"chapter-{number}"
    nbformat.write(saved, folder / "one.ipynb")


@pytest.mark.parametrize(
    "change, by, ids",
    [
        *((change, "line", "stable") for change in CHANGES),
        *((change, "cell", "stable") for change in ONLY_BY_CELL),
        ("text reworded", "line", "numbered"),
        ("code above code", "cell", "numbered"),
    ],
)
def test_a_pull_has_both_sides_changes(change, by, ids, lay_out, pull, tmp_path):
    course, student = tmp_path / "course", tmp_path / "student"
    lay_out(course, CHAPTER)
    if ids == "numbered":
        number_the_ids(course)
    start_repository(course)
    pull(by)
    study(student)
    lay_out(course, (CHANGES | ONLY_BY_CELL)[change])
    commit(course)
    pull(by)

    expected = [EDITS.get(cell.metadata.tflite_edu.cell, cell.source) for cell in cells_of(course)]
    expected.insert(expected.index(EDITS["one#b"]) + 1, "print(b)")
    merged = cells_of(student)
    assert [cell.source for cell in merged] == expected
    assert merged[position(merged, "one#b")].outputs[0].text == ["Ran b = 'mine"]
    assert travel.export(student)[0].edits == EDITS | NOTE


def test_the_repository_has_the_chapters_and_none_of_the_instructors_work(lay_out, tmp_path):
    course = tmp_path / "course"
    lay_out(course, CHAPTER)
    lay_out(course, CHAPTER, "--reset", "one")
    outline = (current_edition.CARRIED / current_edition.OUTLINE).as_posix()
    private = [".tflite-edu/progress.lock", ".tflite-edu/jupyter/kernels/python3/kernel.json"]
    for name in ("progress.json", "tflite-edu-work.json", *private, outline):
        files.write_json(course / name, {})
    start_repository(course)
    hidden = [".gitattributes", ".gitignore", outline, ".tflite-edu/workspace.json"]
    assert git(course, "ls-files").split() == [*hidden, "index.ipynb", "one.ipynb"]


def test_a_workspace_with_numbered_ids_is_not_taken_for_edited(lay_out, tmp_path, capsys):
    lay_out(tmp_path, CHAPTER)
    number_the_ids(tmp_path)
    lay_out(tmp_path, CHAPTER)
    assert "Kept" not in capsys.readouterr().out and travel.export(tmp_path)[0].edits == {}
    study(tmp_path)
    lay_out(tmp_path, NEW + CHAPTER, "--update")
    assert travel.export(tmp_path)[0].edits == EDITS | NOTE
    assert "new = 1" in [cell.source for cell in cells_of(tmp_path)]


def handout(*exercises, wording=""):
    cells = [new_code_cell(f"name = ''{wording}", metadata={"tags": ["student"]})]
    for each in exercises:
        cells += [
            new_markdown_cell(f"About {each}"),
            new_markdown_cell(f"Write here.{wording}", metadata={"tags": ["answer"], "exercise": each}),
            *(
                new_code_cell(wording, metadata={"tags": [tag], "exercise": each})
                for tag in ("questions", "check")
            ),
        ]
    return ipynb.dumps([*cells, new_markdown_cell("Twice"), new_markdown_cell("Twice")])


def test_a_handouts_ids_depend_neither_on_position_nor_on_the_wording_of_what_students_fill_in():
    before, after = (
        [cell["id"] for cell in json.loads(each)["cells"]]
        for each in (handout("x", "y"), handout("new", "x", "y", wording=" # Changed"))
    )
    assert len(set(after)) == len(after) and after[:1] + after[5:] == before
    assert handout("x") == handout("x")


def version(cells):
    """From words such as `a` or `a=edited`: a cell's id, and its text if that is not the id."""
    made = [new_code_cell(word.split("=")[-1]) for word in cells.split()]
    for cell, word in zip(made, cells.split()):
        cell.id = word.split("=")[0]
    return merging.read(json.dumps({**nbformat.v4.new_notebook(), "cells": made}).encode())


@pytest.mark.parametrize(
    "ours, theirs, expected",
    [
        ("a b=mine c", "a b=newer c", "a mine c"),
        ("a b=mine c", "a c", "a mine c"),
        ("a c", "a b c new", "a c new"),
        ("a c", "a b=newer c", "a newer c"),
        ("a mine b c", "a new b c", "a mine new b c"),
        ("c a b", "a new b c", "c a new b"),
        ("a copy=b b c", "a b=newer c", "a b newer c"),
        ("a b c x=mine", "x=new a b c", "new a b c mine"),
        ("a a=b c", "a b c=newer", "a b newer"),
    ],
)
def test_a_clash_loses_nothing_of_the_students(ours, theirs, expected):
    merged = json.loads(merging.merge(version("a b c"), version(ours), version(theirs)))["cells"]
    assert ["".join(cell["source"]) for cell in merged] == expected.split()
    assert len({cell["id"] for cell in merged}) == len(merged)


def test_new_code_does_not_keep_the_old_codes_output():
    ours = version("a b")
    for cell in ours["cells"]:
        cell.update(execution_count=1, outputs=[new_output("stream", text="1")])
    merged = json.loads(merging.merge(version("a b"), ours, version("a b=newer")))["cells"]
    assert [(cell["execution_count"], len(cell["outputs"])) for cell in merged] == [(1, 1), (None, 0)]


@pytest.mark.parametrize("damaged", ['{\n"cells": [', "[]", '{"cells": [{"source": 1}]}'])
@pytest.mark.parametrize("side", ["base", "ours", "theirs"])
def test_a_damaged_notebook_leaves_the_students_file_alone(side, damaged, tmp_path, capsys):
    texts = {name: json.dumps(version(name)) for name in ("base", "ours", "theirs")} | {side: damaged}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    merge_driver.main([*texts, "one.ipynb"])
    assert (tmp_path / "ours").read_text() == texts["ours"]
    assert "Kept your one.ipynb as it is" in capsys.readouterr().out
