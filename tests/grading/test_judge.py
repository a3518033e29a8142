"""What the checker says about right and wrong answers."""

import json
from pathlib import Path

import pytest

import tflite_edu
import tflite_edu as tf
from tflite_edu.grading import Predict, Write, catalog, question as asks, runner, source, verify
from tflite_edu.grading.judge import Judge

SAMPLE = {each.name: each for each in catalog.select([str(Path(__file__).with_name("sample.py"))])}


def through_json(data):
    return json.loads(json.dumps(data))


def judged(name, text):
    """As the classroom does it: only JSON passes between the runner and the judge."""
    judge = Judge(SAMPLE[name])
    return judge.verdict(through_json(runner.run_text(through_json(judge.task), text)))


def returning(name, expression):
    return judged(name, f"def {name}({', '.join(SAMPLE[name].parameters)}):\n    return {expression}")


@pytest.mark.parametrize("name", SAMPLE)
def test_the_samples_are_sound(name):
    assert verify.problems(SAMPLE[name]) == []


@pytest.mark.parametrize(
    "text",
    [
        "def centre(rows):\n    return rows - tf.reduce_sum(rows, -1)[:, None] / rows.shape[1]",
        "centre = lambda x: tf.transpose(tf.transpose(x) - tf.reduce_mean(x, 1))",
        "def mean(x):\n    return tf.reduce_mean(x, 1, True)\ndef centre(x):\n    return x - mean(x)",
        "import functools\ncentre = functools.partial(lambda a, x: x - tf.reduce_mean(x, a, True), 1)",
        "class C:\n    def __call__(self, x):\n        return x - tf.reduce_mean(x, 1, True)\ncentre = C()",
        "def centre(x):\n    print(np.log(0))\n    return x - tf.reduce_mean(x, 1, True)",
        "def centre(x):\n    return tf.Variable(x - tf.reduce_mean(x, 1, True))",
        "@tf.function\ndef centre(x):\n    return x - tf.reduce_mean(x, 1, True)",
        "del tf\ndef centre(x):\n    return x - tf.reduce_mean(x, 1, True)",
    ],
)
def test_a_right_answer_passes_however_it_is_written(text):
    verdict = judged("centre", text)
    assert (verdict.status, verdict.misconception) == ("passed", None)


@pytest.mark.parametrize(
    ("name", "expression", "misconception"),
    [
        ("centre", "x - tf.reduce_mean(x, 0)", "wrong-axis"),
        ("centre", "x - tf.reduce_mean(x)", "wrong-axis"),
        ("centre", "x - tf.reduce_mean(x, 1)", "missing-keepdims"),
        ("centre", "tf.transpose(x - tf.reduce_mean(x, 1, True))", "transposed"),
        ("centre", "x.numpy() - x.numpy().mean(1, keepdims=True)", "numpy-for-tensors"),
        ("row_sums", "tf.reduce_sum(x, 0)", "wrong-axis"),
        ("row_sums", "tf.reduce_sum(x, 1, keepdims=True)", "extra-axis"),
        ("row_sums", "tf.reduce_sum(x[:, 1:], 1, True) + x[:, 0]", "accidental-broadcast"),
        ("sevenths", "x // 7", "rounded"),
        ("flatten", "tf.reshape(x, [6])", "fixed-batch-size"),
        ("flatten", "tf.reshape(x, [x.shape[0] * 3])", "static-none"),
        ("flatten", "tf.reshape(x, [len(x) * 3])", "static-none"),
        ("flatten", "np.asarray(x).ravel()", "numpy-for-tensors"),
        ("magnitude", "tf.constant(np.abs(x.numpy()))", "numpy-for-tensors"),
        ("centre", "x + 1", None),
        ("magnitude", "tf.abs(x) + float(len(x) != 3)", "forbidden-op"),
        ("row_sums", "tf.reduce_max(x, 1)", None),
        ("flatten", "tf.reshape(x, [-1]) * 2", "constant-factor"),
    ],
)
def test_general_misconceptions_are_named_and_never_invented(name, expression, misconception):
    verdict = returning(name, expression)
    assert not verdict.passed
    assert (verdict.misconception and verdict.misconception.name) == misconception


@pytest.mark.parametrize(
    ("name", "expression", "status", "words"),
    [
        ("row_sums", "tf.reduce_sum(x, 1)[None]", "wrong", "shape `[1, 2]`, but it should be `[2]`"),
        ("row_sums", "tf.cast(tf.reduce_sum(x, 1), tf.float64)", "wrong", "dtype `float64`"),
        ("row_sums", "tf.reduce_sum(x, 1) * np.nan", "wrong", "2 of its 2 values are wrong"),
        ("row_sums", "tf.zeros([1000, 1000])", "wrong", "shape `[1000, 1000]`"),
        ("row_sums", "[1, 2]", "wrong", "a list of 2 items, but it should be a tensor"),
        ("row_sums", "tf.reduce_sum", "wrong", "should be a tensor"),
        ("row_sums", "...", "starter", "still the starter"),
        ("row_sums", "print(x)", "nothing", "returns nothing"),
        ("row_sums", "1 / 0", "raised", "ZeroDivisionError"),
        ("row_sums", "__import__('sys').exit()", "raised", "SystemExit"),
        ("row_sums", "row_sums(x)", "raised", "RecursionError"),
        ("magnitude", "tf.abs(x)", "wrong", "does not allow"),
        ("magnitude", "abs(x)", "wrong", "does not allow"),
        ("magnitude", "tf.sqrt(x * x)", "passed", ""),
        ("noise", "tf.random.uniform(x.shape) / 2", "passed", ""),
        ("noise", "tf.random.uniform(x.shape) + 1", "wrong", "Some numbers reach 1."),
        ("noise", "tf.zeros_like(x)", "wrong", "asks you to use `RandomUniform`"),
        ("doubler", "2 * tf.placeholder(tf.float32, name='x')", "passed", ""),
        ("doubler", "2 * tf.placeholder(tf.float32)", "raised", "PlaceholderError"),
        (
            "facts",
            "dict(shape=tuple(x.shape), dtype='float32', range=[tf.reduce_max(x), tf.reduce_min(x)])",
            "passed",
            "",
        ),
        ("facts", "dict(shape=x.shape, dtype=x.dtype, range=[tf.reduce_max(x)] * 2)", "wrong", "[1]`"),
        ("facts", "dict(shape=tf.shape(x), dtype=x.dtype, range=[])", "wrong", "holds a tensor"),
        ("facts", "dict(shape=x.shape)", "wrong", "keys"),
    ],
)
def test_verdicts(name, expression, status, words):
    verdict = returning(name, expression)
    assert verdict.status == status
    assert words in verdict.summary


def test_a_right_tensor_made_with_numpy_passes_with_a_note():
    verdict = returning("row_sums", "tf.constant(x.numpy().sum(1))")
    assert (verdict.status, verdict.misconception.name) == ("passed", "numpy-for-tensors")


def test_an_answer_that_is_absent_or_not_a_function():
    assert judged("centre", "").status == "missing"
    assert "should be a function" in judged("centre", "centre = tf.ones([2])").summary


def test_the_notebooks_tf_is_lent_the_exercises_release_and_given_back():
    namespace = source.run_cell("def flatten(x):\n    return tf.reshape(tf.to_float(x), [-1])")
    judge = Judge(SAMPLE["flatten"])
    assert judge.verdict(runner.run(judge.task, namespace)).passed
    assert namespace["tf"] is tflite_edu
    assert tflite_edu.executing_eagerly()


def test_an_eager_exercise_leaves_the_notebooks_graph_alone():
    with tflite_edu.release("1.8") as tf:
        namespace = source.run_cell("def row_sums(x):\n    x.numpy()\n    return tf.math.reduce_sum(x, 1)")
        namespace["tf"] = tf
        judge = Judge(SAMPLE["row_sums"])
        assert judge.verdict(runner.run(judge.task, namespace)).passed
        assert tf.get_default_graph().get_operations() == []


RIGHT = {
    "shape": "[None, 3]",
    "dtype": "tf.float64",
    "value": "[0.333, 16777216]",
    "error": "'InvalidArgumentError'",
    "clash": "'error'",
}


@pytest.mark.parametrize(
    ("question", "answer", "status"),
    [
        *[("shape", text, "right") for text in ["(None, 3)", "tf.TensorShape([None, 3])", "'(?, 3)'"]],
        *[("shape", text, "wrong") for text in ["[1, 3]", "[3]", "3", "None", "'error'", "[[None, 3]]"]],
        *[("dtype", text, "right") for text in ["'float64'", "'tf.float64'", "np.float64", "'double'"]],
        *[("dtype", text, "wrong") for text in ["tf.float32", "float", "{}"]],
        *[("value", text, "right") for text in ["np.array([1 / 3, 2**24])", "tf.constant([1 / 3, 2.0**24])"]],
        *[
            ("value", text, "wrong")
            for text in ["[0.333, 16777217]", "[0.3, 16777216]", "0.333", "[0, 10**400]"]
        ],
        *[("error", text, "right") for text in ["tf.errors.InvalidArgumentError"]],
        *[("error", text, "wrong") for text in ["TypeError", "Exception", "'error'", "'no error'", "None"]],
        *[("clash", text, "right") for text in ["'Error'", "'tf.errors.InvalidArgumentError'"]],
        *[("clash", text, "wrong") for text in ["ValueError", "[2, 3]"]],
        ("clash", "...", "blank"),
        *[("clash", repr(text), "right") for text in ["报错", "错误", "出错", "会报错。", "抛出异常"]],
        *[("clash", repr(text), "wrong") for text in ["不报错", "没有错误", "未知"]],
        *[("shape", repr(text), "right") for text in ["（None，3）", "【？、３】"]],
        *[("shape", repr(text), "wrong") for text in ["报错", "未知", "（3，None）"]],
        *[("error", repr(text), "wrong") for text in ["报错", "不报错"]],
    ],
)
def test_predictions(question, answer, status):
    entries = ", ".join(f"{name!r}: {text}" for name, text in {**RIGHT, question: answer}.items())
    verdict = judged("guess", f"guess = {{{entries}}}")
    assert {mark.question: mark.status for mark in verdict.marks} == dict.fromkeys(RIGHT, "right") | {
        question: status
    }
    assert verdict.passed == (status == "right")


class Words(Predict):
    """Words

    Predict each.
    """

    hints = ["None."]

    @asks("error")
    def fine():
        return tf.constant(1)

    @asks("shape", release="1.15")
    def unranked():
        return tf.placeholder(tf.float32)

    @asks("value")
    def chinese():
        return tf.constant("报错")

    @asks("value")
    def english():
        return tf.constant("error")


def test_a_chinese_word_counts_as_its_english_unless_it_is_a_strings_value():
    key = Judge(Words("words")).key
    right = {
        "fine": ["不报错", "没有错误", "不会出错"],
        "unranked": ["未知"],
        "chinese": ["报错"],
        "english": ["error"],
    }
    for name, words in right.items():
        tried = [*words, "报错", "错误", "error"]
        assert {word for word in tried if key.mark(name, word)[0].status == "right"} == set(words)


def test_a_wrong_prediction_keeps_the_truth_and_its_explanation_back():
    verdict = judged("guess", "guess = {'dtype': 'int32', 'clash': [2, 3]}")
    assert "float64" not in repr(verdict)
    assert verdict.misconception.explanation == "Vectors do not pair up."


def outcome(result):
    return {"outcomes": [{"result": result, "printed": ""}] * 6}


@pytest.mark.parametrize(
    "attempt",
    [
        None,
        {"passed": True},
        {"outcomes": []},
        {"outcomes": [1] * 6},
        {"outcomes": [{"error": {"classes": []}}] * 6},
        outcome({"pickle": "x"}),
        outcome({"array": ["object", [1], [1], True, None]}),
        outcome({"array": ["float32", [2], None, True, None]}),
        outcome({"array": ["float32", [2], [1.0], True, None]}),
        outcome({"array": ["int8", [1], [10**30], True, None]}),
    ],
)
def test_data_that_the_runner_did_not_write_earns_nothing(attempt):
    assert Judge(SAMPLE["row_sums"]).verdict(attempt).status == "unreadable"


@pytest.mark.parametrize(
    ("expression", "passes"),
    [
        ("tf.SparseTensor(tf.where(x > 5), x[x > 5], x.shape)", True),
        ("tf.function(tf.sparse.from_dense)(x * tf.cast(x > 5, x.dtype))", True),
        ("tf.sparse.from_dense(x)", False),
        ("tf.where(x > 5, x, 0)", False),
    ],
)
def test_a_composite_result_is_judged_by_its_components(expression, passes):
    assert (returning("large", expression).status == "passed") == passes


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("tf.RaggedTensor.from_row_lengths(x, tf.constant([1, 2], tf.int32))", "gives the right result"),
        ("tf.RaggedTensor.from_row_lengths(x, [2, 1])", "entry `.row_splits`"),
        ("x", "is a tensor, but it should be a ragged tensor"),
    ],
)
def test_a_ragged_result_is_judged_by_its_rows(expression, said):
    class Rows(Write):
        """Rows

        Cut it."""

        hints = ["Count."]

        def inputs(rng):
            yield {"x": rng.random(3)}

        def starter(x): ...

        def solution(x):
            return tf.RaggedTensor.from_row_lengths(x, [1, 2])

    judge = Judge(Rows("sample"))
    assert said in judge.verdict(runner.run_text(judge.task, f"def rows(x): return {expression}")).summary
