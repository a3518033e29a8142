"""An assignment in Chinese: students read Chinese, the instructor reads English, and no mark differs."""

import json
import re
import shutil
import zipfile

import pytest

from tests.classroom.conftest import (
    ESSAYS,
    ESSAYS_RIGHT,
    PRIVATE,
    RIGHT,
    Class,
    cell,
    download,
    mark,
    read_rows,
)
from tflite_edu import locale
from tflite_edu.classroom import assignment as stored, autograder
from tflite_edu.classroom.intake import cells, reasons
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking.code import SubmittedCode
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.reports import similarity
from tflite_edu.cli.main import main
from tflite_edu.grading import catalog

CHINESE = re.compile("[\u3001-\u9fff\uff01-\uff5e]")
ENGLISH_WORDS = re.compile(r"[A-Za-z]{2,},? [a-z]{2,} [a-z]{2,}")
SETS = ["clipping.relu6", "clipping.clip_rows", "drill:broadcasting", ESSAYS]
WORDS = "形状从右边开始对齐，3 和 2 不相等。"
ROWS = catalog.find("clipping.clip_rows")
MISTAKE = next(iter(ROWS.mistakes.values()))
ANSWERS = {
    "right": {
        "relu6": "def relu6(x):\n    return tf.clip_by_value(x, 0, 6)",
        "clip_rows": ROWS.text_of(ROWS.solution),
        "total": ESSAYS_RIGHT["total"],
        "why": WORDS,
    },
    "wrong": {
        "relu6": "def relu6(x):\n    return x",
        "clip_rows": ROWS.text_of(MISTAKE.function),
        "total": "def total(x):\n    return tf.reduce_sum(x, -1, keepdims=True)",
        "broadcasting_drill": 'broadcasting_drill = {"student": "7", "q1": [99], "q2": "error", "q3": ...}',
    },
    "erroring": {
        "relu6": "def relu6(x):\n    return tf.ones([2, 3]) + tf.ones([2])\nrelu6(1)",
        "clip_rows": "input()\ndef clip_rows(x): return x",
        "total": "def total(x:",
        "why": "\u3000",
    },
    "blank": {},
}


def assign(folder, *arguments):
    assert main(["assign", *arguments, "--out", str(folder)]) == 0
    return folder


def answered(folder, **answers):
    document = json.loads((folder / "student" / "hw1.ipynb").read_bytes())
    for each in document["cells"]:
        if "answer" in each["metadata"].get("tags", []):
            each["source"] = answers.get(each["metadata"]["exercise"].partition(".")[2], each["source"])
    return document


def prose_of(page):
    """Without code, and without the first line of an error."""
    page = re.sub(r"(?s:<(style|pre|code)\b.*?</\1>)|\w+Error: [^<\n]*", "", page)
    return "\n".join([*re.findall(r'aria-label="(.*?)"', page), re.sub("<[^>]*>", "\n", page)])


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """The same assignment, with the same seed, in each language."""
    english = assign(tmp_path_factory.mktemp("en") / "hw1", *SETS)
    chinese = shutil.copytree(english, tmp_path_factory.mktemp("zh") / "hw1")
    return {
        "en": english,
        "zh": assign(chinese, *SETS, "--force", "--language=zh", "--nbgrader", "--gradescope"),
    }


@pytest.fixture(scope="module")
def classes(folders, tmp_path_factory):
    """Each is graded with the variable naming the other language."""
    graded = {}
    for language, other in [("en", "zh"), ("zh", "en")]:
        graded[language] = class_ = Class(folders[language], tmp_path_factory.mktemp(f"class {language}"))
        for student, answers in ANSWERS.items():
            class_.hand_in(student, answered(class_.assignment, **answers))
        class_.hand_in("damaged.ipynb", '{"cells": [')
        class_.hand_in("several/hw1.ipynb", answered(folders[other], **ANSWERS["wrong"], why=WORDS))
        for name in ("one.txt", "two.txt"):
            class_.hand_in(f"several/{name}", "notes", days_old=1)
        with locale.using(other):
            class_.grade("--jobs", 2, "--due", "2001-01-01", "--late-penalty", 0)
    return graded


def without_times(path):
    return [row | {"hours_late": ""} for row in read_rows(path)]


def test_scores_flags_and_counts_of_mistakes_are_the_same(classes):
    english, chinese = (without_times(each.out / "grades.csv") for each in classes.values())
    assert english == chinese
    columns = ["clipping.relu6", "clipping.clip_rows", "essays.total"]
    assert {row["student"]: "".join(row[name] for name in columns) for row in chinese} == {
        "right": "124",
        "wrong": "002",
        "several": "002",
        "erroring": "000",
        "blank": "000",
        "damaged": "",
    }
    assert "waited for `input()`" in str(chinese) and "also sent: two.txt, one.txt" in str(chinese)

    def counts(class_):
        found = json.loads((class_.out / ".journal" / "results.json").read_bytes())["misconceptions"]
        return sorted((exercise, count) for exercise, _, count in found)

    assert counts(classes["en"]) == counts(classes["zh"]) and ("clipping.clip_rows", 2) in counts(
        classes["zh"]
    )


def test_markers_get_the_same_answers_in_english(classes):
    def to_mark(class_):
        questions = json.loads((class_.out / "marking" / "answers.json").read_bytes())["questions"]
        return [(each["title"], each["prompt"], each["answers"]) for each in questions]

    english, chinese = map(to_mark, classes.values())
    assert [each[:2] for each in english] == [each[:2] for each in chinese]
    assert [(each["text"], each["count"]) for each in chinese[-1][2]] == [
        (each["text"], each["count"]) for each in english[-1][2]
    ]
    assert {(each["text"], each["count"]) for each in chinese[-1][2]} == {("", 3), (WORDS, 2)}
    assert any("what shape?" in each["text"] for each in chinese[2][2])


def test_students_read_chinese_and_the_instructor_english(classes):
    chinese, english = classes["zh"], classes["en"]
    own_words = "Why does it fail?", "The axis stays, with size 1."  # The private set has no translation.
    for path in (chinese.out / "feedback").iterdir():
        page = path.read_text("utf-8")
        assert '<html lang="zh">' in page and "PingFang" in page
        text = re.sub("|".join(map(re.escape, own_words)), "", prose_of(page))
        assert not ENGLISH_WORDS.findall(text), path.name
    from_the_child = re.search(
        r"relu6\(1\)（.*\n.*Incompatible shapes.*\n+(.*)", chinese.feedback("erroring")
    )
    assert CHINESE.search(from_the_child[1])
    assert "笔记本已损坏" in chinese.feedback("damaged")
    assert not any(CHINESE.search(english.feedback(student)) for student in ("wrong", "erroring", "blank"))

    report = (chinese.out / "report.html").read_text("utf-8")
    assert '<html lang="en">' in report
    assert not CHINESE.search(re.sub("<br>.*", "", report))  # Only what students were told is quoted.


@pytest.mark.slow
def test_a_change_of_language_keeps_every_mark_and_writes_the_feedback_again(folders, tmp_path, capsys):
    class_ = Class(shutil.copytree(folders["en"], tmp_path / "hw1"), tmp_path)
    class_.hand_in("a", answered(class_.assignment, **ANSWERS["wrong"], why=WORDS))
    class_.grade()
    mark(class_.out, "marker", WORDS, items=["align"], comment="不错")
    mark(class_.out, "marker", "[99]", adjust=0.5, exercise="drill_broadcasting.broadcasting_drill")
    before = class_.regrade()
    assign(class_.assignment, *SETS, "--force", "--language", "zh")
    assert class_.regrade() == before and before["a"]["essays.why"] == "3"
    assert "批改人的评语：</b>不错" in class_.feedback("a") and "你的题目" in class_.feedback("a")
    assert "更正" not in class_.feedback("a")
    assert not CHINESE.search(capsys.readouterr().out)


def test_a_notebook_that_chooses_a_language_is_marked_in_the_assignments(folders, tmp_path):
    class_ = Class(folders["en"], tmp_path)
    document = answered(class_.assignment, clip_rows=ANSWERS["wrong"]["clip_rows"])
    document["cells"].insert(1, cell(f"%env {locale.VARIABLE}=zh"))
    class_.hand_in("a", document)
    class_.grade()
    assert MISTAKE.explanation in class_.feedback("a") and not CHINESE.search(class_.feedback("a"))


@pytest.mark.slow
def test_force_keeps_the_language_whatever_the_variable_says(tmp_path, monkeypatch, capsys):
    def language(variable, *options):
        monkeypatch.setenv(locale.VARIABLE, variable)
        folder = assign(tmp_path / "hw1", ESSAYS, "--force", *options)
        return json.loads((folder / stored.RECORD).read_bytes()).get("language")

    assert [language("zh"), language("en")] == ["zh", "zh"]
    assert [language("zh", "--language", "en"), language("zh")] == [None, None]
    printed = capsys.readouterr().out
    assert re.findall("Kept +the language (.*)", printed) == ["zh", "en"] and not CHINESE.search(printed)


@pytest.mark.parametrize(
    "path", ["student/hw1.ipynb", "instructor/solution.ipynb", "instructor/nbgrader/hw1.ipynb"]
)
def test_the_notebooks_are_chinese(folders, path):
    _install, *shown = json.loads((folders["zh"] / path).read_bytes())["cells"]
    text = "\n".join("".join(each["source"]) for each in shown)
    ours = text.partition("## 4. ")[0]  # The private set follows.
    assert not ENGLISH_WORDS.findall(re.sub(r"(?m)^(from|import) .*", "", ours))
    assert "## 3. 小练习：广播" in text


def test_the_self_check_is_chinese_and_the_grader_knows_a_saved_pass(folders, monkeypatch):
    monkeypatch.setenv(locale.VARIABLE, "")
    monkeypatch.delenv(locale.VARIABLE)
    answers = ANSWERS["right"] | {"clip_rows": ANSWERS["wrong"]["clip_rows"]}
    namespace = {}
    for each in answered(folders["zh"], **answers)["cells"]:
        if each["cell_type"] == "code":
            source = "".join(each["source"])  # Another test may have imported the real TensorFlow.
            exec(source.replace('tflite_edu.as_tensorflow("2.21")', "tflite_edu"), namespace)
    right, wrong = (repr(eval(f'check("{name}")', namespace)) for name in ("relu6", "clip_rows"))
    assert CHINESE.search(said := ROWS.translated(MISTAKE.explanation)) and said in wrong
    saved = [cell("") | {"outputs": [{"data": {"text/plain": text}}]} for text in (right, wrong)]
    found = cells.read("a.ipynb", json.dumps({"cells": saved}).encode())
    assert [each.says_correct for each in found] == [True, False]


@pytest.mark.parametrize("words", [WORDS, ""])
@pytest.mark.parametrize(("handed_out", "graded"), [("zh", "zh"), ("zh", "en"), ("en", "zh")])
def test_words_are_found_in_a_notebook_that_has_lost_its_tags(folders, handed_out, graded, words):
    document = answered(folders[handed_out])
    for each in document["cells"]:
        each["metadata"] = {}
    document["cells"][-1]["source"] = "".join(document["cells"][-1]["source"]) + words
    code = SubmittedCode(
        cells.read("a.ipynb", json.dumps(document).encode()), stored.load(folders[graded]), {}
    )
    assert (code.written.texts, code.written.doubts) == ({"essays.why": words}, [])


def test_chinese_answers_are_similar_only_if_they_are_copied(folders):
    texts = [
        "广播时形状从最后一个轴开始对齐，3 和 2 不相等，也都不是 1，所以报错。把向量变成一列就可以了。",
        "因为广播时形状从最后一个轴开始对齐，而两个大小不一样，所以无法广播。可以先用 reshape 改成两行一列。",
        "两个张量的最后一个轴大小分别是 3 和 2，不相等，也都不是 1，不能广播。应该给第二个张量增加一个轴。",
        "形状从右往左对齐，最后一个轴的大小不一样，所以报错。给第二个张量增加一个轴就可以了。",
    ]
    assignment = stored.load(folders["zh"])
    grades = [
        Grade(Submission(str(number), ""), answers={"essays.why": text})
        for number, text in enumerate([*texts, "我认为" + texts[2].replace("，", ", ")])
    ]
    pairs, _ = similarity.pairs(assignment.only(assignment.written), grades)
    assert [pair.students for pair in pairs] == [("2", "4")]


def test_canvas_gets_chinese_feedback(tmp_path):
    class_ = Class(assign(tmp_path / "hw1", PRIVATE, "--language", "zh"), tmp_path)
    source = download(tmp_path / "all.zip", {"doejane_11_501_hw1.py": RIGHT["double"]})
    class_.grade(source=source)
    with zipfile.ZipFile(class_.out / "feedback.zip") as archive:
        text = archive.read(archive.namelist()[0]).decode()
    assert "1. Twice as much（1 / 1 分）" in text and "你的答案：" in text and "没有名为 `guess`" in text


def test_gradescope_shows_the_student_chinese(folders, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(autograder, "_confinement", lambda private: autograder.Confinement())
    with zipfile.ZipFile(folders["zh"] / "instructor" / "gradescope.zip") as archive:
        names = archive.namelist()
        archive.extractall(tmp_path / "source", [name for name in names if name.startswith("assignment/")])
    assert "tflite_edu/locale/zh/exercises/clipping.po" in names
    (handed_in := tmp_path / "submission" / "hw1.ipynb").parent.mkdir()
    handed_in.write_text(json.dumps(answered(folders["zh"], **ANSWERS["erroring"])))
    results = autograder.results(tmp_path)
    assert results["output"] == "已为 hw1.ipynb 评分。"
    assert all(
        CHINESE.search(each["name"]) and CHINESE.search(each["output"]) for each in results["tests"][:3]
    )
    assert "input()" in (for_staff := capsys.readouterr().out) and not CHINESE.search(for_staff)
    handed_in.write_text("")
    assert autograder.results(tmp_path)["output"] == "未能评分：文件是空的。"


def test_every_reason_is_found_again_from_its_english():
    for reason in reasons.Reason:
        values = [f"({number})" for number in range(reason.count("{}"))]
        english = reason.format(*values)
        assert reasons.translated(english) == english
        with locale.using("zh"):
            assert reasons.translated(english) == locale.tr(reason.value, *values) != english
