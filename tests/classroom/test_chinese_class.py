"""What a class in China hands in: files named by number and name, full-width signs, and Chinese headings."""

import json

import pytest

from tests.classroom.conftest import Class, cell, mark
from tflite_edu.classroom.intake import matching
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.cli.main import main

IDS = {"2027001": "张伟", "2027002": "李娜", "2027003": "王芳", "2027007": "欧阳明", "aquill": "Ama Quill"}
ROSTER = "学号,姓名\n2027001,张伟\n2027002,李娜\n2027003,王芳\n"


def owners(files, ids=IDS):
    """By file, its owner's id and its flags."""
    people = [Person(name, "", id_, (id_, name), row) for row, (id_, name) in enumerate(ids.items())]
    sent = [Submission(name, name) for name in files]
    found = matching.whole_class(people, sent, people, ["hw1", "张量作业"])
    return {each.name: (each.person and each.person.id, " ".join(each.flags)) for each in found}


@pytest.mark.parametrize(
    ("file", "owner"),
    [
        ("2027001_张伟", "2027001"),
        ("2027002-李娜", "2027002"),
        ("2027003王芳", "2027003"),
        ("王芳２０２７００３（１）", "2027003"),
        ("欧阳明 作业1", "2027007"),
        ("张伟的第一次作业", "2027001"),
        ("张伟张量作业", "2027001"),
        ("计科1班_2027001_张伟_深度学习", "2027001"),
        ("hw1_2027002_2027-03-01", "2027002"),
        ("Quill_Ama-hw1", "aquill"),
        ("hw1-AQuill-final", "aquill"),
    ],
)
def test_an_id_or_a_name_in_a_longer_name_is_matched(file, owner):
    assert owners([file])[file] == (owner, "")


@pytest.mark.parametrize("file", ["2027099_张伟", "2027001_赵六", "深度学习张伟", "2027002x_张伟"])
def test_a_match_that_leaves_words_unexplained_is_flagged(file):
    owner, flags = owners([file])[file]
    assert owner == "2027001" and "credited to 张伟 (2027001) by a part" in flags


@pytest.mark.parametrize(
    "file", ["20270011", "b2027001", "12027001_hw1", "2027_001_hw1", "Ama Quiller", "伟 hw1"]
)
def test_a_part_of_a_longer_number_or_word_is_nobodys(file):
    assert owners([file])[file] == (None, "")


@pytest.mark.parametrize("file", ["2027002_张伟", "张伟 李娜", "2027001_2027002", "张伟明", "张伟明作业1"])
def test_a_name_that_may_be_anothers_is_not_matched(file):
    owner, flags = owners([file])[file]
    assert owner is None and "could be the work of 张伟 (2027001)" in flags


def test_only_an_id_tells_apart_two_who_fit():
    ids = IDS | {"2027008": "张伟明", "2027009": "李娜"}
    expected = {"张伟明": "2027008", "2027008_张伟明": "2027008", "2027009李娜": "2027009"}
    for file in [*expected, "张伟明 作业1", "2027001_张伟明", "2027008_张伟", "李娜 作业1"]:
        owner, flags = owners([file], ids)[file]
        assert owner == expected.get(file) and bool(flags) == (owner is None), file


def test_a_short_id_matches_nothing_but_can_disagree():
    ids = {"1": "张伟", "2": "李娜"}
    for file, owner in {
        "李娜 作业1": "2",
        "02_李娜": "2",
        "1_李娜": None,
        "hw_1": None,
        "1_hw": None,
    }.items():
        assert owners([file], ids)[file][0] == owner, file


def test_a_second_file_takes_nothing_from_the_first():
    found = owners(["张伟", "2027001_张伟", "李娜 作业1", "2027002_李娜", "王芳_hw1", "2027099_王芳"])
    matched = {file: owner for file, (owner, _) in found.items() if owner and file[0] != "A"}
    assert matched == {"张伟": "2027001", "王芳_hw1": "2027003", "李娜": "2027002", "欧阳明": "2027007"}
    assert all("another submission" in flags for owner, flags in found.values() if not owner)


def test_such_files_reach_the_gradebook(class_):
    class_.hand_in("2027001_张伟", double="")
    class_.hand_in("2027002张伟")
    sheet = "Student,ID,SIS User ID,Section,hw1 (8)\nPoints Possible,,,,15\n"
    sheet += "张伟,11,2027002,A,\n张伟,12,2027001,A,\n"
    assert class_.scores("--gradebook", class_.sheet(sheet)) == {"2027001_张伟": "14", "2027002张伟": "15"}
    assert class_.uploaded("hw1 (8)") == ["15", "15", "14"]


def test_renamed_files_leave_no_rows_behind(class_, capsys):
    files = {
        "张伟": class_.hand_in("zw", double=""),
        "李娜": class_.hand_in("2027002_李娜", guess=""),
        "2027003": class_.hand_in("2027001_王芳", row_sums=""),
    }
    visitor = class_.hand_in("visitor", magnitude="")
    class_.grade("--roster", class_.sheet(ROSTER))
    visitor.unlink()
    for name, path in files.items():
        path.rename(path.with_stem(name))
    assert class_.scores() == {"2027003": "13", "visitor": "11", "张伟": "14", "李娜": "7"}
    assert "2027001_王芳 (now 2027003), zw (now 张伟)." in capsys.readouterr().out


def test_a_kept_student_or_group_stays_although_a_new_file_is_the_same(class_):
    first = [class_.hand_in("2027001_张伟"), class_.hand_in("甲组")]
    class_.grade(
        "--roster", class_.sheet("学号,姓名,小组\n2027001,张伟,\n2027002,李娜,甲组\n2027003,王芳,\n")
    )
    for path in first:
        path.unlink()
    class_.hand_in("王芳")
    assert class_.scores() == {"2027001_张伟": "15", "李娜": "15", "王芳": "15"}


def test_full_width_signs_are_named(class_):
    answers = {
        "comma": "def double(x):\n    return tf.multiply(x，2)",
        "number": "def double(x):\n    return tf.multiply(2，x)",
        "space": "def\u3000double(x):\n    return x * 2",
        "indent": "def double(x):\n\u3000\u3000return x * 2",
        "equals": "double ＝ lambda x: x * 2",
        "colon": "def double（x）：\n    return x * 2",
        "plain": "def double(x:",
    }
    for name, answer in answers.items():
        class_.hand_in(name, double=answer)
    document = class_.notebook(double="def double(x):\n    return twice(x)")
    document["cells"].insert(4, cell("def twice(x)：\n    return x * 2"))
    class_.hand_in("helper", document)
    scores = class_.scores()
    assert set(scores.values()) == {"14"}
    assert [name for name in scores if "full-width" not in class_.feedback(name)] == ["plain"]


def test_a_drill_without_an_id_gives_the_cause_and_is_flagged(tmp_path):
    assert main(["assign", "drill:matmul-shapes", "--out", str(tmp_path / "hw1")]) == 0
    class_ = Class(tmp_path / "hw1", tmp_path)
    document = json.loads((class_.assignment / "student/hw1.ipynb").read_bytes())
    class_.hand_in("untouched", document)
    cases = {
        "quotes": ("student_id = “2027007”", "student", ["was never set", "U+201C", "full-width"]),
        "bare": ("student_id = s2027007", "student", ["was never set", "s2027007"]),
        "deleted": ("", "student", ["was never set"]),
        "empty": ('student_id = ""', "student", ["is empty"]),
        "key": ('student_id = "2027007"', "me", ["has lost its line"]),
    }
    for name, (id_cell, key, _) in cases.items():
        document["cells"][4]["source"] = id_cell
        document["cells"][-2]["source"] = f"matmul_shapes_drill = {{'{key}': student_id, 'q1': [2]}}"
        class_.hand_in(name, document)
    rows = class_.grade()
    assert not rows["untouched"]["flags"]
    for name, (_, _, words) in cases.items():
        assert rows[name]["score"] == "0" and "answered but scores 0" in rows[name]["flags"], name
        page = class_.feedback(name)
        assert all(each in page for each in words) and "never defined" not in page, name


def test_the_report_counts_a_reason_in_words_that_quote_nobody(class_):
    for name, size in [("a", 11), ("b", 13)]:
        class_.hand_in(
            name, double=f"def double(x):\n    return tf.ones([{size}]) + tf.ones([2]) + tf.ones([3])"
        )
    class_.grade()
    report = (class_.out / "report.html").read_text("utf-8")
    assert "<td>2</td><td><b>Twice as much</b><br>The code raises an error, whose message" in report


def test_sheets_of_dates_take_the_rosters_headings(class_, capsys):
    class_.hand_in("张伟")
    class_.hand_in("李娜")
    options = ["--roster", class_.sheet(ROSTER), "--due", "2001-01-01"]
    options += ["--times", class_.sheet("学号,提交时间\n2027002,2000-12-31\n", "times.csv")]
    options += [
        "--extensions",
        class_.sheet("姓名,学号,due\n张伟,2027001,2999-01-01\n王芳,,excused\n", "e.csv"),
    ]
    rows = class_.grade(*options).values()
    assert [(row["status"], row["late"]) for row in rows] == [("graded", ""), ("graded", ""), ("excused", "")]
    class_.sheet("姓名,学号,截止时间\n张伟,2027002,2999-01-01\n", "e.csv")
    assert "'2027002' and '张伟' are different students" in class_.refusal(capsys)


def test_an_export_says_what_it_holds(essays, tmp_path, capsys):
    for name, words in {"a": "One.", "b": "Two.", "c": "Two.", "d": "Three."}.items():
        essays.hand_in(name, why=words)
    essays.grade()
    mark(essays.out, "M", "One", ["align"])

    def said(share):
        capsys.readouterr()
        assert main(["mark", str(essays.out), "--export", str(tmp_path / "away"), "--share", share]) == 0
        return capsys.readouterr().out

    assert "holds 4 answers in words and 4 in code. Left to mark there: 3." in said("1/1")
    halves = [int(said(share).partition(" holds ")[2].split()[0]) for share in ("1/2", "2/2")]
    assert sum(halves) == 4
