"""Drilling, mastery and review."""

import json

import pytest

from tests.practice.learner import Box, asked
from tflite_edu import practice
from tflite_edu.cli.main import main
from tflite_edu.course import mastery
from tflite_edu.practice import boxes, saving, sittings

pytestmark = pytest.mark.usefixtures("workspace", "clock")


def drill(skill="matmul-shapes"):
    return Box("drills", sittings.begin("drill", [skill]))


def review():
    return Box("drills", sittings.begin("review"))


def answer_rightly(box):
    return box.check(*(ask.truth for ask in sittings.asks(box.state)))


def test_questions_get_harder_with_mastery_and_easier_after_misses(capsys):
    box, levels = drill(), []
    for right in [True] * 9 + [False] * 3:
        levels.append(practice.question("matmul-shapes", box.state["seed"]).level)
        (answer_rightly(box) if right else box.check("99x99")).press("next")
        assert ("mastered" in box.text) == (len(levels) == 9)
    assert levels == [1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 2]
    assert main(["progress"]) == 0
    assert "Matmul shapes: level 2 of 3, 3 of 9 points, due" in capsys.readouterr().out


def test_only_a_readable_first_answer_counts():
    box = drill().check("<b>what</b>")
    assert "Write a shape" in box.text and "<b>what" not in box.html and "tfx-worked" not in box.html
    seed = box.state["seed"]
    assert box.press("next").state["seed"] == seed and saving.log().count() == 0
    assert "You said 99x99" in box.check("99x99").text and "tfx-worked" in box.html
    answer_rightly(box)
    assert list(saving.log().answers["matmul-shapes"].values()) == [False]


def test_a_skill_waits_longer_after_each_review_and_a_miss_makes_it_due(clock):
    answer_rightly(drill())
    for days in (1, 3, 7, 21, 60, 60):
        clock.wait(days - 0.5)
        answer_rightly(drill())  # Early, so it moves nothing.
        assert mastery.due(saving.log()) == []
        clock.wait(0.5)
        assert mastery.due(saving.log()) == ["matmul-shapes"]
        answer_rightly(review())
    drill().press("give up")
    assert mastery.due(saving.log()) == ["matmul-shapes"]


def test_a_review_mixes_skills_with_missed_predictions(clock):
    asked([{"value": "x // 2"}]).check("3 -3")
    drill("gather").press("give up")
    box, seen = review(), []
    while name := sittings.item(box.state):
        seen.append(name)
        if name == "page#cell":
            assert "What now?" in box.text and "x = tf.constant" in box.text and "Because" not in box.text
            assert "Because" in answer_rightly(box).text
        answer_rightly(box).press("next")
    assert seen == ["gather", "page#cell", "gather"]
    assert "3 of 3 right. Nothing is due for review. The next review is in 20 hours." in box.text
    clock.wait(1)
    box = review()
    while sittings.item(box.state):
        answer_rightly(box).press("next")
    clock.wait(100)
    assert mastery.due(saving.log()) == ["gather"]


def test_a_review_is_short_and_there_is_a_mix_when_nothing_is_due():
    assert len(set(review().press("mix").state["items"])) == sittings.REVIEW_LENGTH
    for skill in practice.SKILLS:
        saving.record(lambda log, skill=skill: log.add(skill, False))
    assert len(review().state["items"]) == sittings.REVIEW_LENGTH


def test_what_cannot_be_asked_is_kept_but_left_out_of_a_review(workspace):
    log = {
        "version": 1,
        "answers": {"later": {"1": False}, "a#b": {"1": False}},
        "cards": {"a#b": {"time": 1}},
    }
    (workspace / "progress.json").write_text(json.dumps({"version": 1, "exercises": {}, "practice": log}))
    assert "Nothing is due" in review().text
    answer_rightly(drill())
    assert set(saving.log().answers) == {"later", "a#b", "matmul-shapes"}


def test_a_file_from_a_newer_release_is_left_alone(workspace):
    newer = json.dumps({"version": 1, "exercises": {}, "practice": {"version": 2}})
    (workspace / "progress.json").write_text(newer)
    box = answer_rightly(drill())
    assert "Right." in box.text and "not saved" in box.text
    assert (workspace / "progress.json").read_text() == newer


def test_a_still_has_sample_questions_with_folded_answers(monkeypatch):
    monkeypatch.setenv("TFLITE_EDU_STILL", "1")
    still = practice.drill("slicing")
    html = still._repr_html_()
    assert isinstance(still, boxes.StillBox) and html == practice.drill("slicing")._repr_html_()
    assert html.count("<summary>Show the answer") == 3 and "<input" not in html and "<button" not in html


def test_the_widget_asks_the_seeds_question_and_replies():
    widget = practice.drill("dtypes", seed=5)
    assert "Question 5" in widget.answer["html"]
    widget.request = {"id": "a", "changes": {"do": "check", "typed": [practice.question("dtypes", 5).answer]}}
    assert widget.answer["id"] == "a" and "Right." in widget.answer["html"]
