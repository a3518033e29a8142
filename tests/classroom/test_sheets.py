"""Rosters, overrides and gradebooks."""

import os

import pytest

from tests.classroom.conftest import read_rows
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import matching, overrides, roster
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.cli.main import main

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1 (8)
    Points Possible,,,,,5.00,30.00
"Alpha, Student",11,001,alpha,One,4.00,
"Beta, Student",12,002,beta,One,3.00,9.00
"Gamma, Student",13,003,gamma,One,,
"""
MOODLE = {
    "English": "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 7,张三,a@example.org,Submitted for grading - 2 hours late,,15.00,-\n"
    "Participant 8,张三,b@example.org,No submission,,15.00,-\n",
    "German": "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert\n"
    "Teilnehmer/in7;张三;a@example.org;Abgegeben;;7,50;-\n"
    "Teilnehmer/in8;张三;b@example.org;Keine Abgabe;;7,50;-\n",
}


def test_canvas_is_filled_in_and_the_unmatched_are_named(class_, capsys):
    class_.hand_in("alphastudent_LATE_11_501_hw1.ipynb", double="")
    class_.hand_in("betastudent_12_502_hw1.ipynb", "{")
    class_.hand_in("visitor_99_503_hw1.ipynb")
    (sheet := class_.folder / "canvas.csv").write_text(CANVAS, "utf-8")
    rows = class_.grade("--gradebook", sheet)
    assert (rows["alphastudent"]["late"], rows["visitor"]["late"]) == ("late", "")
    assert (rows["Gamma, Student"]["status"], rows["Gamma, Student"]["score"]) == ("missing", "")
    filled = read_rows(class_.out / "gradebook.csv")
    assert [row["HW 1 (8)"] for row in filled] == ["30.00", "28", "9.00", ""]
    assert [row["Quiz (7)"] for row in filled] == ["5.00", "4.00", "3.00", ""]
    said = capsys.readouterr().out
    for remark in ["scaled from 15", "Beta, Student (could not", "in: Gamma, Student", "matches: visitor"]:
        assert remark in said
    assert sheet.read_text("utf-8") == CANVAS

    sheet.write_text("Student,ID,Section,HW1: Sums (8)\nA,11,One,\n", "utf-8")
    class_.grade("--gradebook", sheet)
    assert read_rows(class_.out / "gradebook.csv")[0]["HW1: Sums (8)"] == "14"

    sheet.write_text(CANVAS.replace("HW 1", "Essay"), "utf-8")
    assert main(class_.command("--gradebook", sheet)) == 1
    assert "--column with one of 'Quiz (7)', 'Essay (8)'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("language", "encoding", "column", "score", "late"),
    [("English", "gbk", "Grade", "15", "late"), ("German", "utf-16", "Bewertung", "7,5", "")],
)
def test_moodle_is_filled_in_by_participant(class_, language, encoding, column, score, late):
    class_.hand_in("张三_7_assignsubmission_file/hw1.ipynb")
    (sheet := class_.folder / "moodle.csv").write_bytes(MOODLE[language].encode(encoding))
    rows = class_.grade("--gradebook", sheet)
    assert (rows["张三"]["late"], rows["张三 (8)"]["status"]) == (late, "missing")
    assert [row[column] for row in read_rows(class_.out / "gradebook.csv")] == [score, ""]


@pytest.mark.parametrize(
    "contents",
    [
        "Élève Un\r\nB\r\n".encode("cp1252"),
        "name\nUn, Élève\nB\n".encode("utf-8-sig"),
        "sep=;\nClass list;\n\nFirst name;Last name\nÉlève;Un\n;\nB;\n".encode(),
        "Name\tEmail\nA\televe.un@example.org\nB\tb@example.org\n".encode("utf-16"),
    ],
)
def test_rosters_as_people_save_them(tmp_path, contents):
    (tmp_path / "roster.csv").write_bytes(contents)
    people = roster.read(tmp_path / "roster.csv", print)
    assert len(people) == 2
    assert list(matching.match(people, [Submission("eleve_un", "eleve_un")])) == [people[0].row]


def test_namesakes_are_never_guessed_at(tmp_path):
    (tmp_path / "roster.csv").write_text("name,id\nSame Name,1\nSame Name,2\n")
    assert not matching.match(
        roster.read(tmp_path / "roster.csv", print), [Submission("Same Name", "Same Name")]
    )


def test_overrides_survive_regrading_and_edits_are_kept(class_):
    class_.hand_in("a", double="")
    os.utime(class_.hand_in("b", "{"), (0, 86400 * 365))
    (people := class_.folder / "roster.txt").write_text("a\nb\nc\n")
    assert class_.scores("--roster", people) == {"a": "14", "b": "", "c": ""}
    by_hand = "student;exercise;score;comment\na;double;０,５;Nearly <b>\nb;;12;\n".encode("utf-8-sig")
    (class_.out / "overrides.csv").write_bytes(by_hand)
    (class_.out / "grades.csv").write_text("my own notes")
    for options in [(), ("--fresh",)]:
        rows = class_.grade("--due", "2001-01-01", *options)
        assert [(row["score"], row["late"]) for row in rows.values()] == [
            ("14.5", "late"),
            ("12", ""),
            ("", ""),
        ]
    assert "Nearly &lt;b&gt;" in class_.feedback("a")
    assert (class_.out / "overrides.csv").read_bytes() == by_hand
    assert [path.read_text() for path in class_.out.glob("grades-edited*")] == ["my own notes"]


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ("alpah,,1,", "line 2: no student is named 'alpah'; did you mean 'alpha'"),
        ("alpha,triple,1,", "no exercise is named 'triple'"),
        ("alpha,,lots,", "'lots' is not a number"),
        ("alpha,,1,\nalpha,total,2,", "line 3 is a second row"),
        ("alpha,,1,5,a comment", "more cells than headings"),
    ],
)
def test_a_bad_override_is_named(tmp_path, rows, complaint):
    (tmp_path / "overrides.csv").write_text(f"student,exercise,score,comment\n{rows}\n")
    with pytest.raises(ClassroomError, match=complaint):
        overrides.read(tmp_path / "overrides.csv", [Submission("alpha", "alpha")], ["private.double"], print)
