import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from tests.classroom.conftest import PRIVATE, RIGHT, read_rows
from tflite_edu.classroom import assignment as stored
from tflite_edu.cli.main import main
from tflite_edu.common.files import NewerFormatError
from tflite_edu.course import wheel
from tflite_edu.grading import catalog, runner, selfcheck
from tflite_edu.grading.classroom import self_checks


@pytest.fixture(scope="module")
def public_cases(assignment):
    cells = nbformat.read(assignment / "student" / "hw1.ipynb", 4).cells
    return cells[3].source.split('"""')[1]


def checked(public_cases, name, text):
    namespace = {"check": self_checks(public_cases)}
    exec(f"import tflite_edu as tf\n{text}\nresult = check({name!r})", namespace)
    return namespace["result"]


def test_the_notebooks_are_valid_and_tag_their_answers(assignment):
    for path in ["student/hw1.ipynb", "instructor/solution.ipynb"]:
        notebook = nbformat.read(assignment / path, 4)
        nbformat.validate(notebook)
        assert sum("answer" in cell.metadata.get("tags", []) for cell in notebook.cells) == 4


def test_the_handout_holds_no_solution_and_no_seed(assignment, public_cases):
    assert {path.name for path in (assignment / "student").iterdir()} == {"hw1.ipynb", wheel.NAME}
    packed = zipfile.ZipFile(assignment / "student" / wheel.NAME).namelist()
    assert [name for name in packed if "_course" in name] == ["tflite_edu/_course/LICENSE"]
    text = (assignment / "student" / "hw1.ipynb").read_text("utf-8") + repr(selfcheck.unpack(public_cases))
    for secret in [
        "show_solution",
        "the_private_solution",
        "Maximum",
        "maximum",
        stored.load(assignment).secret,
    ]:
        assert secret not in text


def test_self_checks_explain_without_the_exercise_file(public_cases):
    for name, text in RIGHT.items():
        assert checked(public_cases, name, text)
    assert "That adds 2" in repr(checked(public_cases, "double", "def double(x): return 2 + x"))
    assert "does not allow" in repr(checked(public_cases, "magnitude", "def magnitude(x): return tf.abs(x)"))
    assert "still the starter" in repr(checked(public_cases, "double", "def double(x): return ..."))


def test_a_self_check_does_not_tell_which_predictions_are_right(public_cases):
    wrong = checked(public_cases, "guess", "guess = {'turned': [9], 'whole': 'bool'}")
    assert repr(wrong) == repr(checked(public_cases, "guess", RIGHT["guess"]))
    assert not checked(public_cases, "guess", "guess = {'turned': [9], 'whole': ...}")


@pytest.mark.slow
@pytest.mark.parametrize("name", catalog.set_names())
def test_every_set_of_the_course_can_be_assigned_and_graded(name, tmp_path):
    assert main(["assign", name, "--out", str(tmp_path / "hw")]) == 0
    for notebook, is_solved in [("instructor/solution.ipynb", True), ("student/hw.ipynb", False)]:
        out = tmp_path / Path(notebook).parent
        handed_in = shutil.copy(tmp_path / "hw" / notebook, tmp_path / "student-a.ipynb")
        assert main(["grade", str(tmp_path / "hw"), str(handed_in), f"--out={out}"]) == 0
        (row,) = read_rows(out / "grades.csv")
        assert (row["score"], row["flags"]) == (row["max_score"] if is_solved else "0", "")


def test_ids_points_and_a_seed_that_survives_force(tmp_path, capsys):
    command = ["assign", "clipping.relu6", PRIVATE, "--out", str(tmp_path), "--points", "relu6=2.5"]
    assert main(command) == 0
    first = stored.load(tmp_path)
    assert first.max_score == 17.5
    assert catalog.find("clipping.relu6").points == 1
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err
    assert main([*command, "--force", "--points", "private.guess=0"]) == 0
    assert (stored.load(tmp_path).secret, stored.load(tmp_path).max_score) == (first.secret, 9.5)


def test_grading_inputs_are_not_the_public_ones(assignment):
    loaded = stored.load(assignment)
    exercise = loaded.exercises[0]
    (public,) = runner.task_for(exercise, stored.PUBLIC_SEEDS)["cases"]
    assert public not in runner.task_for(exercise, loaded.seeds(exercise))["cases"]


def test_an_unsound_exercise_is_refused_before_anything_is_written(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text(Path(PRIVATE).read_text("utf-8").replace("return ...", "return x * 2", 1), "utf-8")
    assert main(["assign", str(path), "--out", str(tmp_path / "hw")]) == 1
    assert "mine.double: the starter passes" in capsys.readouterr().err
    assert not (tmp_path / "hw").exists()


def test_a_solution_close_to_the_time_limit_is_named(tmp_path, capsys):
    path = tmp_path / "mine.py"
    slow = "sum(range(3_000_000))\n        return tf.multiply"
    path.write_text(Path(PRIVATE).read_text("utf-8").replace("return tf.multiply", slow), "utf-8")
    assert main(["assign", str(path), "--out", str(tmp_path / "hw"), "--time-limit", "0.1"]) == 0
    assert "The solution of mine.double takes" in capsys.readouterr().out


def test_newer_formats_are_refused(class_, tmp_path, capsys):
    (tmp_path / "instructor").mkdir()
    (tmp_path / stored.RECORD).write_text(json.dumps({"version": 2}))
    assert main(["grade", str(tmp_path), str(class_.submissions), "--out", str(class_.out)]) == 1
    assert "newer tflite-edu" in capsys.readouterr().err
    with pytest.raises(NewerFormatError):
        self_checks(selfcheck.pack({"version": selfcheck.VERSION + 1}))
