"""The words change with the language. Questions, verdicts and saved answers do not."""

import dataclasses
import re

import pytest
from bs4 import BeautifulSoup

from tests.practice.learner import asked
from tflite_edu import locale, practice
from tflite_edu.practice import questions, saving
from tflite_edu.practice.judging import Ask

pytestmark = pytest.mark.usefixtures("workspace")
CHINESE = re.compile("[一-鿿]")
CASES = [
    {"works": "x * 2.5"},
    {"choice": "x[0] > 0"},
    {"choice": "'lower'", "options": ["lower", "higher"]},
    {"shape": "x[5]"},
]


@pytest.mark.parametrize("skill", practice.SKILLS)
def test_a_seed_gives_the_same_question_with_its_working_in_chinese(skill):
    for seed in range(9):
        english = practice.question(skill, seed)
        with locale.using("zh"):
            chinese = practice.question(skill, seed)
            working = BeautifulSoup(questions.worked_picture(chinese), "html.parser")
        assert dataclasses.replace(chinese, error=english.error) == english
        for code in working.select(".tfx-code"):
            code.decompose()
        assert CHINESE.search(working.text) and not re.search("[a-z]+ [a-z]+ [a-z]+", working.text)


def test_an_error_is_explained_in_the_current_language():
    assert not CHINESE.search(practice.question("dtypes", 3).error)
    with locale.using("zh"):
        assert CHINESE.search(practice.question("dtypes", 3).error)


def test_options_are_shown_in_chinese_and_stored_in_english():
    with locale.using("zh"):
        box = asked(CASES)
        form = BeautifulSoup(box.html, "html.parser")
        values = {each.text: each.input["value"] for each in form.select("label")}
        error = form.select_one("[data-fills]")["data-fills"]
        assert "4 题全部答对" in box.check(values["报错"], values["是"], values["更低"], error).text
    card = saving.log().cards["page#cell"]
    assert card["typed"] == ["an error", "yes", "lower", "报错"]
    assert [ask["truth"] for ask in card["asks"]] == ["an error", "yes", "lower", "an error"]


@pytest.mark.parametrize(
    ("first", "second", "verdict"), [("en", "zh", "答对了 3 题"), ("zh", "en", "3 of 4")]
)
def test_a_prediction_stays_answered_in_the_other_language(first, second, verdict):
    def cases(language):
        return [case | {"why": language} for case in CASES]

    with locale.using(first):
        asked(cases(first)).check("an error", "no", "lower", "错误")
    with locale.using(second):
        assert verdict in asked(cases(second)).text


@pytest.mark.parametrize("language", locale.LANGUAGES)
@pytest.mark.parametrize(
    ("kind", "truth", "right", "unreadable"),
    [
        (
            "shape",
            "(2, None)",
            ["（２，？）", "【2、None】", "2乘none"],
            ["二", "（2，未知）", "（2，？）。"],
        ),
        ("shape", "()", ["（）", "【\u3000】", "标量"], ["没有"]),
        ("dtype", "int32", ["ｔｆ。ｉｎｔ３２", "“int32”"], ["整数"]),
        ("value", "[[-1.5, 2]]", ["【【－１。５，２】】", "〔〔−1．5、2〕〕"], ["【【——1.5，2】】"]),
        ("value", "-1200", ["－１２００", "-1200。"], ["负1200", "－1，200", "-1,200"]),
        ("value", "an error", ["报错", "错误。", "会报错", "出错了！", "抛出异常"], ["不报错", "不知道"]),
    ],
)
def test_what_a_chinese_keyboard_types_is_read_or_refused(language, kind, truth, right, unreadable):
    ask = Ask(kind, "", truth)
    with locale.using(language):
        assert all(ask.judge(typed).right for typed in right)
        for typed in unreadable:
            with pytest.raises(practice.UnreadableAnswer) as refusal:
                ask.judge(typed)
            assert bool(CHINESE.search(str(refusal.value))) == (language == "zh")
