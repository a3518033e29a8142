import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from tests.classroom.conftest import ESSAYS, Class, change_item, download, mark, read_rows
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.byhand.sitting import MarkingSitting
from tflite_edu.classroom.intake import cells
from tflite_edu.classroom.marking.code import SubmittedCode
from tflite_edu.cli.main import main

WRONG = "def total(x):\n    return helper(x)"


def written(essays, name, contents):
    contents = json.dumps(contents) if isinstance(contents, dict) else contents
    code = SubmittedCode(cells.read(name, contents.encode()), stored.load(essays.assignment), {})
    return code.written.texts["essays.why"]


def test_an_answer_is_found_wherever_it_is_under_its_question(essays):
    def edited(change, why="*Write your answer here.*"):
        document = essays.notebook(why=why)
        change(document["cells"])
        return written(essays, "a.ipynb", document)

    assert edited(lambda cells: None) == ""
    assert (
        edited(lambda cells: None, "*Write your answer here.*\n# 1. One\n```\nx\n```")
        == "# 1. One\n```\nx\n```"
    )
    assert edited(lambda cells: cells[-2]["source"].append("\nIn the question.")) == "In the question."
    assert edited(lambda cells: cells.append({"cell_type": "raw", "source": "Below."})) == "Below."
    assert edited(lambda cells: cells.append({"source": "1 + 1", "metadata": {"tags": ["scratch"]}})) == ""
    assert edited(lambda cells: cells.insert(-2, {"cell_type": "markdown", "source": "Above."})).endswith(
        "text.]\n\nAbove."
    )
    pictures = [
        edited(
            lambda cells, data=data: cells[-1].update(attachments={"i.png": data}), "![](attachment:i.png)"
        )
        for data in "ab"
    ]
    assert pictures[0] != pictures[1] and "[A picture: " in pictures[0]
    assert edited(lambda cells: cells.pop(-2), "No question.") == "No question."
    assert edited(lambda cells: cells[-1].update(cell_type="code", metadata={}), "As code.") == "As code."


@pytest.mark.parametrize("form", ["# {}\n", '"""{}"""\n'])
def test_an_answer_is_found_in_an_exported_script(essays, form):
    def exported(cell):
        text = "".join(cell["source"])
        if cell["cell_type"] == "code":
            return f"# In[ ]:\n\n{text}\n"
        return form.format(text.replace("\n", "\n# ") if form[0] == "#" else text)

    script = "\n".join(map(exported, essays.notebook(why="My words.\nTwo lines.")["cells"]))
    assert written(essays, "a.py", script) == "My words.\nTwo lines."
    assert "all of its text" in written(essays, "a.py", "# Because.\ndef total(x): return x")


def test_unmarked_is_pending_and_a_changed_answer_is_again(essays):
    essays.hand_in("a", why="First words.")
    essays.hand_in("blank", why="")
    assert [(row["status"], row["score"], row["essays.why"]) for row in essays.grade().values()] == [
        ("pending", "", "pending")
    ] * 2
    assert "Not fully marked yet" in essays.feedback("a")
    mark(essays.out, "M", "First", ["claim"], comment="<script>x</script>")
    essays.hand_in("late", why="First  words.")
    assert essays.scores() == {"a": "4", "blank": "", "late": "4"}  # A question's score stops at 0.
    assert "&lt;script&gt;" in essays.feedback("a") and "Missing: Adds an axis" in essays.feedback("a")
    essays.hand_in("a", why="Other words.")
    assert essays.grade()["a"]["status"] == "pending"
    assert list(read_rows(essays.out / "changes.csv")[0].values())[3:] == [
        "0",
        "pending",
        "other work was graded",
    ]


def test_a_changed_item_changes_everyone_who_has_it(essays):
    for name in "abc":
        essays.hand_in(name, why=f"Words of {name}.")
    essays.grade()
    for name, items in {"a": ["align"], "b": ["align", "mend"], "c": ["mend"]}.items():
        mark(essays.out, "M", f"of {name}.", items)
    essays.regrade()
    change_item(essays.out, "M", "align", 1)
    assert essays.scores() == {"a": "5", "b": "8", "c": "7"}
    assert {row["why"] for row in read_rows(essays.out / "changes.csv")} == {"the rubric was changed"}


def test_a_conflict_is_shown_and_stops_nothing(essays, tmp_path, capsys):
    essays.hand_in("student-a", why="One.")
    essays.hand_in("student-b", why="Two.")
    essays.grade()
    away = tmp_path / "away"
    assert main(["mark", str(essays.out), "--export", str(away), "--hide-names"]) == 0
    assert b"student-a" not in b"".join(path.read_bytes() for path in away.rglob("*.*"))
    for folder, marker, items in [(essays.out, "M1", ["align"]), (away, "M2", ["align", "mend"])]:
        mark(folder, marker, "One", items)
        mark(folder, marker, "Two", ["mend"])
    for said in ("Took in 2 new changes", "Took in 0 new changes"):
        assert main(["mark", str(essays.out), "--merge", str(away / "marking/marks-M2.jsonl")]) == 0
        assert said in (printed := capsys.readouterr().out) and "1 conflict" in printed
    rows = read_rows(essays.out / "grades.csv")
    assert [row["score"] for row in rows] == ["10", "7"]
    assert [row["flags"] for row in rows] == [
        "why: marked differently by M1 and M2, and the later mark counts",
        "",
    ]
    mark(essays.out, "M1", "One", ["align"])
    shutil.copy(away / "marking/marks-M2.jsonl", essays.out / "marking/marks-M2 (1).jsonl")
    assert [(row["score"], row["flags"]) for row in essays.regrade().values()] == [("7", "")] * 2


def test_shares_cover_the_class_once(essays):
    for number in range(12):
        essays.hand_in(f"s{number}", why=f"Words {number}.")
    essays.grade()
    shares = [MarkingSitting(essays.out, "M", (part, 3)).view("")["answers"] for part in (1, 2, 3)]
    assert all(shares)
    assert sorted(name for share in shares for each in share for name in each["students"]) == sorted(
        essays.grade()
    )


def test_code_is_shown_with_its_helpers_and_a_stale_adjustment_is_flagged(tmp_path):
    source = Path(shutil.copy(ESSAYS, tmp_path))
    assert main(["assign", str(source), "--out", str(tmp_path / "hw1")]) == 0
    class_ = Class(tmp_path / "hw1", tmp_path)
    document = class_.notebook(total=WRONG)
    document["cells"].insert(
        4, {"cell_type": "code", "source": "def helper(x):\n    return tf.reduce_sum(x)"}
    )
    class_.hand_in("a", document)
    class_.grade()
    mark(class_.out, "M", "def helper", adjust=1.5, comment="Near.", exercise="essays.total")
    mark(class_.out, "M", "aligned", ["align"])
    change_item(class_.out, "M", "mend", 2)
    row = class_.regrade()["a"]
    assert (row["essays.total"], row["flags"]) == ("2.5", "") and "Near." in class_.feedback("a")

    text = source.read_text().replace('"vectors": 1', '"vectors": 9').replace("how to mend it", "what to do")
    source.write_text(text.replace("Adds an axis", "Makes a column"))
    assert main(["assign", str(source), "--out", str(tmp_path / "hw1"), "--force"]) == 0
    row = class_.regrade()["a"]
    assert (row["essays.total"], row["essays.why"]) == ("4", "3")
    assert "automatic mark has changed" in row["flags"]
    assert (
        main(["assign", str(source), "--out", str(tmp_path / "hw1"), "--force", "--points", "total=8"]) == 0
    )
    assert "total: it was marked out of 4" in class_.regrade()["a"]["flags"]
    assert "was changed by the exercise&#39;s file and by M" in (class_.out / "report.html").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda text: text[:-9], "line 2: it is not a line of JSON"),
        (lambda text: text.replace('"adjust": 0', '"adjust": "1"'), "line 2: points must be a number"),
        (lambda text: text.replace('"adjust": 0', '"adjust": NaN'), "line 2: points must be a number"),
        (
            lambda text: text.replace('"assignment": "', '"assignment": "x'),
            "line 1: these are the marks of another",
        ),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer tflite-edu"),
        (lambda text: text.replace('["align"]', "[]"), "line 2: another line has the same id"),
    ],
)
def test_damaged_marks_name_their_line_and_change_nothing(essays, capsys, damage, problem):
    essays.hand_in("a")
    essays.grade()
    mark(essays.out, "M", "aligned", ["align"])
    good = (essays.out / "marking/marks-M.jsonl").read_text("utf-8")
    assert main(["mark", str(essays.out), "--merge", str(essays.sheet(damage(good), "sent.jsonl"))]) == 1
    assert problem in capsys.readouterr().err
    assert (essays.out / "marking/marks-M.jsonl").read_text("utf-8") == good


def test_an_override_of_a_dropped_exercise_stops_nothing(essays, capsys):
    essays.hand_in("a")
    essays.grade()
    essays.override("a,why,2,")
    assert essays.scores() == {"a": "6"}
    assert essays.scores("--drop", "why") == {"a": "4"}
    assert "overrides of essays.why do not count" in capsys.readouterr().out
    assert essays.scores("--forget", "drop") == {"a": "6"}
    essays.override("a,,4,")
    essays.grade()
    assert "was set out of 10, and is now out of 4" in essays.regrade("--drop", "why")["a"]["flags"]


def test_the_exports_leave_words_to_a_person(essays):
    with zipfile.ZipFile(essays.assignment / "instructor/gradescope.zip") as archive:
        assert json.loads(archive.read("assignment/instructor/assignment.json"))["points"] == {
            "essays.total": 4
        }
    last = nbformat.read(essays.assignment / "instructor/nbgrader/hw1.ipynb", 4).cells[-1]
    assert (last.cell_type, last.metadata.nbgrader.grade, last.metadata.nbgrader.points) == (
        "markdown",
        True,
        6,
    )
    handout = (essays.assignment / "student/hw1.ipynb").read_text("utf-8")
    assert (
        "aligned" not in handout and "a column" not in handout and "vectors (25%), matrices (75%)" in handout
    )


def test_feedback_goes_back_in_the_kind_of_file_that_came(class_, capsys):
    script = "def double(x):\n    return x + 2  # ```\n"
    roster = class_.sheet("name,canvas user id,group\nA,1,Team_1\nB,2,Team_1\nC,3,\nD,4,")
    files = {"team_1_1_51_hw1.py": script, "c_3_53_old.ipynb": class_.notebook(), "c_3_54_hw_1.ipynb": script}
    class_.grade("--roster", roster, source=download(class_.folder / "canvas.zip", files))
    with zipfile.ZipFile(class_.out / "feedback.zip") as archive:
        assert archive.namelist() == ["c_3_54_hw_1.ipynb", "team1_1_51_hw1.py"]
        lines = archive.read("team1_1_51_hw1.py").decode().splitlines()
    assert all(line.startswith("#") for line in lines) and lines[0] == "# hw1: 0 of 15 points"
    assert "your notebook's check" not in "\n".join(lines) and "That adds 2" in "\n".join(lines)
    class_.override("A,,3,For you alone.")
    class_.regrade()
    assert zipfile.ZipFile(class_.out / "feedback.zip").namelist() == ["c_3_54_hw_1.ipynb"]
    assert "whose members' feedback differs: A, B" in capsys.readouterr().out
