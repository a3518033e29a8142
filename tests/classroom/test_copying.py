import json
import re

import pytest

from tests.classroom.conftest import ESSAYS, Class
from tests.needs import sampled
from tflite_edu import practice
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.assigning import drills
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.reports import similarity
from tflite_edu.cli.main import main
from tflite_edu.grading import catalog, selfcheck, source
from tflite_edu.grading.judge import Judge

OWN_WAY = """def total(x):
    parts = tf.unstack(x, axis=-1)
    result = tf.zeros_like(parts[0])
    for part in parts[::-1]:
        result = tf.add(result, part)
    return result"""
RENAMED = re.sub(r"\bresult\b", "acc", OWN_WAY).replace("parts", "ps").replace("axis=-1)", "axis=-1)  # mine")
COMMON = "def total(x):\n    last = len(x.shape) - 1\n    return tf.math.reduce_sum(x, axis=last)"
ESSAY = "形状从最后一个轴开始对齐，而三和二既不相等，也都不是一，所以不能广播。"


def pairs(essays, answers, groups=()):
    grades = [
        Grade(
            Submission(name, name, group="team" if name in groups else ""),
            answers={"essays.total": code, "essays.why": words},
        )
        for name, (code, words) in answers.items()
    ]
    return [pair.students for pair in similarity.pairs(stored.load(essays.assignment), grades)[0]]


def test_only_what_few_share_is_listed(essays):
    prompt = catalog.load_set(ESSAYS).exercises[1].prompt
    answers = {f"s{number}": (COMMON, "The shapes do not match, " * 5) for number in range(20)}
    answers |= {"a": (OWN_WAY, "x"), "b": (RENAMED, "y"), "c": (COMMON, ESSAY), "d": ("", f"因为{ESSAY}")}
    answers |= {"e": ("", prompt), "f": ("", prompt)}
    assert sorted(pairs(essays, answers)) == [("a", "b"), ("c", "d")]
    assert pairs(essays, answers, groups="ab") == [("c", "d")]


def test_copies_are_shown_side_by_side_and_lose_nothing(essays):
    for name, code in {"a": OWN_WAY, "b": RENAMED + "  # </pre><img src=x>", "c": COMMON}.items():
        essays.hand_in(name, total=code)
    assert [(row["essays.total"], row["flags"]) for row in essays.grade().values()] == [("4", "")] * 3
    page = (essays.out / "similar.html").read_text("utf-8")
    assert "<h2>a and b</h2>" in page and "<mark>" in page and "<img" not in page


def test_each_student_has_their_own_drill(tmp_path):
    assert main(["assign", "drill:matmul-shapes", "--out", str(tmp_path / "hw1")]) == 0
    class_ = Class(tmp_path / "hw1", tmp_path)
    document = json.loads((class_.assignment / "student/hw1.ipynb").read_bytes())
    check = selfcheck.self_checks("".join(document["cells"][3]["source"]).split('"""')[1])

    def shown(student_id):
        return eval("check.questions('matmul_shapes_drill')", {"check": check, "student_id": student_id})

    def solved(student_id):
        """By running the code that the student sees."""
        answers = {}
        for label, block in zip(["q1", "q2", "q3"], shown(student_id).blocks[1::2]):
            try:
                answers[label] = source.run_cell(block.text)["result"].shape.as_list()
            except Exception:
                answers[label] = "error"
        return answers

    def hand_in(name, student_id, answers):
        document["cells"][4]["source"] = f"student_id = {student_id!r}"
        document["cells"][-2]["source"] = f"matmul_shapes_drill = {{'student': student_id}} | {answers}"
        class_.hand_in(name, document)

    assert "First set `student_id`" in repr(shown(""))
    assert shown("S-1001").blocks == shown("s1001").blocks != shown("s1002").blocks
    hand_in("a", "S-1001", solved("s1001"))
    hand_in("b", "s1002", solved("s1001"))
    hand_in("c", "s1001", solved("s1001"))
    hand_in("d", "s1040", solved("s1040"))
    hand_in("e", "", solved("s1001"))
    rows = class_.grade("--roster", class_.sheet("name,id\na,s1001\nb,s1002\nc,s1003\nd,s1004\ne,s1005"))
    copied = sum(solved("s1001")[key] == solved("s1002")[key] for key in ("q1", "q2", "q3"))
    assert copied < 3 and [row["score"] for row in rows.values()] == ["3", str(copied), "3", "3", "0"]
    assert "as are those of a" in rows["c"]["flags"] and "does not give them" in rows["d"]["flags"]
    assert not rows["b"]["flags"] and "Your questions" in class_.feedback("b")


@pytest.mark.parametrize("skill", sampled(practice.SKILLS, "slicing", "gradients"))
def test_an_assigned_drill_has_the_answers_of_the_practised_one(skill, tmp_path, monkeypatch):
    drawn, question = {}, practice.question
    monkeypatch.setattr(practice, "question", lambda *args: drawn.setdefault(args, question(*args)))
    (exercise,) = catalog.select(drills.as_files([f"drill:{skill}"], tmp_path / "hw", tmp_path))
    by_code = {f"{asked.code.strip()}\nresult": asked for asked in drawn.values()}
    exercise.pick = None
    truths = source.run_cell(Judge(exercise).solution_text)[exercise.name]
    assert len(truths) == 60
    for name, truth in truths.items():
        assert by_code[source.body(exercise.questions[name].function)].is_right(str(truth))
