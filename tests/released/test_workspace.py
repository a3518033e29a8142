"""A workspace that 1d93870 laid out opens whole."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from tests.released.conftest import STORED
from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.cli.main import main
from tflite_edu.course import travel
from tflite_edu.grading import check, hint


@pytest.fixture
def workspace(stored):
    return stored("workspace")


def test_progress_is_shown(workspace, capsys):
    assert main(["progress"]) == 0
    shown = capsys.readouterr()
    assert "[solved] Between 0 and 6 - 2 attempts, 1 hint\n" in shown.out
    assert "1 attempt, solution seen" in shown.out and shown.err == ""


def test_progress_goes_on_from_where_it_was(workspace):
    expected = json.loads((workspace / "progress.json").read_bytes())
    expected["exercises"]["clipping.relu6"]["hints"] = 2
    expected["exercises"]["clipping.safe_log"]["attempts"] = 2
    (workspace / ".progress.json.lock").mkdir()  # The release's lock, as a killed kernel left it.
    hint("clipping.relu6")
    check("clipping.safe_log", lambda p, floor: p)
    assert json.loads((workspace / "progress.json").read_bytes()) == expected


def test_a_new_edition_keeps_the_edited_notebook_and_replaces_the_other(
    workspace, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(_paths, "BOOK", write_book(tmp_path / "edition", clipping="New text."))
    mine = {name: (workspace / name).read_bytes() for name in ("clipping.ipynb", "progress.json")}
    assert main(["lab", "--no-start"]) == 0
    said = capsys.readouterr().out
    assert "Updated index.ipynb." in said and "Kept your clipping.ipynb" in said
    assert {name: (workspace / name).read_bytes() for name in mine} == mine


def test_the_edited_notebook_runs_in_the_stored_kernel(workspace):
    kernels = KernelSpecManager(kernel_dirs=[".tflite-edu/jupyter/kernels"])
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=kernels)
    notebook = nbformat.read("clipping.ipynb", 4)
    mistake = nbformat.v4.new_code_cell(
        "tf.ones([2]) + tf.ones([3])", metadata={"tags": ["raises-exception"]}
    )
    notebook.cells.append(mistake)
    NotebookClient(notebook, km=manager).execute(cleanup_kc=True)
    checks = [cell for cell in notebook.cells if "check" in cell.metadata.get("tags", [])]
    assert [cell.outputs[0].data["text/plain"][:8] for cell in checks[:2]] == ["Correct.", "Not yet."]
    frames = "".join(mistake.outputs[0].traceback)
    assert "Incompatible shapes" in frames and "dispatch" not in frames  # The extension has loaded.


def test_the_command_can_be_run_as_a_module():
    assert subprocess.check_output([sys.executable, "-m", "tflite_edu.cli", "--version"]).startswith(
        b"tflite-edu "
    )


def test_the_pages_export_serves_as_a_progress_file(workspace, capsys):
    shutil.copyfile(STORED / "page" / "export.json", workspace / "progress.json")
    assert main(["progress"]) == 0
    assert "[solved] Between 0 and 6 - 1 attempt, 1 hint\n" in capsys.readouterr().out


ANSWERS = {
    "clipping#answer:clipping.relu6": "def relu6(x):\n    return tf.clip_by_value(x, 0, 6)  # 我的答案",
    "clipping#answer:clipping.safe_log": "def safe_log(p, floor):\n    return tf.math.log(p + floor)",
}


def edits(folder):
    return travel.export(folder)[0].edits


def test_an_export_has_the_answers_and_nothing_that_the_course_wrote(workspace):
    assert edits(workspace) == ANSWERS


@pytest.mark.parametrize("saved_by", ["Jupyter", "Colab"])
def test_an_edit_of_any_cell_moves_into_todays_edition(workspace, saved_by):
    notebook = json.loads((workspace / "clipping.ipynb").read_bytes())
    next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")["source"] = ["mine = 1"]
    if saved_by == "Colab":
        for cell in notebook["cells"]:
            cell["metadata"]["id"] = cell.pop("id")
    (workspace / "clipping.ipynb").write_text(json.dumps(notebook))
    assert main(["lab", "--no-start", "--update"]) == 0
    assert edits(workspace) == ANSWERS | {"clipping#3942605bafad": "mine = 1"}
    assert "{admonition}" not in (workspace / "clipping.ipynb").read_text("utf-8")


def test_it_changes_to_chinese_and_back_with_its_edits_and_progress(workspace, tmp_path, monkeypatch):
    book = write_book(tmp_path / "book", clipping="")
    shutil.copyfile(_paths.BOOK / "clipping.md", book / "clipping.md")
    monkeypatch.setattr(_paths, "BOOK", book)
    monkeypatch.delenv("TFLITE_EDU_LANGUAGE", raising=False)
    mine = {name: (workspace / name).read_bytes() for name in ("clipping.ipynb", "progress.json")}
    for language, title in [("zh", "# 裁剪"), ("en", "# Clipping")]:
        assert main(["lab", "--no-start", "--language", language]) == 0
        cells = nbformat.read("clipping.ipynb", 4).cells
        assert title in cells[1].source and edits(workspace) == ANSWERS
        assert set(ANSWERS.values()) <= {cell.source for cell in cells if cell.cell_type == "code"}
        assert (workspace / "progress.json").read_bytes() == mine["progress.json"]
    assert mine["clipping.ipynb"] in [path.read_bytes() for path in (workspace / "backups").iterdir()]


def test_the_pages_export_is_added_to_the_stored_notebook(workspace):
    export = STORED / "page" / "export.json"
    assert main(["import", str(export)]) == 0
    assert edits(workspace) == ANSWERS | json.loads(export.read_bytes())["edits"]
    assert json.loads((workspace / "progress.json").read_bytes())["exercises"]["clipping.safe_log"][
        "attempts"
    ]
