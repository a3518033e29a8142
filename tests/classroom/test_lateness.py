import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

import pytest

from tests.classroom.conftest import dated, download, mark
from tflite_edu.classroom.intake import dates
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.marking.lateness import LatePolicy
from tflite_edu.cli.main import main

BERLIN = ZoneInfo("Europe/Berlin")
DUE = datetime(2027, 3, 27, 16, tzinfo=UTC)  # 17:00 in Berlin, where the clocks go forward that night.
PENALTY = ("--due", "2027-03-01 17:00Z", "--late-penalty", 10)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("2027-03-01", "2027-03-01 23:59:59"),
        ("2027-03-01T17:00+01:00", "2027-03-01 17:00+01:00"),
        ("2027/3/1 5:00 pm", "2027-03-01 17:00"),
        ("15-Mar-27", "2027-03-15 23:59:59"),
        ("01.03.2027 17:00", "2027-03-01 17:00"),
        ("3/15/27 12:05 AM", "2027-03-15 00:05"),
        ("3/3/2027 17:00 UTC", "2027-03-03 17:00Z"),
        ("Monday, 1 March 2027, 5:03 PM", "2027-03-01 17:03"),
        ("Monday, March 1, 2027, 12:03\u202fPM", "2027-03-01 12:03"),
        ("２０２７年03月1日 星期一 17：03", "2027-03-01 17:03"),
    ],
)
def test_dates_as_people_save_them(text, meaning):
    assert dates.parse(text) == datetime.fromisoformat(meaning)


@pytest.mark.parametrize(
    "text",
    ["", "soon", "2027-03-10 23.59", "2027-02-30", "46447.7", "2027年3月1日 下午5:03", "1.3.2027 5:00 EST"],
)
def test_what_is_no_date(text):
    with pytest.raises(ValueError, match="is not a date"):
        dates.parse(text)


def lateness(wall_time, receipt=(), **policy):
    file = SubmittedFile(PurePosixPath("a.py"), datetime.fromisoformat(wall_time), bytes, receipt=receipt)
    return LatePolicy(BERLIN, DUE, 10, **policy).lateness("a", file)


@pytest.mark.parametrize(
    ("wall_time", "policy", "hours", "cost"),
    [
        ("2027-03-27 17:00:00", {}, 0, 0),
        ("2027-03-27 17:00:01", {}, 0.01, 0.1),
        ("2027-03-28 18:00:00", {}, 24, 0.1),
        ("2027-03-28 18:00:01", {}, 24.01, 0.2),
        ("2027-04-27 18:00:00", {}, 744, 1),
        ("2027-03-27 17:15:00", {"grace": timedelta(minutes=15)}, 0.25, 0),
        ("2027-03-28 18:06:00", {"grace": timedelta(minutes=15)}, 24.1, 0.2),
        ("2027-03-27 19:00:00", {"cutoff": DUE + timedelta(hours=1)}, 2, 1),
        ("2027-03-27 19:00:00", {"cutoff": DUE, "extensions": {"a": DUE + timedelta(hours=3)}}, 0, 0),
        ("2027-03-27 19:00:00", {"times": {"a": DUE}}, 0, 0),
    ],
)
def test_each_day_begun(wall_time, policy, hours, cost):
    found = lateness(wall_time, **policy)
    assert (found.rounded_hours, found.cost, found.doubt) == (hours, cost, "")


def test_moodles_own_words():
    assert lateness("2027-06-01", ("Submitted for grading - 1 day 2 hours late", "-")).days == 2
    assert "--timezone" in lateness("2027-06-01", ("Submitted for grading", "27 March 2027, 11:00 PM")).doubt
    elsewhere = ("Submitted for grading - 10 mins late", "Saturday, 27 March 2027, 11:10 AM")
    assert "--timezone" in lateness("2027-06-01", elsewhere).doubt


def test_a_penalty_never_goes_below_nothing_and_a_set_total_is_final(class_):
    dated(class_.hand_in("a", guess="", magnitude=""), "2027-03-04 17:00Z")
    dated(class_.hand_in("b"), "2027-03-01 18:00Z")
    rows = class_.grade(*PENALTY)
    shown = [(row["score"], row["score_before_penalty"], row["hours_late"]) for row in rows.values()]
    assert shown == [("0", "3", "72"), ("13.5", "15", "1")]
    class_.override("a,,5,")
    assert class_.regrade()["a"]["score"] == "5"
    assert class_.regrade("--late-penalty", 0)["b"]["score"] == "15"
    assert "the late penalty was lifted" in (class_.out / "changes.csv").read_text()


def test_a_download_is_not_dated_by_the_day_it_was_made(class_, capsys):
    files = {"a_1_11_hw1.ipynb": class_.notebook(), "b_LATE_2_12_hw1.ipynb": class_.notebook()}
    rows = class_.grade(*PENALTY, source=download(class_.folder / "canvas.zip", files))
    assert [(row["score"], row["hours_late"]) for row in rows.values()] == [("15", "0"), ("13.5", "")]
    assert "not by how much" in rows["b"]["flags"]
    moodle = download(class_.folder / "m.zip", {"C_3_assignsubmission_file/hw1.ipynb": class_.notebook()})
    assert class_.scores(source=moodle)["C"] == "15"
    assert "not known when these handed in, so they count as on time: C." in capsys.readouterr().out


def test_a_surer_time_corrects_an_earlier_runs(class_):
    source = download(class_.folder / "m.zip", {"C_3_assignsubmission_file/hw1.ipynb": class_.notebook()})
    assert class_.scores(*PENALTY, "--timezone", "UTC", source=source) == {"C": "15"}
    sheet = (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\nParticipant 3,C,,15,{} 12:00"
    )
    assert class_.regrade("--gradebook", class_.sheet(sheet.format("3 March 2027")))["C"]["score"] == "12"
    class_.sheet(sheet.format("9 March 2027"))  # Of a later upload, which this zip does not hold.
    assert class_.scores(source=source) == {"C": "12"}
    assert (
        class_.regrade("--times", class_.sheet("student,submitted\nC,2027-03-04", "t.csv"))["C"]["score"]
        == "9"
    )


def test_a_time_from_before_the_file_changed_is_flagged(class_):
    sheet = (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\nParticipant 3,C,,15,{} 12:00"
    )
    name, path = "C_3_assignsubmission_file/hw1.ipynb", class_.folder / "m.zip"
    options = [*PENALTY, "--timezone", "UTC", "--gradebook", class_.sheet(sheet.format("1 March 2027"))]
    class_.grade(*options, source=download(path, {name: class_.notebook(magnitude="")}))
    download(path, {name: class_.notebook()})
    for _ in range(2):
        assert "its time in the worksheet has not" in class_.grade(source=path)["C"]["flags"]
    class_.sheet(sheet.format("9 March 2027"))
    row = class_.regrade()["C"]
    assert row["score"] == "11" and "(late, worth 3)" in row["flags"]

    class_.regrade("--times", class_.sheet("student,submitted\nC,2027-03-01 10:00", "t.csv"))
    assert main(["term", str(class_.out), "--out", str(class_.folder / "term")]) == 0
    class_.sheet("student,submitted\nC,2027-03-01 10:00\n", "t.csv")
    assert main(["term", str(class_.out), "--out", str(class_.folder / "term")]) == 1
    download(path, {name: class_.notebook(double="")})
    assert "its row in --times has not" in class_.grade(source=path)["C"]["flags"]


def test_a_late_upload_without_work_costs_nothing(class_):
    class_.grade(*PENALTY, source=download(class_.folder / "1.zip", {"a_1_11_hw1.ipynb": class_.notebook()}))
    times = class_.sheet("student,submitted\na,2027-03-04")
    late = download(class_.folder / "2.zip", {"a_LATE_1_12_hw1.txt": "Sorry."})
    assert class_.scores("--times", times, source=late) == {"a": "15"}
    assert zipfile.ZipFile(class_.out / "feedback.zip").namelist() == ["a_1_12_hw1.txt"]


def test_each_member_of_a_group_has_their_own_extension(class_):
    granted = "Submitted for grading - Extension granted until: 5 March 2027 17:00"
    rows = [f"Participant 1,A,{granted}", "Participant 2,B,Submitted for grading - 19 hours late"]
    heading = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission)\n"
    sheet = class_.sheet(heading + "".join(f"{row},Red,,15,2 March 2027 12:00\n" for row in rows))
    source = download(class_.folder / "m.zip", {"Red_7_assignsubmission_file/hw1.ipynb": class_.notebook()})
    scores = class_.scores(*PENALTY, "--timezone", "UTC", "--gradebook", sheet, source=source)
    assert scores == {"A": "15", "B": "13.5"}


def test_late_words_are_marked_if_they_may_be_better(essays):
    dated(essays.hand_in("a", why="To do."), "2027-03-01 10:00Z")
    essays.grade()
    dated(essays.hand_in("a", why="A real answer."), "2027-03-01 18:00Z")
    assert "(late, worth up to 9)" in essays.grade(*PENALTY)["a"]["flags"]
    mark(essays.out, "M", "To do", ["claim"])
    assert essays.regrade()["a"]["status"] == "pending"
    mark(essays.out, "M", "real answer", ["align"])
    assert essays.regrade()["a"]["score"] == "6"


def test_words_after_the_cut_off_need_no_marker(essays):
    dated(essays.hand_in("a"), "2027-03-05 10:00Z")
    row = essays.grade(*PENALTY, "--cutoff", "2027-03-03")["a"]
    assert [row[name] for name in ("status", "score", "essays.why", "score_before_penalty")] == [
        "graded",
        "0",
        "",
        "",
    ]


def test_a_late_file_does_not_silently_displace_one_that_was_on_time(class_):
    for name, answers in {"gains": {"guess": ""}, "loses": {"double": ""}, "same": {}}.items():
        dated(class_.hand_in(name, **answers), "2027-03-01 10:00Z")
    class_.grade()
    for hour, name in enumerate(["gains", "loses", "same"]):
        dated(class_.hand_in(name), f"2027-03-02 1{hour}:00Z")
    rows = class_.grade(*PENALTY)
    assert [(row["score"], row["late"]) for row in rows.values()] == [
        ("13.5", "late"),
        ("14", ""),
        ("15", ""),
    ]
    assert "(on time, worth 14), and not loses.ipynb (late, worth 13.5)" in rows["loses"]["flags"]
    assert "(on time, worth 7)" in rows["gains"]["flags"] and not rows["same"]["flags"]
    assert class_.regrade("--resubmitted", "newest")["loses"]["score"] == "13.5"
    assert class_.regrade("--cutoff", "2027-03-02 00:00Z")["gains"]["score"] == "7"


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("student,due\na,2027-03-02\nb,2027-03-02", "line 3: no student is named 'b'"),
        ("student,due\n\na,tomorrow", "line 3: 'tomorrow' is not a date"),
        (
            "student,due\na,2026-03-04",
            "line 2: '2026-03-04' is read as 2026-03-04 23:59 (UTC+01:00), which is",
        ),
        ("student,due\na,3/4/2027", "line 2: '3/4/2027' could be 4 March or 3 April"),
        ("student,due\na,2027-10-31 02:30", "line 2: the clocks change"),
        ("student,due\na,2027-03-02\nA,excused", "line 3 is a second row for a"),
        ("name,date\na,2027-03-02", "line 1: it needs the headings student and due"),
    ],
)
def test_a_bad_extension_names_its_line(class_, capsys, rows, problem):
    class_.hand_in("a")
    options = [*PENALTY, "--timezone", "Europe/Berlin", "--extensions", class_.sheet(rows)]
    assert problem in class_.refusal(capsys, *options)
    assert not class_.out.exists()


@pytest.mark.parametrize("option", ["--extensions", "--times"])
def test_an_empty_sheet_of_dates_is_reported(class_, capsys, option):
    class_.hand_in("a")
    class_.grade(*PENALTY, option, class_.sheet(""))
    assert "sheet.csv is empty, so it changes nobody's date" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--late-penalty", 10], "--late-penalty needs --due"),
        ([*PENALTY, "--cutoff", "2027-02-01"], "before --due"),
        ([*PENALTY, "--timezone", "Berlin"], "no zone is named 'Berlin'"),
        (["--drop", "doubel"], "did you mean 'private.double'"),
        (["--drop", "double", "--credit", "private.double"], "both dropped and credited"),
    ],
)
def test_options_that_cannot_hold(class_, capsys, options, problem):
    class_.hand_in("a")
    assert problem in class_.refusal(capsys, *options)
