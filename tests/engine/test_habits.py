"""NumPy's and PyTorch's spellings get TensorFlow's, and what the advice says of TensorFlow is true."""

import ast
import re
import warnings
from operator import attrgetter
from pathlib import Path

import pytest

import tflite_edu as tf
from tflite_edu.core import habits

KEYWORD_CALLS = {
    "tf.reduce_sum(m, {}=0)": ("dim", "axis"),
    "tf.argmax(m, {}=0)": ("dim", "axis"),
    "tf.nn.softmax(m, {}=0)": ("dim", "axis"),
    "tf.concat([m, m], {}=0)": ("dim", "axis"),
    "tf.expand_dims(m, {}=0)": ("dim", "axis"),
    "tf.reduce_mean(m, 0, {}=True)": ("keepdim", "keepdims"),
    "tf.norm(m, {}=True)": ("keep_dims", "keepdims"),
    "tf.clip_by_value(m, 0.0, {}=1.0)": ("max", "clip_value_max"),
}


def run(module, code):
    return eval(code, {"tf": module, "m": module.ones([2, 2]), "v": module.Variable([1.0])})


def advice(code, error):
    with pytest.raises(error) as caught:
        run(tf, code)
    return str(caught.value).partition("\n")[2]


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("tf.sum(m)", AttributeError, "tf.reduce_sum"),
        ("tf.math.mean(m)", AttributeError, "tf.reduce_mean"),
        ("tf.array([1])", AttributeError, "tf.constant"),
        ("tf.tensor([1])", AttributeError, "tf.constant"),
        ("tf.dot(m, m)", AttributeError, "tf.tensordot"),
        ("tf.relu(m)", AttributeError, "tf.nn.relu"),
        ("m.item()", AttributeError, ".numpy()"),
        ("v.clone()", AttributeError, "tf.identity"),
        ("m.dtype.itemsize", AttributeError, "dtype.size"),
        ("m.shape()", TypeError, "not a method"),
        ("m ^ 2", tf.errors.InvalidArgumentError, "`**`"),
        ("m > 0 & m", tf.errors.InvalidArgumentError, "brackets"),
        ("m & (m > 0)", tf.errors.InvalidArgumentError, "brackets"),
    ],
)
def test_a_habit_gets_tensorflows_spelling(code, error, words):
    assert words in advice(code, error)
    assert "tf.bool" not in advice(code, error)


@pytest.mark.parametrize("call", KEYWORD_CALLS)
def test_a_keyword_gets_tensorflows_name(call):
    theirs, ours = KEYWORD_CALLS[call]
    assert f"`{ours}=` in place of `{theirs}=`" in advice(call.format(theirs), TypeError)


def test_hints_are_not_attributes():
    assert not set(habits.ATTRIBUTES) & {*dir(tf.ones([1])), *dir(tf.Variable(1.0))}
    assert tf.Variable(tf.ones([2, 3]).shape).numpy().tolist() == [2, 3]


@pytest.mark.parametrize("code", ["tf.cast(m, int)", "tf.zeros(2, dtype=int)", "tf.constant('a', str)"])
def test_a_python_type_as_a_dtype_warns(code):
    with pytest.warns(UserWarning, match="Real TensorFlow refuses this"):
        run(tf, code)


def test_what_tensorflow_takes_as_a_dtype_does_not_warn():
    with warnings.catch_warnings(action="error"):
        assert [tf.cast(1, kind).dtype for kind in (float, bool)] == [tf.float32, tf.bool]
        assert tf.keras.Input([1], dtype=int).dtype == "int64"
        assert not run(tf, "tf.int64 == int")


@pytest.mark.parametrize(
    "code", ["m + tf.ones([2], tf.int32)", "tf.sqrt(4)", "m / tf.constant(2)", "m.sum()", "m + tf.ones([3])"]
)
def test_advice_never_calls_an_argument_x(code):
    assert not re.search(r"\b[xy]\b", advice(code, Exception))


@pytest.mark.tensorflow
def test_real_tensorflow_refuses_each_habit(tensorflow):
    assert [name for name in habits.FUNCTIONS if hasattr(tensorflow, name)] == []
    for value in (tensorflow.ones([2]), tensorflow.Variable([1.0])):
        assert [name for name in habits.ATTRIBUTES if hasattr(value, name)] == []
    for code in ["m.shape()", "tf.cast(m, int)", "tf.cast(m, complex)", "tf.constant('a', str)"]:
        with pytest.raises(TypeError):
            run(tensorflow, code)
    for call, (theirs, ours) in KEYWORD_CALLS.items():
        with pytest.raises(TypeError):
            run(tensorflow, call.format(theirs))
        assert run(tensorflow, call.format(ours)).shape == run(tf, call.format(ours)).shape.as_list()


@pytest.mark.tensorflow
def test_the_advice_for_an_attribute_runs_on_real_tensorflow(tensorflow):
    for module in (tf, tensorflow):
        one = module.ones([1])
        names = {"tf": module, "other": one, "dtype": module.int32, "shape": [1]}
        for ours in set(habits.ATTRIBUTES.values()) - {habits.ATTRIBUTES["grad"]}:
            names["tensor"] = one > 0 if ours.startswith(("tf.reduce_any", "tf.reduce_all")) else one
            assert eval(ours.partition(" for ")[0], names | {"axis": 0, "low": 0, "high": 1}) is not None


def names_in_messages():
    """Every `tf.name` in a string of the engine or the checker, but for docstrings."""
    root = Path(tf.__file__).parent
    for folder in ("core", "ops", "library", "training", "models", "grading"):
        for path in (root / folder).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
            docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and id(node) not in docstrings and " " in str(node.value):
                    yield from re.findall(r"(?<![\w.])tf\.(\w+(?:\.\w+)*)(?<!_)\b", str(node.value))
    for ours in [*habits.FUNCTIONS.values(), *habits.ATTRIBUTES.values()]:
        yield from re.findall(r"tf\.(\w+(?:\.\w+)*)", ours)


@pytest.mark.tensorflow
def test_every_name_that_a_message_gives_is_one_of_real_tensorflows(tensorflow):
    def exists(name, module):
        try:
            attrgetter(name)(module)
        except AttributeError:
            return False
        return True

    names = set(names_in_messages()) - {"RaggedTensorValue", "Variables"}  # TensorFlow's own phrases.
    assert len(names) > 100
    assert {
        name for name in names if not (exists(name, tensorflow) or exists(name, tensorflow.compat.v1))
    } == set()
