"""An instructor's ordinary steps lose nothing."""

import shutil

import pytest

from tests.classroom.conftest import PRIVATE, Class
from tflite_edu.classroom import batch
from tflite_edu.classroom.history import record
from tflite_edu.cli.main import main

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (8)\n    Points Possible,,,,,30\n"
    '"Quill, Ama",11,007,aq@example.org,A,\n"Tarn, Bo",12,008,bt,A,\n'
)


@pytest.fixture
def late(class_):
    """Another folder of submissions, graded into the same output."""
    (folder := class_.folder / "later").mkdir()
    other = Class(class_.assignment, folder)
    other.out = class_.out
    return other


def test_late_arrivals_join_the_class(class_, late):
    class_.hand_in("a", double="", days_old=2)
    class_.hand_in("b", guess="", days_old=2)
    class_.hand_in("c.pdf", b"%PDF")
    class_.grade()
    class_.override("b,guess,1,")
    late.hand_in("a")
    late.hand_in("d")
    everyone = {"a": "15", "b": "8", "c": "", "d": "15"}
    assert late.scores() == everyone
    assert class_.scores() == everyone  # The first folder's older file does not come back.
    shutil.rmtree(class_.submissions)
    assert late.scores("--fresh") == everyone
    assert sorted(path.stem for path in (class_.out / "feedback").iterdir()) == list(everyone)
    class_.override()
    assert late.scores("--forget", "submissions") == {"a": "15", "d": "15"}
    assert len(list((class_.out / ".journal" / "files").iterdir())) == 1


def test_a_folder_that_is_emptied_and_used_again(class_):
    first = [class_.hand_in(name) for name in "ab"]
    class_.grade()
    for path in first:
        path.unlink()
    class_.hand_in("c")
    assert list(class_.scores()) == ["a", "b", "c"]


@pytest.mark.parametrize("is_zip", [False, True])
def test_resubmissions_under_the_first_batchs_name(class_, is_zip):
    def graded():
        packed = is_zip and shutil.make_archive(class_.folder / "download", "zip", class_.submissions)
        return class_.scores(source=packed)

    first = [class_.hand_in(name, double="", days_old=2) for name in "abc"]
    graded()
    first[2].unlink()
    for name in "a" if is_zip else "ab":
        class_.hand_in(name)
    assert graded() == {"a": "15", "b": "14" if is_zip else "15", "c": "14"}


def test_a_late_file_that_may_be_either_namesakes_is_flagged(class_, late):
    for name in ["sec1/ama", "sec1/bo", "sec2/ama", "sec2/cy"]:
        class_.hand_in(name)
    class_.grade()
    late.hand_in("ama")
    assert "may be newer work of ama (sec1), ama (sec2)" in late.grade()["ama"]["flags"]


def test_a_file_sent_by_mail_joins_its_canvas_student(class_, late):
    class_.hand_in("quillama_11_1_hw1.ipynb", double="", days_old=2)
    class_.grade("--gradebook", class_.sheet(CANVAS))
    late.hand_in("Ama Quill")
    assert late.scores() == {"quillama": "15", "Tarn, Bo": ""}
    assert class_.uploaded("hw1 (8)") == ["30", "30", ""]


def test_reading_the_folders_another_way_leaves_no_ghosts(class_):
    for name in ["ama/monday", "ama/friday", "bo/tuesday"]:
        class_.hand_in(name)
    assert list(class_.scores()) == ["friday", "monday", "tuesday"]
    assert list(class_.scores("--folders", "students")) == list(class_.scores()) == ["ama", "bo"]


@pytest.mark.parametrize("name", ["hw1", "hw2"])
@pytest.mark.slow
def test_another_assignment_is_refused(class_, capsys, name):
    class_.hand_in("a")
    class_.grade()
    before = {path: path.read_bytes() for path in class_.out.rglob("*.*") if path.is_file()}
    class_.assignment = class_.folder / name
    assert main(["assign", PRIVATE, "--out", str(class_.assignment)]) == 0
    assert main(class_.command()) == 1
    assert "choose another --out" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in before} == before


def test_a_second_run_is_refused_and_the_first_takes_in_a_new_override(class_, capsys, monkeypatch):
    class_.hand_in("a")
    with record.locked(class_.out):
        assert main(class_.command()) == 1
    assert "another `grade` is writing" in capsys.readouterr().err

    def publish(*arguments, real=batch.Publisher.publish, **options):
        class_.override("a,,3,")
        return real(*arguments, **options)

    monkeypatch.setattr(batch.Publisher, "publish", publish)
    assert class_.scores() == {"a": "3"}


def test_options_hold_until_they_are_forgotten(class_, capsys):
    class_.hand_in("Ama Quill")
    class_.grade("--gradebook", sheet := class_.sheet(CANVAS), "--due", "2001-01-01")
    class_.override("Ama Quill,,3,")
    assert class_.grade()["Ama Quill"]["late"] == "late"
    assert class_.uploaded("hw1 (8)") == ["30", "6", ""]
    assert "Ama Quill: 15 to 3" in capsys.readouterr().out
    sheet.unlink()
    assert main(class_.command()) == 1
    assert "--forget gradebook" in capsys.readouterr().err
    assert class_.grade("--forget", "gradebook", "--forget", "due")["Ama Quill"]["late"] == ""
    assert [path.name[:21] for path in class_.out.glob("gradebook*")] == ["gradebook-out-of-date"]


@pytest.mark.parametrize("row", ["12,row_sums,40,", "12,,53,"])
def test_an_override_above_the_maximum_is_not_uploaded(class_, capsys, row):
    class_.hand_in("tarnbo_12_2_hw1.ipynb")
    class_.grade("--gradebook", class_.sheet(CANVAS))
    class_.override(row)
    class_.grade()
    said = capsys.readouterr().out.partition("As in the last run")[2]
    assert f"tarnbo: the override gives {row.split(',')[2]} for" in said and "mean" not in said
    assert class_.uploaded("hw1 (8)") == ["30", "", ""]
    assert class_.grade("--extra-credit")["tarnbo"]["flags"] == ""
    assert class_.uploaded("hw1 (8)") == ["30", "", "106"]


def test_an_override_takes_any_name_on_the_roster(class_):
    class_.hand_in("quillama_11_1_hw1.ipynb")
    class_.grade("--gradebook", class_.sheet(CANVAS))
    for score, name in enumerate(['"Quill, Ama"', "ama quill", "11", "7", "AQ@example.org", "aq"]):
        class_.override(f"{name},,{score},")
        assert class_.scores()["quillama"] == str(score)


def test_an_override_that_is_out_of_date_is_flagged_until_it_is_edited(class_):
    def flags():
        return {student: row["flags"].partition(";")[0] for student, row in class_.grade().items()}

    class_.hand_in("a", double="")
    class_.hand_in("b", double="")
    class_.grade()
    class_.override("a,double,0.5,", "b,,10,")
    assert flags() == {"a": "", "b": ""}
    class_.hand_in("a")
    class_.override("a,double,0.5,", "b,,10,", "b,double,1,")
    stale = {
        "a": "the submission has changed since the override of double was set",
        "b": "the override of the total hides a later change (double 0 to 1)",
    }
    assert flags() == flags() == stale
    class_.override("a,double,0.5,Seen", "b,,11,", "b,double,1,")
    assert flags() == {"a": "", "b": ""}
