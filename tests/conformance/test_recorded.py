import pytest

from tests.conformance.replay import agrees, load, names, replay

CASES = [case for name in names() for case in load(name)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_engine_does_what_tensorflow_did(case):
    got = replay(case)
    assert agrees(case, got), f"{case['code']}\nTensorFlow: {case['expect']}\nengine: {got}"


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
