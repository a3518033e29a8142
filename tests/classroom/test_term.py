"""A whole invented term. Each expected number is worked out in the comment beside it."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from tests.classroom.conftest import ESSAYS, PRIVATE, Class, change_item, dated, download, mark, read_rows
from tflite_edu.cli.main import main

CANVAS = (
    "Student,ID,SIS Login ID,Section,hw1 (1),Term (2)\n"
    "Points Possible,,,,20,100\n"
    '"Alpha, Student",11,alpha@example.org,A,,\n'
    '"Beta, Student",12,beta@example.org,A,,\n'
    '"Gamma, Student",13,gamma@example.org,A,,\n'
    '"Delta, Student",14,delta@example.org,A,,\n'
)
MOODLE = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
    "Participant 14,Student Alpha,a1@example.net,Submitted for grading,,15.00,Yes,"
    '"Monday, 8 March 2027, 4:59 PM",-,\n'
    "Participant 13,Student Beta,beta@example.org,Submitted for grading - 1 day 1 hour late,,15.00,Yes,"
    '"Tuesday, 9 March 2027, 6:10 PM",-,\n'
    "Participant 12,Student Gamma,gamma@example.org,Submitted for grading - 2 days late,,15.00,Yes,"
    '"Wednesday, 10 March 2027, 5:00 PM",-,\n'
    "Participant 11,Student Delta,delta@example.org,No submission,,15.00,Yes,-,-,\n"
)
WRONG_SUMS = "def row_sums(x):\n    return tf.reduce_sum(x, 0)"


def run(*words):
    assert main(list(map(str, words))) == 0


def course(folder, name, *wanted):
    run("assign", *wanted, "--out", folder / name)
    (folder / f"{name} work").mkdir()
    return Class(folder / name, folder / f"{name} work")


def column(rows, name):
    return [row[name] for row in rows.values()]


def first_homework(folder):
    """Canvas; 4 points of code and 6 of words; two markers, one of them elsewhere."""
    hw = course(folder, "hw1", ESSAYS)
    keeps = "def total(x):\n    return tf.reduce_sum(x, -1, keepdims=True)"
    flat = "def total(x):\n    return tf.reduce_sum(x)"
    files = {
        "alphastudent_11_101_hw1.ipynb": hw.notebook(why="Aligned from the right; use a column."),
        "betastudent_LATE_12_102_hw1.ipynb": hw.notebook(total=keeps, why="The last axes differ."),
        "gammastudent_13_103_hw1.ipynb": hw.notebook(total=flat, why="The  last axes\ndiffer. "),
    }
    rows = hw.grade(
        *("--gradebook", hw.sheet(CANVAS), "--due", "2027-03-01 17:00", "--timezone", "Europe/Berlin"),
        *("--late-penalty", 10, "--extensions", hw.sheet("student,due\n14,excused", "extensions.csv")),
        *("--times", hw.sheet("student,submitted\n12,2027-03-01 16:30Z", "times.csv")),
        source=download(hw.folder / "submissions.zip", files),
    )
    assert column(rows, "status") == ["pending", "pending", "excused", "pending"]
    assert column(rows, "score") == [""] * 4 and hw.uploaded("hw1 (1)") == ["20", "", "", "", "EX"]
    assert not (hw.out / "feedback.zip").exists()

    away = folder / "for the assistant"
    run("mark", hw.out, "--export", away, "--hide-names")
    mark(hw.out, "Marker 1", "use a column", ["align", "mend"])
    mark(away, "Marker 2", "axes", ["align", "claim"], comment="<b>Say how to mend it.</b>")
    change_item(away, "Marker 2", "claim", -0.5)
    run("mark", hw.out, "--merge", away)
    rows = {row["student"]: row for row in read_rows(hw.out / "grades.csv")}
    # Alpha 4 + 6. Beta 2 + (3 - 0.5), less 1 for being half an hour late. Gamma 1 + 2.5.
    assert column(rows, "score") == ["10", "3.5", "", "3.5"]
    assert (rows["betastudent"]["hours_late"], rows["betastudent"]["score_before_penalty"]) == ("0.5", "4.5")
    assert hw.uploaded("hw1 (1)") == ["20", "20", "7", "7", "EX"]
    with zipfile.ZipFile(hw.out / "feedback.zip") as archive:
        assert archive.namelist() == [name.replace("_LATE", "") for name in files]
        notebook = nbformat.read(io.BytesIO(archive.read("betastudent_12_102_hw1.ipynb")), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.startswith("# hw1: 3.5 of 10 points")
    assert "```text\nFrom your marker: <b>Say how to mend it.</b>" in notebook.cells[2].source
    return hw.out


def second_homework(folder):
    """Moodle, with its own times; 1, 2, 4 and 8 points, of which the second is then credited to all."""
    hw = course(folder, "hw2", PRIVATE)
    files = {
        "Student Alpha_14_assignsubmission_file/hw2.ipynb": hw.notebook(row_sums=WRONG_SUMS, magnitude=""),
        "Student Beta_13_assignsubmission_file/hw2.ipynb": hw.notebook(),
        "Student Gamma_12_assignsubmission_file/hw2.ipynb": hw.notebook(row_sums=WRONG_SUMS, guess=""),
    }
    rows = hw.grade(
        *("--gradebook", hw.sheet(MOODLE), "--due", "2027-03-08 17:00", "--timezone", "Asia/Shanghai"),
        *("--late-penalty", 10, "--extensions", hw.sheet("student;due\nStudent Gamma;10.03.2027", "e.csv")),
        source=download(hw.folder / "hw2.zip", files),
    )
    # Beta began a second day, and loses 2 * 1.5.
    assert column(rows, "score") == ["9", "12", "", "5"]
    assert column(rows, "flags") == [""] * 4
    assert column(hw.regrade("--credit", "row_sums"), "score") == ["11", "12", "", "7"]
    assert [list(row.values())[1:] for row in read_rows(hw.out / "changes.csv")] == [
        ["Student Alpha", "private.row_sums", "0", "2", "it was credited to all"],
        ["Student Alpha", "total", "9", "11", "it was credited to all"],
        ["Student Gamma", "private.row_sums", "0", "2", "it was credited to all"],
        ["Student Gamma", "total", "5", "7", "it was credited to all"],
    ]
    assert hw.uploaded("Grade") == ["11", "12", "7", ""]
    with zipfile.ZipFile(hw.out / "feedback.zip") as archive:
        assert archive.namelist() == [name.replace("hw2.ipynb", "feedback.html") for name in files]
        page = archive.read("Student Beta_13_assignsubmission_file/feedback.html").decode()
    assert "12 of 15 points" in page and "25.17 hours late" in page
    return hw.out


def third_homework(folder):
    """A plain folder, named by login; 1 and 4 points; a faulty exercise is mended."""
    source = folder / "week3.py"
    right = Path(PRIVATE).read_text()
    source.write_text(right.replace("tf.multiply(x, 2,", "tf.multiply(x, 3,"))
    hw = course(folder, "hw3", source)
    for name, when, answers in [
        ("alpha", "2027-03-15 10:00Z", {}),
        ("beta", "2027-03-15 17:09Z", {"guess": 'guess = {"turned": [2, 3], "whole": "int32"}'}),
        ("gamma", "2027-03-19 09:00Z", {}),
        ("delta", "2027-03-14 09:00Z", {"magnitude": "", "double": "def double(x):\n    return x * 3"}),
    ]:
        dated(hw.hand_in(name, **answers), when)
    rows = hw.grade(
        *("--roster", hw.sheet(CANVAS), "--due", "2027-03-15 17:00Z", "--late-penalty", 10),
        *("--grace", 10, "--cutoff", "2027-03-18 17:00Z"),
    )
    assert column(rows, "score") == ["14", "10", "11", "0"]
    source.write_text(right)
    run("assign", source, "--out", hw.assignment, "--force")
    # Without row_sums there are 13 points. Beta has half of 8, and Gamma came after the cut-off.
    rows = hw.regrade("--drop", "row_sums")
    assert (column(rows, "score"), rows["alpha"]["max_score"]) == (["13", "9", "8", "0"], "13")
    changes = {(row["student"], row["exercise"]): row for row in read_rows(hw.out / "changes.csv")}
    assert list(changes["delta", "week3.double"].values())[3:] == ["1", "0", "the exercise was changed"]
    assert changes["delta", "total"]["why"] == "the exercise was changed; the exercise was dropped"
    assert "your notebook&#39;s check" not in hw.feedback("delta")
    assert "corrected after your notebook was made" in hw.feedback("delta")
    return hw.out


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tflite_edu.classroom.running.pool._LOADED_ON_FIRST_USE", ())
        return [homework(folder) for homework in (first_homework, second_homework, third_homework)]


def term(graded, out, *options):
    run("term", *graded, "--out", out, *options)
    return {row.pop("student"): list(row.values()) for row in read_rows(out / "term.csv")}


def test_equal_weights(graded, tmp_path):
    assert term(graded, tmp_path) == {
        "alphastudent": ["100", "73.33", "100", "91.11", ""],  # (1 + 11/15 + 1) / 3
        "betastudent": ["35", "80", "69.23", "61.41", ""],  # (0.35 + 0.8 + 9/13) / 3
        "Delta, Student": ["excused", "0", "61.54", "30.77", "hw1 is excused; hw2 is missing"],  # 8/13 / 2
        "gammastudent": ["35", "46.67", "0", "27.22", ""],  # (0.35 + 7/15) / 3
    }
    page = (tmp_path / "report.html").read_text("utf-8")
    behind = page[page.index("<h2>Falling behind") : page.index("<h2>Students")]
    assert "did not hand in hw2" in behind and "gammastudent" in behind and "fell from 41% to 0%" in behind
    assert "alphastudent" not in behind
    assert page.index("Words and parts") < page.index("An instructor&#39;s own set")
    assert "1 student: The axis stays, with size 1." in page


def test_weights_the_lowest_dropped_and_both_platforms_sheets(graded, tmp_path):
    (tmp_path / "canvas.csv").write_text(CANVAS)
    (tmp_path / "moodle.csv").write_text(MOODLE.replace("15.00", "200.00"))
    options = ["--weights", "hw3=2", "--drop-lowest", 1, "--gradebook"]
    rows = term(graded, tmp_path / "a", *options, tmp_path / "canvas.csv")
    assert {student: row[3] for student, row in rows.items()} == {
        "Alpha, Student": "100",
        "Beta, Student": "72.82",  # (0.8 + 2 * 9/13) / 3
        "Delta, Student": "61.54",  # Only hw3 is left.
        "Gamma, Student": "40.83",  # (0.35 + 7/15) / 2
    }
    filled = [row["Term (2)"] for row in read_rows(tmp_path / "a" / "gradebook.csv")]
    assert filled == ["100", "100", "72.82", "40.83", "61.54"]
    term(graded, tmp_path / "b", *options, tmp_path / "moodle.csv")
    filled = [row["Grade"] for row in read_rows(tmp_path / "b" / "gradebook.csv")]
    assert filled == ["200", "145.64", "81.66", "123.08"]


def test_marks_that_are_not_in_the_grades_yet_are_refused(graded, tmp_path, capsys):
    copy = shutil.copytree(graded[0], tmp_path / "copy")
    mark(copy, "Marker 1", "use a column", ["align"])
    assert main(["term", str(copy), "--out", str(tmp_path / "term")]) == 1
    assert "regrade" in capsys.readouterr().err and not (tmp_path / "term").exists()


def sheets(folder, **contents):
    for name, rows in contents.items():
        (folder / name).mkdir()
        (folder / name / "grades.csv").write_text(
            "\n".join(["student,status,score,max_score", *rows]), "utf-8"
        )
    return [folder / name for name in contents]


def test_only_missing_work_counts_as_nothing(tmp_path):
    a = ["waits,pending,,4", "broken,error,,4", "absent,missing,,4", "=away,excused,,4", "left,graded,3,4"]
    b = [f"{name},graded,5,10" for name in ("waits", "broken", "absent")] + ["=away,excused,,10"]
    assert {name: row[:3] for name, row in term(sheets(tmp_path, a=a, b=b), tmp_path / "out").items()} == {
        "'=away": ["excused"] * 3,
        "absent": ["0", "50", "25"],
        "broken": ["pending", "50", "pending"],
        "left": ["75", "0", "37.5"],
        "waits": ["pending", "50", "pending"],
    }


def test_a_name_that_may_be_anothers_gives_no_total(tmp_path):
    a = ["Student Alpha,graded,4,4", "student-gamma,graded,4,4", "student1,graded,4,4"]
    b = ['"ALPHA, Student",graded,2,4', "student-gama,graded,4,4", "student2,graded,4,4"]
    assert {name: row[2] for name, row in term(sheets(tmp_path, a=a, b=b), tmp_path / "out").items()} == {
        "Student Alpha": "75",
        "student-gama": "pending",
        "student-gamma": "pending",
        "student1": "50",
        "student2": "50",
    }


@pytest.mark.parametrize(
    ("row", "options", "problem"),
    [
        ("y,graded,many,4", [], "grades.csv, line 3: the score 'many'"),
        ("Total,,1,4", [], "line 3: the status ''"),
        ("y,graded,1,", [], "line 3: the max_score"),
        ("x,graded,2,4", [], "line 3 is a second row for x"),
        ("", ["--weights", "1,2"], "2 numbers for 1"),
        ("", ["--weights", "hw2=2"], "no assignment is named 'hw2'"),
        ("", ["--weights", "0"], "above 0"),
        ("", ["--drop-lowest", "1"], "would leave none"),
    ],
)
def test_bad_input_is_refused(tmp_path, capsys, row, options, problem):
    (folder,) = sheets(tmp_path, hw1=["x,graded,1,4", row])
    assert main(["term", str(folder), "--out", str(tmp_path / "out"), *options]) == 1
    assert problem in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_class_without_its_names_is_refused(tmp_path, capsys):
    folders = sheets(
        tmp_path, a=["x,graded,1,4", "y,graded,1,4"], b=["anon_1,graded,1,4", "anon_2,graded,1,4"]
    )
    assert main(["term", *map(str, folders), "--out", str(tmp_path / "out")]) == 1
    assert "marked blind" in capsys.readouterr().err


def test_an_edited_sheet_is_kept(tmp_path):
    folders = sheets(tmp_path, hw1=["x,graded,1,4"])
    term(folders, tmp_path / "out")
    (tmp_path / "out" / "term.csv").write_text("mine")
    term(folders, tmp_path / "out")
    assert [path.read_text() for path in (tmp_path / "out").glob("term-edited-*.csv")] == ["mine"]
    assert json.loads((tmp_path / "out/.journal/index.json").read_text())["version"] == 1
