import ast
import inspect

import pytest

from tests.conformance.replay import OTHER_ERROR_CLASS, agrees, load, names, replay, suits_this_processor

CASES = [case for name in names() for case in load(name) if suits_this_processor(case)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_engine_does_what_tensorflow_did(case):
    got = replay(case)
    listed = "\nIts entry in OTHER_ERROR_CLASS is out of date." if case["id"] in OTHER_ERROR_CLASS else ""
    assert agrees(case, got), f"{case['code']}\nTensorFlow: {case['expect']}\nengine: {got}{listed}"


def test_each_case_listed_with_another_class_exists_and_was_recorded_with_another():
    recorded = {case["id"]: case["expect"]["error"] for case in CASES if "error" in case["expect"]}
    assert [key for key, error in OTHER_ERROR_CLASS.items() if recorded.get(key, error) == error] == []


def test_a_listed_case_fails_once_the_engine_raises_tensorflows_class(monkeypatch):
    case = {"id": "listed", "expect": {"error": "ValueError", "stage": "build"}}
    monkeypatch.setitem(OTHER_ERROR_CLASS, "listed", "TypeError")
    assert agrees(case, {"error": ["TypeError"], "stage": "build"})
    assert not agrees(case, {"error": ["ValueError"], "stage": "build"})


@pytest.mark.parametrize(
    "code",
    [
        "result = tf.constant([1.0, 2.5])",
        "result = tf.constant([1.0, 2.0], tf.float64)",
        "result = tf.constant([[1.0, 2.0]])",
        "result = tf.constant([1.0, 2.0]) + tf.constant(1)",
    ],
)
def test_the_replay_notices_a_wrong_value_dtype_shape_or_refusal(code):
    case = {"release": "2.21", "expect": {"value": {"dtype": "float32", "shape": [2], "values": [1.0, 2.0]}}}
    assert agrees(case, replay({**case, "code": "result = tf.constant([1.0, 2.0])"}))
    assert not agrees(case, replay({**case, "code": code}))


@pytest.mark.parametrize(
    "code",
    [
        "result = tf.constant(1)",
        "raise TypeError",
        "raise UnicodeError",  # A subclass of ValueError.
        "x = tf.placeholder(tf.int32); result = tf.reshape(x, [2]); feed = {x: [1, 2, 3]}",
        "x = tf.placeholder(tf.int32, [2]); result = x + 1; feed = {x: [1, 2, 3]}",  # ValueError, but later.
    ],
)
def test_the_replay_notices_a_missing_error_or_a_wrong_class_or_stage(code):
    case = {"release": "1.15", "expect": {"error": "ValueError", "stage": "build"}}
    assert agrees(case, replay({**case, "code": "result = tf.reshape([1, 2, 3], [2])"}))
    assert not agrees(case, replay({**case, "code": code}))


def test_the_replay_has_no_syntax_that_python_3_6_lacks():
    source = inspect.getsource(inspect.getmodule(replay))
    assert ast.parse(source, feature_version=(3, 6)).body
