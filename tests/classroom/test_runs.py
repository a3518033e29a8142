"""Interruptions, the report, and the exports."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from tests.classroom.conftest import RIGHT, read_rows
from tests.needs import missing
from tflite_edu.cli.main import main

ROOT = Path(__file__).parents[2]
WRONG = {
    "double": "def double(x):\n    return x + 2",
    "guess": "guess = {'turned': [2, 3], 'whole': 'int32'}",
}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupted_run_resumes(class_, capsys, how):
    if sys.platform == "win32" and how == signal.SIGINT:
        pytest.skip("Windows cannot send Ctrl-C to one process")
    for number in range(4):
        pause = 2 if number == 2 else 0
        class_.hand_in(f"s{number}", double=f"import time; time.sleep({pause}.0{number})\n{RIGHT['double']}")
    command = [sys.executable, "-m", "tflite_edu.cli", *class_.command("--jobs", 1)]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (class_.out / "feedback" / "s1.html").exists():
            time.sleep(0.01)
        process.send_signal(how)
        assert b"Traceback" not in process.communicate()[1]
    assert not (class_.out / "grades.csv").exists()
    assert set(class_.scores().values()) == {"15"}
    assert "Unchanged, so not run again: 2." in capsys.readouterr().out


def test_the_report_ranks_exercises_and_counts_misconceptions(class_):
    class_.hand_in("a", **WRONG)
    class_.hand_in("b", double="def double(x):\n    return 1 + x + 1")
    gone = class_.hand_in("c")
    class_.grade()
    report = (class_.out / "report.html").read_text("utf-8")
    assert report.index("Twice as much") < report.index("Guess") < report.index("Row sums")
    assert "<td>2</td><td><b>Twice as much</b><br>That adds 2" in report
    assert "<td>1</td><td><b>Guess</b><br>Transposing swaps" in report

    gone.unlink()
    class_.hand_in("b")
    assert class_.scores() == {"a": "10", "b": "15"}
    assert sorted(path.name for path in (class_.out / "feedback").iterdir()) == ["a.html", "b.html"]


def test_the_guides_sample_class_gives_what_the_guide_shows(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "docs" / "sample-class", tmp_path / "docs" / "sample-class")
    monkeypatch.chdir(tmp_path)
    guide = (ROOT / "docs" / "classroom.md").read_text("utf-8")
    for line in [line for line in guide.splitlines() if line.startswith("tflite-edu ")][:2]:
        assert main(line.split()[1:]) == 0
    for row in (tmp_path / "graded" / "grades.csv").read_text("utf-8").splitlines()[1:]:
        assert "| " + " | ".join(row.split(",")[:7]) + " |" in guide


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs these shell scripts on Linux")
def test_gradescope_on_its_documented_layout(class_, tmp_path, bubblewrap):
    root = tmp_path / "autograder"
    with zipfile.ZipFile(class_.assignment / "instructor" / "gradescope.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission").mkdir()
    confined = (
        "import os, resource\nassert os.getuid() and resource.getrlimit(resource.RLIMIT_AS)[0] <= 2**29"
    )
    answers = WRONG | {"row_sums": f"{confined}\n{RIGHT['row_sums']}\ninput()"}
    shutil.copy(class_.hand_in("hw1 (1)", **answers), root / "submission")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for_staff = subprocess.check_output(["bash", root / "run_autograder"], cwd=root, env={"PATH": path})
    results = json.loads((root / "results" / "results.json").read_bytes())
    assert results["score"] == 10
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [
        (0, 1),
        (2, 2),
        (4, 4),
        (4, 8),
    ]
    assert "That adds 2" in results["tests"][0]["output"]
    assert "hidden" not in {test["visibility"] for test in results["tests"]}
    assert b"waited for `input()`" in for_staff and results["stdout_visibility"] == "hidden"


@pytest.mark.slow
def test_the_real_nbgrader_releases_and_grades_the_export(class_, tmp_path):
    if subprocess.run([sys.executable, "-c", "import nbgrader"], capture_output=True).returncode:
        missing("nbgrader is not installed")

    def nbgrader(*arguments):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PATH": path}
        subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments], check=True, cwd=tmp_path, env=environment
        )

    shutil.copytree(class_.assignment / "instructor" / "nbgrader", tmp_path / "source" / "hw1")
    nbgrader("generate_assignment", "hw1")
    released = (tmp_path / "release" / "hw1" / "hw1.ipynb").read_text("utf-8")
    assert "the_private_solution" not in released and "hidden_test" not in released
    notebook = json.loads(released)
    for cell in notebook["cells"]:
        if name := cell["metadata"].get("exercise", "").partition(".")[2]:
            cell["source"] = (RIGHT | WRONG)[name]
    (folder := tmp_path / "submitted" / "a" / "hw1").mkdir(parents=True)
    (folder / "hw1.ipynb").write_text(json.dumps(notebook), "utf-8")
    nbgrader("autograde", "hw1")
    nbgrader("export")
    (row,) = read_rows(tmp_path / "grades.csv")
    assert (float(row["score"]), float(row["max_score"])) == (10, 15)


def test_progress_is_shown_on_a_terminal_and_kept_out_of_a_log(class_, capsys, monkeypatch):
    class_.hand_in("a")
    class_.hand_in("b")
    class_.grade()
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    class_.grade()
    assert "2/2" in capsys.readouterr().err


def test_grading_does_not_wait_for_nbformat_to_load():
    code = "import sys, tflite_edu.cli.grade; print('nbformat' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


@pytest.mark.parametrize("console", ["ascii:strict", "ascii:surrogateescape"])
def test_a_name_that_the_console_cannot_show_is_escaped(class_, console):
    class_.hand_in("ana")
    roster = class_.folder / "roster.csv"
    roster.write_text("ana\nJosé\n", encoding="utf-8")
    command = [sys.executable, "-m", "tflite_edu.cli", *class_.command("--roster", roster)]
    printed = subprocess.check_output(command, cwd=ROOT, env={**os.environ, "PYTHONIOENCODING": console})
    assert rb"Jos\xe9: nothing was handed in" in printed
