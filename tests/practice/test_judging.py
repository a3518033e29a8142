"""Typed answers are read generously and judged strictly."""

import pytest

from tflite_edu.practice.judging import Ask
from tflite_edu.practice.reading import UnreadableAnswer

# A kind and a truth, then answers that are right, wrong, and unreadable.
TABLE = [
    (
        "shape",
        "(2, 3)",
        [
            "(2,3)",
            "[2, 3]",
            "2x3",
            "2 X 3",
            "2×3",
            "2 by 3",
            "（２，３）",
            "【2、3】",
            "shape=(2, 3)",
            "TensorShape([2, 3])",
        ],
        ["(3, 2)", "23", "(2, 3, 1)", "()", "error", "(None, 3)", "unknown"],
        ["", " ", "two", "2.3", "(-1, 3)", "((2), 3)", "x", ",", "no error", "2²", "9" * 500],
    ),
    ("shape", "()", ["()", "[ ]", "scalar"], ["0", "1", "(1,)"], ["(", "-"]),
    ("shape", "(None,)", ["[None]", "(?,)", "none"], ["()", "unknown"], ["n"]),
    (
        "dtype",
        "float64",
        ["float64", "tf.float64", "Float 64", "'float64'", "<dtype: 'float64'>", "double", "ｆｌｏａｔ６４"],
        ["float32", "int64", "TypeError"],
        ["float", "float46", "64", "real"],
    ),
    (
        "value",
        "[3.5, -3.5]",
        [
            "[3.5,-3.5]",
            "3.5 −3.5",
            "(3.50, -7/2)",
            "【3.5，-3.5】",
            "tf.Tensor([ 3.5 -3.5], shape=(2,), dtype=float64)",
        ],
        ["[3, -3]", "[[3.5, -3.5]]", "3.5", "[3.5, -3.5, 0]", "[3.51, -3.5]", "None", "[]"],
        [
            "[3.5, -3.5",
            "3.5]",
            "3.5-3.5",
            "3+0.5, -3.5",
            "1/0",
            "banana",
            "[" * 300,
            "__import__('os').getcwd()",
        ],
    ),
    (
        "value",
        "[[1, 2], [3, 4]]",
        ["[[1 2] [3 4]]", "1 2; 3 4", "[1,2],[3,4]", "[[1.,2.],[3.,4.]]"],
        ["1 2 3 4"],
        [";"],
    ),
    ("value", "2.3333333", ["2.33", "2.333", "7/3"], ["2", "2.3", "2.34", "[2.33]"], ["2,33"]),
    ("value", "1001", ["1001", "1001.0"], ["1000", "1.0e3", "1001.01", "1e999"], ["1,001"]),
    ("value", "1.6777216e+07", ["16777216", "1.68e7"], ["16777217"], []),
    ("value", "0.001", ["1e-3", ".001"], ["0", "0.00"], []),
    ("value", "[nan, inf]", ["NaN inf"], ["inf nan", "nan -inf", "0 inf"], []),
    ("value", "[True, False]", ["true, FALSE"], ["1 0"], ["t f"]),
    ("value", "None", ["None", "none"], ["0", "[]", "False", "error"], ["nothing"]),
    ("value", "['Oslo', 'a:0']", ["Oslo, a:0", "[b'Oslo' b'a:0']"], ["oslo a:0"], []),
    ("value", "(1-2j)", ["1-2j", "(1 - 2j)"], ["1+2j", "1"], []),
    (
        "value",
        "an error",
        ["error", "An error.", "it fails", "tf.errors.InvalidArgumentError", "报错"],
        ["3"],
        ["banana"],
    ),
]


@pytest.mark.parametrize(
    ("kind", "truth", "right", "wrong", "unreadable"), TABLE, ids=lambda each: str(each)[:12]
)
def test_answers(kind, truth, right, wrong, unreadable):
    ask = Ask(kind, "", truth)
    assert [typed for typed in [truth, *right, *wrong] if ask.judge(typed).right] == [truth, *right]
    for typed in unreadable:
        with pytest.raises(UnreadableAnswer):
            ask.judge(typed)


@pytest.mark.parametrize(
    ("kind", "truth", "typed", "remark"),
    [
        ("shape", "(2, 3)", "3x2", "another order"),
        ("shape", "(2, 1)", "2", "axes of size 1"),
        ("shape", "(2, 3)", "2 3 4", "has rank 2"),
        ("shape", "(2, 3)", "2 4", "Only axis 1"),
        ("shape", "(2, 3)", "error", "raises no error"),
        ("value", "[[1], [2]]", "1 2", "not the right shape"),
        ("value", "[1, 2]", "1 2 3", "you gave 3"),
    ],
)
def test_a_miss_is_told_how_it_differs(kind, truth, typed, remark):
    assert remark in Ask(kind, "", truth).judge(typed).remark
