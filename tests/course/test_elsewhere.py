"""A notebook reads well and runs where there is no MyST and no tflite-edu: Colab, VS Code, a JupyterHub."""

import ast
import io
import re
import subprocess
import symtable
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest

from tests.site.browsing import served
from tflite_edu import _paths
from tflite_edu.cli.main import main
from tflite_edu.course import install_cell, plain_markdown, wheel
from tflite_edu.grading import catalog
from tflite_edu.site.notebooks import course_files

MYST = re.compile(r"^\W*(```|:::)+\{|(?<!`)\{[a-z]+\}`|^\W*:[\w-]+: |^\(\S+\)=", re.M)


@pytest.fixture(scope="module")
def course():
    notebooks = {name: text for name, text in course_files(_paths.BOOK).items() if name.endswith(".ipynb")}
    return {name: nbformat.reads(text.decode(), 4).cells for name, text in notebooks.items()}


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("```{admonition} Predict\n:class: tip\n\nA\n\nB\n```", "> **Predict**\n>\n> A\n>\n> B"),
        ("```{dropdown} Why\nA\n```", "<details>\n<summary>Why (show or hide)</summary>\n\nA\n\n</details>"),
        (":::{note} A\n:::", "> **Note**\n>\n> A"),
        ("````{tip}\n```python\nx\n```\n````", "> **Tip**\n>\n> ```python\n> x\n> ```"),
        ("```{math}\nx^2\n```", "$$\nx^2\n$$"),
        ("```{figure} a.png\n:alt: A wave\n\nIts caption\n```", "![A wave](a.png)\n\nIts caption"),
        ("(spot)=\n## {math}`x` and {kbd}`Tab`", "## $x$ and `Tab`"),
        ("````text\n```{note}\n{a}`b`\n```\n````", "````text\n```{note}\n{a}`b`\n```\n````"),
    ],
)
def test_myst_becomes_plain_markdown(myst, plain):
    assert plain_markdown.convert(myst) == plain


def test_no_notebook_of_the_course_needs_myst(course):
    for name, cells in course.items():
        assert not [
            each.source for each in cells if each.cell_type == "markdown" and MYST.search(each.source)
        ], name


def test_every_cell_of_the_book_has_an_id():
    for path in _paths.BOOK.rglob("*.md"):
        text = path.read_text("utf-8")
        assert len(re.findall(r"\{code-cell\}.*\n(?::|---\n)id: ", text)) == text.count("{code-cell}"), path


def bound_names(source):
    """The global names that a cell assigns."""
    table = symtable.symtable(source, "cell", "exec")
    return {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}


def test_no_exercise_has_a_name_that_its_chapter_uses(course):
    for name, cells in course.items():
        code = [cell for cell in cells if cell.cell_type == "code"]
        asked = [
            catalog.find(each.metadata.exercise).name
            for each in code
            if "answer" in each.metadata.get("tags", [])
        ]
        taught = {
            word for each in code if "exercise" not in each.metadata for word in bound_names(each.source)
        }
        assert not taught & set(asked) and len(set(asked)) == len(asked), name


def test_the_wheel_describes_the_package_as_the_project_does():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert (project["version"], project["requires-python"]) == (wheel.VERSION, wheel.PYTHON)
    assert project["dependencies"] == wheel.REQUIREMENTS


def test_a_wheel_has_only_the_sets_asked_for():
    names = zipfile.ZipFile(io.BytesIO(wheel.contents(["clipping"]))).namelist()
    assert [Path(name).name for name in names if "_course" in name] == ["LICENSE", "clipping.py"]


def test_each_chapter_begins_with_a_cell_that_does_nothing_where_the_package_is_installed(
    course, monkeypatch, capsys
):
    monkeypatch.delattr(subprocess, "run")
    for cells in course.values():
        if any(cell.cell_type == "code" for cell in cells):
            assert ast.parse(cells[0].source).body[1].value.args[0].value == wheel.NAME
            exec(cells[0].source, {})
    assert capsys.readouterr().out == ""


def test_without_the_wheel_the_cell_says_where_to_get_it(tmp_path):
    source = install_cell.make("", "Ask for it.").source
    ran = subprocess.run([sys.executable, "-ISc", source], cwd=tmp_path, capture_output=True, text=True)
    assert f"Put {wheel.NAME} in this notebook's folder" in ran.stderr and "Ask for it." in ran.stderr


def run_in_a_new_environment(cells, folder, tmp_path):
    """Returns what the cells print. Each check prints its verdict."""
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(tmp_path / "an env")
    code = [each for each in cells if each.cell_type == "code"]
    sources = [each.source for each in code if "raises-exception" not in each.metadata.get("tags", [])]
    script = re.sub(r"^(check\(.*)", r"print(\1.title)", "\n".join(sources), flags=re.M)
    (folder / "cells.py").write_text(script, "utf-8")
    python = builder.ensure_directories(tmp_path / "an env").env_exe
    return subprocess.check_output([python, "-X", "utf8", "cells.py"], cwd=folder, encoding="utf-8")


@pytest.mark.slow
def test_a_handout_installs_the_wheel_beside_it(tmp_path):
    assert main(["assign", "clipping.relu6", "--out", str(tmp_path / "hw")]) == 0
    cells = nbformat.read(tmp_path / "hw/instructor/solution.ipynb", 4).cells
    printed = run_in_a_new_environment(cells, tmp_path / "hw/student", tmp_path)
    assert "Installing tflite-edu" in printed and printed.splitlines()[-1].startswith("Correct.")


@pytest.mark.slow
def test_a_chapter_installs_the_wheel_from_its_site(tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / wheel.NAME).write_bytes(wheel.contents(["clipping"]))
    with served(site) as url:
        chapter = course_files(_paths.BOOK, url + wheel.NAME)["clipping.ipynb"]
        printed = run_in_a_new_environment(nbformat.reads(chapter.decode(), 4).cells, tmp_path, tmp_path)
    assert "tf.Tensor([2. 3. 5. 6.]" in printed and "still the starter" in printed
