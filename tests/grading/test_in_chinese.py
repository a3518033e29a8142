"""Feedback is in the learner's language, and the verdict is the same in each."""

import re
from pathlib import Path

import polib
import pytest

from tests.needs import sampled
from tflite_edu import locale
from tflite_edu.grading import (
    catalog,
    chapters,
    check,
    feedback,
    functions,
    hint,
    outcome_cache,
    panel,
    progress,
    repairing,
    runner,
    selfcheck,
    show_solution,
    source,
)
from tflite_edu.grading.format import FunctionExercise, Predict
from tflite_edu.grading.judge import Judge

SLIPS = {each.name: each for each in catalog.select([str(Path(__file__).with_name("slips.py"))])}
CHINESE = re.compile("[一-鿿]")


@pytest.fixture
def chinese():
    with locale.using("zh"):
        yield


def english_in(shown):
    """Runs of three words, other than in code, in values and in errors quoted as they were raised."""
    html = re.sub(
        r'<(style|code)>.*?</\1>|<div class="tfe-pre">.*?</div>', "|", shown._repr_html_(), flags=re.S
    )
    html = re.sub(r'<div class="tfe-grid".*?</div>', "|", html)
    text = re.sub(r'<[^>]*?(?:(?:aria-label|title)="([^"]*)"[^>]*)?>', r"|\1|", html)
    return re.findall(r"\b[A-Za-z]+(?:,? [a-z]+\b){2,}", text)


def wrong_answers(exercise):
    yield exercise.starter_text
    if isinstance(exercise, FunctionExercise):
        yield from (exercise.text_of(known.function) for known in exercise.mistakes.values())
    else:
        for name, asked in exercise.questions.items():
            yield from (f"{exercise.name} = {{{name!r}: {wrong!r}}}" for wrong in asked.mistakes)


def judged(judge, text, *, repair=False):
    namespace = source.run_cell("from math import inf, nan\n" + text)
    verdict = judge.verdict(runner.run(judge.task, namespace))
    return repairing.with_repair(judge, verdict, namespace[judge.task["name"]]) if repair else verdict


def gist(verdict):
    reason = verdict.misconception
    return (
        verdict.status,
        reason and (reason.name, reason.is_a_guess),
        [mark.status for mark in verdict.marks],
    )


def in_both(judge, text, *, repair=False):
    """The Chinese verdict, once it has been held against the English one."""
    english = judged(judge, text, repair=repair)
    with locale.using("zh"):
        verdict = judged(judge, text, repair=repair)
        assert gist(verdict) == gist(english), text
        assert CHINESE.search(verdict.summary)
        assert english_in(feedback.verdict_panel(verdict)) == [], text
    return verdict


@pytest.mark.parametrize("name", sampled(catalog.set_names(), "clipping", "creation", "sessions"))
def test_starters_and_known_mistakes_get_the_same_verdict_in_chinese(name):
    for exercise in catalog.load_set(name).exercises:
        judge = Judge(exercise)
        for text in wrong_answers(exercise):
            in_both(judge, text)


@pytest.mark.parametrize(
    ("result", "repair", "words"),
    [
        ("tf.reduce_sum(a - b, 1) - 1", False, "每个值都小了 1，"),
        ("tf.reduce_mean(a - b, 1)", False, "除以 `a` 的轴 1 的大小。"),
        ("tf.reduce_sum(a - b, 1)[1:]", False, "轴 0 上缺了开头的值"),
        ("tf.cast(tf.reduce_sum(a - b, 1), tf.float64)", False, "不对。第一个 float64 张量来自"),
        ("a - tf.ones([50])", False, "是 1。问题出在轴 -1：3 和 50 不匹配。"),
        ("tf.reduce_sum(b - a, 1)", True, "`b - a` 的左右两边写反了。除此之外"),
    ],
)
def test_a_general_reason_is_whole_sentences(result, repair, words):
    verdict = in_both(Judge(SLIPS["gaps"]), f"def gaps(a, b):\n    return {result}", repair=repair)
    assert words in verdict.misconception.text


def test_an_explanation_that_says_nothing_is_no_reason():
    assert in_both(Judge(SLIPS["gaps"]), "def gaps(a, b):\n    return tf.qqq(a, b)").misconception is None


def test_what_accept_says_has_a_reason_in_both_languages_or_in_neither():
    for entry in polib.pofile(str(locale.FOLDER / "zh/messages/exercises.po")):
        english, chinese = (
            functions.first_sentence_and_rest(text)[1] for text in (entry.msgid, entry.msgstr)
        )
        assert bool(english) == bool(chinese) or entry.msgid.startswith("{} The"), entry.msgid


def test_prompts_are_translated_and_their_cells_are_not():
    def cells(text):
        return re.findall(r"```\{code-cell\}.*?\n```", text, re.S)

    english = chapters.expand("<!-- exercises: clipping -->")
    with locale.using("zh"):
        text = chapters.expand("<!-- exercises: clipping -->")
    assert cells(text) == cells(english) != []
    assert all(CHINESE.search(line) for line in text.split("\n") if line.startswith(("## ", "*")))
    assert re.search(r"^\*编写函数 · 简单 · 1 分 · ", text, re.M)


def test_hints_solutions_and_progress_are_in_chinese(chinese):
    prediction = next(each for each in catalog.select(["clipping"]) if isinstance(each, Predict))
    check("clipping.relu6", lambda x: x)
    for shown in [hint("clipping.relu6"), show_solution("clipping.relu6"), progress()]:
        assert english_in(shown) == []
    assert "尝试了 1 次，1 条提示，看过参考答案" in repr(progress())
    assert len(CHINESE.findall(repr(show_solution(prediction.id)))) > 50


def test_a_handout_keeps_the_words_that_it_was_made_with():
    exercise = catalog.find("clipping.relu6")
    with locale.using("zh"):
        entry = selfcheck.unpack(selfcheck.record([exercise], [0]))["exercises"]["relu6"]
    assert entry["mistakes"].keys() == exercise.mistakes.keys()
    assert all(map(CHINESE.search, entry["mistakes"].values()))


def test_outcomes_that_are_kept_in_files_are_kept_for_each_language(tmp_path, monkeypatch):
    def outcomes():
        return outcome_cache.cached("task", lambda _: [locale.language()])("text")

    monkeypatch.setattr(outcome_cache, "_folder", tmp_path)
    assert outcomes() == ["en"]
    with locale.using("zh"):
        assert outcomes() == ["zh"]


def test_columns_line_up_under_wide_characters():
    blocks = [panel.preformatted("预期结果\n1 2"), panel.preformatted("x\ny")]
    assert panel.side_by_side(blocks).text == "预期结果    x\n1 2         y"
