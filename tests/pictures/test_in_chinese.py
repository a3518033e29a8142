"""Pictures translate their own words and the book's labels, and leave data and code alone."""

import numpy as np
import pytest

import tflite_edu.pictures as pic
from tflite_edu import locale


@pytest.fixture(autouse=True)
def chinese():
    with locale.using("zh"):
        yield


def test_the_books_labels_are_translated_and_other_words_are_kept(screen):
    pic.plot(pic.line([1, np.nan], label="loss"), title="My own title", x_label="epoch")
    assert screen.texts(".title, .x-label, .legend") == ["My own title", "轮次 →", "损失"]
    assert screen.words.startswith("图表：My own title。横轴：轮次。") and "未画出" in screen.words


def test_a_curves_default_label_is_translated(screen):
    with pic.curve() as losses:
        losses.add(loss=1)
    assert screen.texts(".x-label, .legend") == ["步数 →", "loss: 1"]


def test_code_and_data_are_not_translated(screen):
    pic.show({"result": pic.view(["day"], axes="day")}, result=1)
    assert screen.texts(".title, .across") == ["结果", "轴 0（天） →", "result"]
    assert screen.texts(".cell")[0] == "'day'"
    pic.plot(pic.bars(["day", "time"], [1, 2]))
    assert screen.texts(".x") == ["day", "time"]
    pic.plot({"loss": [1], "val_loss": [2]})
    assert screen.texts(".legend > span") == ["loss", "val_loss"]


def test_two_keys_with_one_translation_are_both_drawn(screen):
    pic.plot(pic.bars({"item": 1, "product": 2}))
    assert screen.texts(".x") == ["商品", "商品"]
    pic.plot({"item": [1, 2], "product": [2, 1]})
    assert len(screen.select(".marks .line")) == 2


def test_a_chinese_character_takes_the_room_of_two_letters(screen):
    def frame(name):
        pic.plot(pic.bars([f"{name}{number}" for number in range(5)], range(5)))
        return screen.select(".frame")[0]["style"]

    assert frame("字" * 4) == frame("x" * 8) != frame("x" * 4)
    frame("字" * 12)
    assert screen.texts(".x")[0] == "字" * 7 + "…"


def test_a_ragged_list_is_still_recognised_and_an_error_is_in_chinese(screen):
    pic.show([[1], [2, 3]])
    assert "视为不规则张量" in screen.words
    with pytest.raises(ValueError, match="x 有 1 个值，y 却有 2 个"):
        pic.plot([1], [1, 2])
