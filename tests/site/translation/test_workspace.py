"""A workspace remembers its language, and changing it loses no edit."""

import os
import re
import subprocess
import sys

import nbformat
import pytest

from tests.site.edition.folders import append, start
from tests.site.tiny import write_book
from tflite_edu import _paths, locale
from tflite_edu.cli.main import main
from tflite_edu.common import files
from tflite_edu.course import travel

ANSWER = "def relu6(x):\n    return tf.clip_by_value(x, 0, 6)  # 我的"


@pytest.fixture
def folder(outside_any_workspace, small_book, tmp_path, monkeypatch):
    monkeypatch.setattr(_paths, "BOOK", small_book)
    monkeypatch.delenv(locale.VARIABLE, raising=False)
    return tmp_path / "课程"


def lab(folder, *flags):
    assert main(["lab", str(folder), "--no-start", *flags]) == 0
    assert locale.VARIABLE not in os.environ
    return nbformat.read(folder / "clipping.ipynb", 4)


def find(notebook, words):
    return next(cell for cell in notebook.cells if words in cell.source)


def test_edits_follow_a_change_of_language_both_ways(folder, capsys):
    notebook = lab(folder)
    find(notebook, "def relu6").source = ANSWER
    find(notebook, "The other values do not change").source = "My own words."
    notebook.cells.insert(5, nbformat.v4.new_code_cell("mine = 1"))
    nbformat.write(notebook, folder / "clipping.ipynb")
    edits = travel.export(folder)[0].edits
    assert len(edits) == 3

    chinese = lab(folder, "--language", "zh")
    assert "# 裁剪" in chinese.cells[1].source and "你的工作区" in capsys.readouterr().out
    assert chinese.cells[5].source == "mine = 1" and len(chinese.cells) == len(notebook.cells)
    assert travel.export(folder)[0].edits == edits
    assert lab(folder) == chinese  # Remembered.

    again = lab(folder, "--language", "en")
    assert [cell.source for cell in again.cells] == [cell.source for cell in notebook.cells]


def test_a_chinese_notebook_speaks_chinese_anywhere_and_on_any_console(folder, tmp_path):
    set_up = lab(folder, "--language", "zh").cells[0].source
    mistake = "tf.constant([1, 2]) + tf.constant([1, 2, 3])"
    script = f"{set_up}\nimport tflite_edu as tf\ntry:\n    {mistake}\nexcept Exception as e:\n    print(e)"
    (tmp_path / "script.py").write_text(script, "utf-8")

    def printed(encoding):
        environment = {**os.environ, "PYTHONIOENCODING": encoding}
        done = subprocess.run([sys.executable, "script.py"], env=environment, capture_output=True, check=True)
        return done.stdout.decode(encoding).splitlines()

    for encoding in ("utf-8", "gbk"):
        first, cause, *_ = printed(encoding)
        assert first == "Incompatible shapes: [2] vs. [3] [Op:AddV2]" and "广播" in cause
    assert "广播" in printed("cp1252")[1].encode().decode("unicode_escape")


def test_the_variable_chooses_and_the_flag_overrules_it(folder, monkeypatch, capsys):
    monkeypatch.setenv(locale.VARIABLE, "zh_CN.UTF-8 ")
    assert main(["lab", str(folder), "--no-start"]) == 0 and "你的工作区" in capsys.readouterr().out
    assert main(["lab", str(folder), "--no-start", "--language", "en"]) == 0
    assert "Your workspace" in capsys.readouterr().out
    monkeypatch.setenv(locale.VARIABLE, "fr")
    with pytest.warns(UserWarning, match="is ignored"):
        assert main(["lab", str(folder), "--no-start"]) == 1
    assert "there is no language 'fr'. The languages are: en, zh" in capsys.readouterr().err


@pytest.fixture
def edited(folder, tmp_path, monkeypatch):
    """An English workspace of a few lines, with one answer in it."""
    text = "```{code-cell}\nx = 1\n```\n\n<!-- exercises: clipping.relu6 -->"
    monkeypatch.setattr(_paths, "BOOK", write_book(tmp_path / "book", clipping=text, other="Text."))
    notebook = lab(folder)
    find(notebook, "def relu6").source = ANSWER
    nbformat.write(notebook, folder / "clipping.ipynb")
    return folder


def languages_of(folder):
    return {
        "zh" if re.search("目录|下一", path.read_text("utf-8")) else "en" for path in folder.glob("*.ipynb")
    }


def assert_whole(folder, language):
    assert languages_of(folder) == {language}
    assert list(travel.export(folder)[0].edits.values()) == [ANSWER]


@pytest.mark.parametrize("flags", [[], ["--language", "en"]])
@pytest.mark.parametrize("writes", range(1, 8))
def test_the_run_after_an_interrupted_change_leaves_one_language(edited, monkeypatch, writes, flags):
    write, allowed = files.write, iter(range(writes))

    def interrupted(path, contents):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        write(path, contents)

    with monkeypatch.context() as patch:
        patch.setattr(files, "write", interrupted)
        assert main(["lab", str(edited), "--no-start", "--language", "zh"]) == 130
    lab(edited, *flags)
    assert_whole(edited, "en" if flags else "zh")


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 1, "language": "fr"}'])
def test_damaged_settings_are_reported_and_leave_one_language(edited, capsys, damage):
    lab(edited, "--language", "zh")
    (edited / ".tflite-edu" / "settings.json").write_text(damage)
    lab(edited)
    said = capsys.readouterr().out
    assert "settings.json was damaged" in said and "`tflite-edu lab --language zh`" in said
    assert_whole(edited, "en")


def test_a_change_that_only_the_variable_asked_for_is_reported(edited, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(locale.VARIABLE, "zh")
    assert main(["import", str(edited / "clipping.ipynb"), str(edited)]) == 0
    assert "`tflite-edu lab --language en`" in capsys.readouterr().out
    assert_whole(edited, "zh")
    for place in (edited, tmp_path / "new"):  # Neither is a change.
        assert main(["lab", str(place), "--no-start"]) == 0 and "--language" not in capsys.readouterr().out


def test_a_notebook_that_an_open_tab_saves_again_can_still_be_updated(edited, capsys):
    in_the_tab = (edited / "clipping.ipynb").read_bytes()
    lab(edited, "--language", "zh")
    (edited / "clipping.ipynb").write_bytes(in_the_tab)
    lab(edited)
    assert "--update" in capsys.readouterr().out
    lab(edited, "--update")
    assert_whole(edited, "zh")


def test_a_notebook_that_cannot_change_says_why(edited, capsys):
    notebook = lab(edited, "--language", "zh")
    for cell in notebook.cells:
        cell.metadata = {}
    nbformat.write(notebook, edited / "clipping.ipynb")
    assert lab(edited, "--language", "en") == notebook
    assert "clipping.ipynb cannot be moved: a tool has removed its cells' metadata" in capsys.readouterr().out


def test_a_pasted_picture_stays_with_its_note(edited):
    notebook = lab(edited)
    pictures = {"image.png": {"image/png": "AAAA"}}
    notebook.cells.insert(3, nbformat.v4.new_markdown_cell("![](attachment:image.png)", attachments=pictures))
    nbformat.write(notebook, edited / "clipping.ipynb")
    assert lab(edited, "--language", "zh").cells[3].attachments == pictures


@pytest.mark.parametrize("marker", ["index", "old names"])
def test_an_edit_of_a_generated_page_finds_its_cell(folder, tmp_path, monkeypatch, marker):
    monkeypatch.setattr(
        _paths, "BOOK", write_book(tmp_path / "book", clipping=f"<!-- reference: {marker} -->")
    )
    notebook = lab(folder)
    notebook.cells[0].source = "Mine."
    nbformat.write(notebook, folder / "clipping.ipynb")
    assert lab(folder, "--language", "zh").cells[0].source == "Mine."


def test_an_edition_has_the_chinese_glossary_and_names_what_it_leaves_out(folder, tmp_path, capsys):
    lab(folder)
    course = start(tmp_path / "course", "chapters/temperatures.md", "glossary")
    append(course, '\nSee [this](glossary.md#no-such-term "A title").\n\n```{admonition} Never closed\n')
    lab(folder, "--edition", str(course), "--language", "zh")
    assert re.search(r"保持原样.*\.ipynb", capsys.readouterr().out)
    glossary = nbformat.read(folder / "glossary.ipynb", 4).cells[0].source
    assert not re.search("(?m) · [A-Z][a-z]* [a-z]+ |参见|^### [一-鿿]", glossary)
    linked = find(nbformat.read(folder / "temperatures.ipynb", 4), "](glossary.ipynb#").source
    assert re.search(r'ipynb#[\w-]+ "[^"]*。"', linked)
