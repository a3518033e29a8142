"""Marks reach the right row, and nothing else in the sheet changes."""

import pytest

from tests.classroom.conftest import read_rows
from tflite_edu.cli.main import main

CANVAS = (
    "Student,ID,Section,hw1 (8)\r\n    Points Possible,,,15\r\n"
    '"Quill, Ama",11,A,\r\n"Tarn, Bo",12,A,\r\n"Vell, Cy",13,A,\r\n'
)
ENGLISH = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade)"
GERMAN = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden,Geändert"
MEMBERS = [("Ama Quill", "Red_1"), ("Bo Tarn", "Red_1"), ("Cy Vell", "Blue"), ("Di Wren", "Default group")]


def worksheet(header, word="Participant ", changeable=("Yes",) * 4, without=()):
    rows = [header.split(",")]
    for number, ((name, group), may_change) in enumerate(zip(MEMBERS, changeable), 1):
        rows.append([f"{word}{number}", name, "Sent", group, "", "15.00", may_change, "-"])
    return "\n".join(",".join(cell for at, cell in enumerate(row) if at not in without) for row in rows)


def hand_in_as_moodle_groups(class_):
    class_.hand_in("Red 1_3_assignsubmission_file/hw1.ipynb")
    class_.hand_in("Blue_2_assignsubmission_file/hw1.ipynb", double="")
    class_.hand_in("Default group_assignsubmission_file/hw1.ipynb", guess="")


@pytest.mark.parametrize("without", [(), (1,)], ids=["named", "blind"])
@pytest.mark.parametrize(
    ("header", "word"), [(ENGLISH, "Participant "), (GERMAN, "Teilnehmer/in")], ids=["en", "de"]
)
def test_a_moodle_group_is_its_members(class_, header, word, without):
    hand_in_as_moodle_groups(class_)
    rows = class_.grade("--gradebook", class_.sheet(worksheet(header, word, without=without)))
    assert class_.uploaded(header.split(",")[4]) == ["15", "15", "14", "7"]
    assert len(rows) == 4 and not any(row["flags"] for row in rows.values())


def test_a_groups_number_is_never_a_participants(class_):
    hand_in_as_moodle_groups(class_)
    rows = class_.grade("--gradebook", class_.sheet(worksheet(ENGLISH, without=[3])))
    assert class_.uploaded("Grade") == [""] * 4
    assert "that of Bo Tarn" in rows["Blue"]["flags"]


def test_an_override_for_a_group_or_for_one_member(class_):
    hand_in_as_moodle_groups(class_)
    class_.grade("--gradebook", class_.sheet(worksheet(ENGLISH)))
    class_.override("Participant 2,,3,", "Red 1,,9,")
    class_.grade()
    assert class_.uploaded("Grade") == ["9", "3", "14", "7"]


@pytest.mark.parametrize(
    ("header", "word", "changeable"),
    [(ENGLISH, "Participant ", ["Yes", "No"]), (GERMAN, "Teilnehmer/in", ["Ja", "Nein"])],
    ids=["en", "de"],
)
def test_a_blind_sheet_with_a_locked_row(class_, capsys, header, word, changeable):
    for number in (1, 2):
        class_.hand_in(f"{word.strip().replace('/', '')}_{number}_assignsubmission_file/hw1.ipynb")
    sheet = worksheet(f"{header},Comments", word, changeable, without=(1, 3))
    class_.grade("--gradebook", class_.sheet(sheet))
    assert class_.uploaded(header.split(",")[4]) == ["15", ""]
    assert f"{word}2 (the grade is locked" in capsys.readouterr().out


@pytest.mark.parametrize(
    "sheet",
    [
        'Identifier,Full name,Grade,Scale\nParticipant 1,Ama Quill,,"Fail\nPass"',
        "ID,Name,Status,Grade,Skala,Änderbar,Abgabe,Bewertung,Kommentar\n"
        'Teilnehmer/in1,Ama Quill,Abgegeben,,"Nein\nJa",Ja,-,-,',
    ],
)
def test_a_scale_gets_no_number(class_, capsys, sheet):
    class_.hand_in("Ama Quill_1_assignsubmission_file/hw1.ipynb")
    class_.grade("--gradebook", class_.sheet(sheet))
    assert class_.uploaded("Grade") == [""] and "on a scale" in capsys.readouterr().out


def test_only_our_cells_change(class_, capsys):
    sheet = (
        "LastName,FirstName,ID,Section,hw1 (8),Notes\r\n    Points Possible,,,,15.00,\r\n"
        'Quill,Ama,11,A,{},"- see me\r\n\r\n  =soon\xa0"\r\n'
        "Tarn,Bo,12, A ,EX,'+1\r\nVe\u0301ll,Cy,13,A,15.00,=1\r\n"
    )
    for name in ["quillama_11_1", "tarnbo_12_2", "vellcy_13_3"]:
        class_.hand_in(f"{name}_hw1.ipynb")
    class_.grade("--gradebook", class_.sheet(sheet.format("3")))
    assert (class_.out / "gradebook.csv").read_bytes().decode("utf-8-sig") == sheet.format("15")
    said = capsys.readouterr().out
    assert "Bo Tarn (excused)" in said and "Ama Quill had 3" in said


def test_a_lone_column_of_another_assignment_is_not_ours(class_, capsys):
    class_.hand_in("quillama_11_1_hw1.ipynb")
    sheet = class_.sheet(CANVAS.replace("hw1", "hw10"))
    assert main(class_.command("--gradebook", sheet)) == 1
    assert "--column with one of 'hw10 (8)'" in capsys.readouterr().err and not class_.out.exists()
    class_.grade("--gradebook", sheet, "--column", "hw10")
    assert class_.uploaded("hw10 (8)") == ["15", "15", "", ""]


@pytest.mark.parametrize(
    "groups",
    [
        "name,canvas_user_id,user_id,group_name\nAma Quill,11,s1,Team 1\nBo Tarn,12,s2,Team 1\n"
        "Cy Vell,13,s3,Team 2",
        "name,group\nAma Quill,Team 1\nBo Tarn,Team 1\nCy Vell,",
    ],
    ids=["export", "list"],
)
def test_a_canvas_group_needs_a_list_of_its_members(class_, groups):
    class_.hand_in("team_1_12_501_hw1.ipynb", double="")
    rows = class_.grade("--gradebook", class_.sheet(CANVAS))
    assert "to Tarn, Bo alone" in rows["team_1"]["flags"]
    rows = class_.grade("--roster", class_.sheet(groups, "groups.csv"))
    assert class_.uploaded("hw1 (8)") == ["15", "14", "14", ""]
    assert [row["notes"] for row in rows.values()] == ["group: Team 1", "group: Team 1", ""]


def test_anonymous_ids_are_matched_only_if_they_are_users(class_, capsys):
    class_.hand_in("anon_12_501_hw1.ipynb", double="")
    class_.grade("--gradebook", class_.sheet(CANVAS))
    assert class_.uploaded("hw1 (8)") == ["15", "", "14", ""]
    class_.hand_in("anon_x7Q_502_hw1.ipynb")
    class_.grade()
    assert class_.uploaded("hw1 (8)") == ["15", "", "", ""]
    assert "anonymous ids are not in the sheet" in capsys.readouterr().out


def test_the_roster_links_a_login_to_the_sheets_name(class_):
    class_.hand_in("aq7", double="")
    class_.grade(
        "--gradebook", class_.sheet(CANVAS), "--roster", class_.sheet("name,login\nAma Quill,aq7", "r.csv")
    )
    assert [row["hw1 (8)"] for row in read_rows(class_.out / "gradebook.csv")] == ["15", "14", "", ""]
