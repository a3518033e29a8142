"""Whose a file is, and which of a student's files counts."""

import io
import json
import zipfile
from pathlib import PurePosixPath

import pytest

from tests.classroom.conftest import RIGHT
from tflite_edu.classroom.intake import submissions
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.sources import SubmittedFile

SCRIPT = "\n".join(RIGHT.values())


def sorted_out(paths, people=(), folders="auto"):
    notices = []
    files = [SubmittedFile(PurePosixPath(path), None, bytes) for path in paths.split()]
    return submissions.by_student(files, ["hw1", "double"], people, folders, notices.append), notices


def packed(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, json.dumps(contents) if isinstance(contents, dict) else contents)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("paths", "students", "has_sections"),
    [
        ("s1/ama.py s1/bo.py s2/cy.py s2/di.py s3/ed.py", "ama bo cy di ed", True),
        ("section1/ama.py section2/bo.py", "ama bo", True),
        ("Mon/ama/hw1.py Mon/bo/hw1.py Tue/cy/hw1.py", "ama bo cy", True),
        ("A/ama_hw1.py A/bo_hw1.py B/hw1-cy.zip", "ama_hw1 bo_hw1 hw1-cy", True),
        ("一班/张三.py 一班/李四.py 二班/王五.py", "张三 李四 王五", True),
        ("A/2027001.py A/2027002.py B/2027003.py", "2027001 2027002 2027003", True),
        ("ama/hw1.py bo/hw1.py late/cy.py late/di.py", "ama bo cy di", True),
        ("A/ama_11_501_hw1.py A/bo_12_502_hw1.py B/cy_13_503_hw1.py", "ama bo cy", True),
        ("A/Ama_1_assignsubmission_file/hw1.py B/Bo_2_assignsubmission_file/hw1.py", "Ama Bo", True),
        ("ama/draft.py ama/final_v2.py bo/HW_1.ipynb bo/helpers.py bo/Untitled3.ipynb", "ama bo", False),
        ("ama/ama_hw1.py ama/ama-old.py bo/clipping.py", "ama bo", False),
        ("ama/hw1/hw1.ipynb bo/hw1/hw1.ipynb", "ama bo", False),
        ("ama/hw1.py bo/hw1.py cy/monday.py cy/friday.py", "ama bo cy", False),
        ("ama.py bo.py cy/monday/hw1.py cy/friday/hw1.py", "ama bo cy", False),
        ("ama/sums.py bo/mine.py", "ama bo", False),
        ("ama/hw1.py ama/hw1(1).py", "ama", False),
        ("term/class/ama.py term/class/bo.py", "ama bo", False),
    ],
)
def test_folders_are_students_or_sections(paths, students, has_sections):
    found, notices = sorted_out(paths)
    assert [each.student for each in found] == students.split()
    assert ["--folders students" in notice for notice in notices] == [True] * has_sections


def test_the_roster_or_the_instructor_settles_what_a_folder_is():
    def students(*arguments, **options):
        return [each.student for each in sorted_out(*arguments, **options)[0]]

    people = [Person(name, "", "", (), row) for row, name in enumerate(["Ama", "Bo"])]
    versions, singles = "ama/monday.py ama/friday.py bo/monday.py", "x/ama.py y/bo.py"
    assert students(versions, people) == students(versions, folders="students") == ["ama", "bo"]
    assert students(singles, people) == students(singles, folders="sections") == ["ama", "bo"]
    assert students("ama.py ama(1).py bo.py", people) == ["ama", "bo"]


def test_a_name_that_may_not_be_a_students_is_flagged():
    found, _ = sorted_out("cy.py cy_v2.py cyd.py s-1.py s-2.py hw1(1).py Untitled.ipynb")
    assert {each.student for each in found if each.flags} == {"cy", "cy_v2", "hw1(1)", "Untitled"}


def test_namesakes_in_two_sections_stay_apart_and_are_flagged():
    found, _ = sorted_out("s1/ama.py s1/bo.py s2/ama.py s2/cy.py")
    assert {each.student for each in found if each.flags} == {"ama (s1)", "ama (s2)"}


@pytest.mark.parametrize(
    ("paths", "ids", "is_flagged"),
    [
        ("de_la_cruz_11_501_hw1.py o_neil_LATE_12_502_hw1.py", {"de_la_cruz": "11", "o_neil": "12"}, False),
        (
            "team_1_11_501_hw1.py bo_12_502_2027001_hw.py cy_13_503_hw.py",
            {"team_1": "11", "bo": "12", "cy": "13"},
            False,
        ),
        ("team_1_11_501_hw1.py team_2_13_502_hw1.py", {"team_1": "11", "team_2": "13"}, True),
    ],
)
def test_canvas_names_may_hold_underscores_and_digits(paths, ids, is_flagged):
    found, _ = sorted_out(paths)
    assert {each.name: each.id for each in found} == ids
    assert {bool(each.flags) for each in found} == {is_flagged}


def test_the_newest_work_counts_whatever_its_name_or_type(class_):
    newer = {"hw1.ipynb": None, "a.py": SCRIPT, "a.txt": SCRIPT, "a.zip": packed({"x/hw1.py": SCRIPT})}
    for number, (name, contents) in enumerate(newer.items()):
        class_.hand_in(f"s{number}/hw1 (2).ipynb", days_old=3, double="")
        class_.hand_in(f"s{number}/{name}", contents, days_old=1)
        class_.hand_in(f"s{number}/notes.pdf", b"%PDF")
        class_.hand_in(f"s{number}/plot.py", "print(1)")
    rows = class_.grade("--folders", "students")
    assert [(row["score"], row["flags"]) for row in rows.values()] == [("15", "")] * len(newer)


def test_a_doubtful_choice_of_file_is_flagged(class_):
    class_.hand_in("copied/hw1.ipynb", double="")
    class_.hand_in("copied/final.ipynb")
    class_.hand_in("split/double.py", RIGHT["double"], days_old=2)
    class_.hand_in("split/guess.py", RIGHT["guess"])
    class_.hand_in("everyone.zip", packed({"ama.py": SCRIPT, "bo.py": RIGHT["double"]}))
    rows = class_.grade()
    assert "too close to tell" in rows["copied"]["flags"]
    assert "(double), and only one file counts" in rows["split"]["flags"]
    assert "another student's, grade the zip itself" in rows["everyone"]["flags"]


def test_a_students_zip(class_):
    with_module = {
        "hw1/hw1.ipynb": class_.notebook(double="from tools import twice as double"),
        "hw1/tools.py": "from more import two\ndef twice(x): return x * two",
        "hw1/more.py": "two = 2",
        "hw1/.ipynb_checkpoints/hw1-checkpoint.ipynb": class_.notebook(double=""),
    }
    zips = {
        "module": packed(with_module),
        "nested": packed({"inner.zip": packed({"hw1.py": SCRIPT})}),
        "cut": packed({"hw1.py": SCRIPT})[:40],
        "empty": packed({}),
        "escapes": packed({"../hw1.py": SCRIPT}),
    }
    for name, contents in zips.items():
        class_.hand_in(f"{name}.zip", contents)
    rows = class_.grade()
    assert [(rows[name]["score"], rows[name]["flags"]) for name in ("module", "nested")] == [("15", "")] * 2
    for name, reason in {"cut": "cut short", "empty": "is empty", "escapes": "points outside"}.items():
        assert rows[name]["score"] == "" and reason in rows[name]["reason"]
