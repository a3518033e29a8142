import json
import re

import pytest
from bs4 import BeautifulSoup

import tflite_edu
from tests.widgets.reading import draw, opened, text
from tflite_edu import locale, widgets
from tflite_edu.widgets.controls import Menu
from tflite_edu.widgets.explorers import EXPLORERS, respond
from tflite_edu.widgets.markup import filled, tag

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(autouse=True)
def chinese():
    with locale.using("zh"):
        yield


def what_it_sends(picture):
    return (
        [json.loads(each["data-changes"]) for each in picture.select("[data-changes]")],
        [(each["name"], each.get("value")) for each in picture.select("input")],
        [each.get("value", each.get_text()) for each in picture.select("option")],
        [each["type"] for each in picture.select("button")],
    )


@pytest.mark.parametrize("name", EXPLORERS)
def test_the_words_change_and_what_the_page_sends_does_not(name):
    picture = draw(name)
    with locale.using("en"):
        english = draw(name)
    assert all(CHINESE.search(text(picture, part)) for part in ("title", "verdict"))
    assert all(CHINESE.search(each["aria-label"]) for each in picture.select("[role=list]"))
    assert picture.div["lang"] == "zh" and CHINESE.search(picture.select_one(".tfx-title")["data-waiting"])
    assert what_it_sends(picture) == what_it_sends(english)
    assert not CHINESE.search(str(english))  # Nothing was kept from the other language.


def test_a_choice_is_shown_in_chinese_and_kept_in_english():
    widget = opened("clipping", bounds="row")
    still = BeautifulSoup(widget._repr_mimebundle_()[0]["text/html"], "html.parser")
    assert widget.state["bounds"] == "row" and "边界 行" in text(still, "settings")
    with pytest.raises(ValueError, match="请从 'scalar'、'row'"):
        widgets.clipping(bounds="行")
    assert '<option value="row" selected="">行</option>' in Menu("bounds", "Bounds", ["row"]).draw("row")


@pytest.mark.parametrize(
    "name, labels",
    [
        ("gradient_tape", {"使用两次", "广播", "开头", "下一步"}),
        ("function_tracing", {"副作用", "print", "if", "默认", "显示 AutoGraph 的代码", "添加"}),
        ("matmul", {"点积", "迹"}),
        ("clipping", {"标量", "列", "整个矩阵"}),
    ],
)
def test_short_labels_keep_their_sense_and_match_the_chapters(name, labels):
    """All areas share one catalogue, so another area's "trace" would take the place of this one."""
    assert labels <= {each.get_text() for each in draw(name).select("button, label")}


def test_a_refused_change_is_explained():
    _, html = respond("broadcasting", {"a": [2], "b": [2]}, {"a": [-1]})
    problem = text(BeautifulSoup(html, "html.parser"), "problem")
    assert problem == "a 的形状：不能取 [-1]。大小不能小于 0。图保持不变。"


def test_the_reason_for_a_new_trace_does_not_depend_on_english_words():
    first, second = tflite_edu.Variable(1.0), tflite_edu.Variable(2.0)
    add = tflite_edu.function(lambda x, y: x + y)
    picture = draw("function_tracing", add, [(first, first), (first, second)])
    assert "同一个变量传入了两次" in text(picture, "why")


def test_the_tape_lists_the_same_tensors():
    def stacked(x):
        return tflite_edu.TensorArray(tflite_edu.float32, 1).write(0, x).stack()

    def rows():
        run = widgets.gradient_tape(stacked, tflite_edu.Variable(1.0)).state["run"]
        return [(row["name"], row["made"], row["inputs"]) for row in run["rows"]]

    in_chinese = rows()
    with locale.using("en"):
        assert rows() == in_chinese


def test_a_filled_sentence_may_be_reordered_and_its_text_stays_text():
    html = filled("**{1}** < {0}", tag("i", 1), "**<img>** {}")
    assert html == "<b>**&lt;img&gt;** {}</b> &lt; <i>1</i>"
