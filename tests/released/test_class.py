"""An assignment that 1d93870 handed out, and a class that it graded, open whole."""

import dataclasses
import json

import nbformat
import pytest

from tflite_edu.classroom import assignment
from tflite_edu.classroom.marking.marks import MarkedSubmission
from tflite_edu.cli.main import main


@pytest.fixture
def folder(stored):
    return stored("class")


def grade():
    assert main(["grade", "hw1", "submissions", "--out", "graded", "--jobs", "1"]) == 0


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def run_cells(cells):
    """What each cell that ends in a call of `check` or `hidden_test` gives."""
    namespace, results = {}, []
    for cell in cells:
        # The tests' own process must not have `import tensorflow` redirected.
        source = cell.source.replace('tflite_edu.as_tensorflow("2.21")', "tflite_edu")
        before, call, arguments = source.rpartition("hidden_test(" if "hidden_test(" in source else 'check("')
        if call:
            exec(f"display = print\n{before}result = {call}{arguments}", namespace)
            results.append(namespace["result"])
        else:
            exec(source, namespace)
    return results


def test_the_assignment_keeps_its_title_points_limits_and_inputs(folder):
    loaded = assignment.load(folder / "hw1")
    assert (loaded.title, loaded.max_score, loaded.time_limit, loaded.memory_limit) == (
        "Week 1",
        14.5,
        20,
        1024,
    )
    assert loaded.seeds(loaded.exercises[0])[0] == 0x9952C031026B169107F576E22A528431


def test_grading_again_gives_the_same_sheet_with_its_overrides(folder, capsys):
    sheets = {name: (folder / "graded" / name).read_bytes() for name in ("grades.csv", "overrides.csv")}
    grade()
    assert {name: (folder / "graded" / name).read_bytes() for name in sheets} == sheets
    assert "Nearly: the floor is a bound." in (folder / "graded/feedback/student-b.html").read_text("utf-8")
    assert "not run again" not in capsys.readouterr().out  # Marks from other code are worked out again.


def test_the_journal_still_tells_which_files_the_grader_wrote(folder):
    (folder / "submissions/student-c.txt").unlink()
    (folder / "graded/overrides.csv").unlink()
    grade()
    sheets = sorted(path.name for path in (folder / "graded").glob("*.csv"))
    assert sheets == ["changes.csv", "grades.csv", "overrides.csv"]
    assert not (folder / "graded/feedback/student-c.html").exists()


def test_the_journals_marks_can_be_read(folder):
    records = [json.loads(path.read_bytes()) for path in (folder / "graded/.journal").glob("*.json")]
    marked = [record for record in records if "marks" in record]
    assert len(marked) == 2
    for record in marked:
        record["marks"] = {name: mark | {"variant": ""} for name, mark in record["marks"].items()}
        assert {"version": 1, **dataclasses.asdict(MarkedSubmission.from_json(record))} == record


def test_assigning_again_keeps_the_seed(folder):
    before = assignment.load(folder / "hw1").secret
    assert main(["assign", "clipping.relu6", "--out", "hw1", "--force"]) == 0
    assert assignment.load(folder / "hw1").secret == before


def test_the_self_checks_pass_every_solution_and_no_starter(folder):
    assert [result.passed for result in run_cells(code_cells("hw1/instructor/solution.ipynb"))] == [True] * 7
    assert [result.passed for result in run_cells(code_cells("hw1/student/hw1.ipynb"))] == [False] * 7


def test_a_self_check_explains_a_known_mistake(folder):
    right, wrong, *_ = run_cells(code_cells("submissions/student-b.ipynb"))
    assert right.passed and "Adding `floor` moves every probability. Clipping" in repr(wrong)


def test_nbgraders_hidden_tests_give_the_points(folder):
    cells = code_cells("hw1/instructor/nbgrader/hw1.ipynb")
    assert run_cells(cells) == [2.5, 1, 2, 2, 2, 2, 3]
    cells[2].source = "def relu6(x): return x"
    with pytest.raises(AssertionError, match="wrong"):
        run_cells(cells)


def edit_grades(folder, old, new):
    path = folder / "graded/grades.csv"
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_a_mark_that_is_now_different_is_listed(folder, capsys):
    edit_grades(folder, b"student-a,graded,2.5,14.5,2.5", b"student-a,graded,0,14.5,0")
    grade()
    assert "student-a: 0 to 2.5 (relu6 0 to 2.5)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "has_changed"),
    [
        ("return x &lt; 6", True),
        ("return tf.clip_by_value(x, 0, 6)", True),
        ("return tf.clip_by_value(x, 0, 6)  # 我的答案", False),
    ],
)
def test_an_override_is_flagged_if_the_work_has_changed_since(folder, capsys, body, has_changed):
    page = f"<details open><summary>Your answer</summary><pre>def relu6(x):\n    {body}</pre></details>"
    (folder / "graded/feedback/student-b.html").write_text(page, "utf-8")
    grade()
    assert ("student-b: the submission has changed since" in capsys.readouterr().out) == has_changed


def test_late_flags_outlast_a_run_without_the_date(folder):
    edit_grades(folder, b",,,,,,student-a.py", b",late,,,,,student-a.py")
    for _ in range(2):
        grade()
        assert b",late,,,,,student-a.py" in (folder / "graded/grades.csv").read_bytes()


def test_what_would_lose_the_earlier_grades_is_refused(folder, capsys):
    before = (folder / "graded/grades.csv").read_bytes()
    assert main(["grade", "hw1", "submissions/student-a.py", "--out", "graded"]) == 1
    assert "student-b, student-c would be lost" in capsys.readouterr().err
    assert main(["assign", "segments", "--out", "hw2"]) == 0
    assert main(["grade", "hw2", "submissions", "--out", "graded"]) == 1
    assert "choose another --out" in capsys.readouterr().err
    (folder / "graded/gradebook.csv").touch()
    assert main(["grade", "hw1", "submissions", "--out", "graded"]) == 1
    assert "pass --gradebook" in capsys.readouterr().err
    assert (folder / "graded/grades.csv").read_bytes() == before
