"""The playground finds the same in Chinese, and says it in Chinese."""

import html
import json
import re

import pytest

from tests.playground.reading import lines, run, shown, words
from tflite_edu import locale
from tflite_edu.playground import frame
from tflite_edu.playground.comparing import differing_lines
from tflite_edu.playground.examples import EXAMPLES
from tflite_edu.playground.notebook import PlaygroundWidget
from tflite_edu.playground.settings import PlaygroundSettings


@pytest.fixture(autouse=True)
def in_chinese():
    with locale.using("zh"):
        yield


def attributes(name, markup):
    return [json.loads(html.unescape(text)) for text in re.findall(f'{name}="([^"]*)"', markup)]


def test_a_failed_op_is_traced_to_its_line():
    text = shown(EXAMPLES["1.7 and 1.8"].code, "1.7", "1.8")
    assert "代码在第 8 行因 InvalidArgumentError 而中止，出错的算子是第 5 行创建的。" in text
    assert "你的代码" in text and "your code" not in text


def test_a_traced_function_is_followed():
    code = "@tf.function(input_signature=[tf.TensorSpec(None)])\ndef f(x):\n    return x + 1\nf(tf.ones(2))"
    found = lines(code)
    assert found[3] == ["返回值 float32 静态 阶未知 动态 [2]"]
    assert found[4] == ["f(tf.ones(2)) float32 [2]"]


def test_an_unknown_rank_is_no_difference_between_releases():
    code = """\
x = tf.ones(2) if tf.executing_eagerly() else tf.placeholder(tf.float32)
same = tf.cast(tf.ones(2) == 1, tf.int32)
"""
    assert differing_lines(*run(code, "1.15", "2.21").runs) == [2]


def test_the_controls_send_what_they_send_in_english():
    chinese = frame.live()
    with locale.using("en"):
        english = frame.live()
    assert attributes("data-changes", chinese) == attributes("data-changes", english)
    assert re.search('value="automatic"[^>]*>自动<', chinese)
    assert re.search('value="nothing"[^>]*>无<', chinese)


def test_the_script_is_given_all_its_words():
    (given,) = attributes("data-words", frame.live())
    assert set(re.findall(r"#words\.(\w+)", frame.SCRIPT.read_text("utf-8"))) <= set(given)
    assert all(re.search("[一-鿿]", text) for text in given.values())


def test_the_widget_and_its_process_speak_the_language_of_the_moment():
    widget = PlaygroundWidget(PlaygroundSettings("张量 = tf.ones(3)\nprint('你好')"))
    widget._thread.join()
    widget.close()
    assert "对比版本" in widget.controls
    text = words(widget.result["html"])
    assert "顺利运行到最后" in text and "张量 float32 [3]" in text and "打印的内容 你好" in text
