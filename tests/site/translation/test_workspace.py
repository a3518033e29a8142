"""A workspace remembers its language, and changing it loses no edit."""

import os
import subprocess
import sys

import nbformat
import pytest

from tflite_edu import _paths, locale
from tflite_edu.cli.main import main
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
