import json
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup

import tflite_edu as tf
from tests.widgets.reading import text
from tflite_edu import widgets
from tflite_edu.widgets.explorers import respond
from tflite_edu.widgets.tape.examples import EXAMPLES
from tflite_edu.widgets.tape.view import example_run


def recorded(*given, **arguments):
    """As a page has it: through JSON. Every step is drawn once."""
    state = json.loads(json.dumps(widgets.gradient_tape(*given, **arguments).state))
    for step in range(state["step"]):
        respond("gradient_tape", state, {"step": step})
    return state["run"]


def at_step(widget, step):
    return BeautifulSoup(respond("gradient_tape", widget.state, {"step": step})[1], "html.parser")


def numbers(shown):
    return np.array(eval(shown, {"nan": np.nan, "inf": np.inf}), float)


def reasons(function, source, **arguments):
    [answer] = recorded(function, source, **arguments)["sources"]
    assert answer["gradient"] is None
    return answer["reasons"]


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_examples_values_and_gradients_are_tensorflows(tensorflow, name):
    for x in {EXAMPLES[name].x, -2, 7}:
        run = example_run(name, x)
        *program, question = run["code"]
        names = {"tf": tensorflow}
        exec("\n".join(program), names)
        for answer, expected in zip(
            run["sources"], tensorflow.nest.flatten(eval(question, names)), strict=True
        ):
            assert (answer["gradient"] is None) == (expected is None) == bool(answer["reasons"])
            if expected is not None:
                np.testing.assert_allclose(numbers(answer["gradient"]), expected, 1e-3)

        # Again, with every named tensor watched, so that TensorFlow tells the gradients on the way too.
        rows = [row["name"] for row in run["rows"]]
        watched = [
            f"{line}; tape.watch({line.split()[0]})" if line.startswith(" ") and " = " in line else line
            for line in program
        ]
        exec("\n".join(watched).replace("GradientTape()", "GradientTape(True)"), names)
        for row in run["rows"]:
            if row["name"] in names:
                np.testing.assert_allclose(numbers(row["value"]), names[row["name"]], 1e-3)
        for row, upstream in (each for step in run["steps"] for each in step["upstream"]):
            expected = names["tape"].gradient(names[rows[run["target"]]], names[rows[row]])
            np.testing.assert_allclose(numbers(upstream), expected, 1e-3)


def test_a_step_multiplies_and_two_uses_add_up():
    widget = widgets.gradient_tape("used twice")
    step = at_step(widget, 4)
    assert text(step, "factors").split() == ["upstream", "1", "×", "local", "6", "=", "handed", "on", "6"]
    assert "5 + 6 = 11" in text(step, "why") and "tf.square(x)" in text(step, "program-current")
    assert "11" not in at_step(widget, 3).select_one(".tfx-picture").get_text()


@pytest.mark.parametrize(
    "name, reason",
    [
        ("not watched", "does not watch `x`"),
        ("an integer", "`whole`, whose dtype is int32"),
        ("stop_gradient", "`tf.stop_gradient`"),
        ("outside the block", "`y` was computed while the tape was not recording"),
        ("through NumPy", "`a` left TensorFlow on line 4"),
    ],
)
def test_each_none_has_its_own_reason_and_no_other(name, reason):
    [given] = example_run(name, 3)["sources"][0]["reasons"]
    assert reason in given


def test_the_reasons_for_the_learners_own_none():
    x = tf.Variable(3.0)
    earlier = tf.square(x)

    def printed(x):
        str(x)
        return earlier * 2

    [integer] = reasons(tf.square, tf.Variable(3))
    [frozen] = reasons(tf.square, tf.Variable(3.0, trainable=False))
    [jump] = reasons(lambda x: tf.square(tf.floor(x)), x)
    [left] = reasons(lambda x: tf.constant(np.square(x)), x)
    [unused] = reasons(printed, x)
    assert "dtype int32" in integer and "not trainable" in frozen and "Floor" in jump
    assert "`x` left TensorFlow" in left and "Perhaps" in unused
    unwatched, stopped = reasons(lambda c: tf.stop_gradient(c) * x, tf.constant(1.0))
    assert "tape.watch(c)" in unwatched and "stop_gradient" in stopped


def test_the_learners_names_and_lines_are_used():
    def loss(w, data):
        y = w * data
        y = y * y
        return tf.reduce_mean(y)

    run = recorded(loss, w := tf.Variable(2.0), tf.constant([1.0, 3.0]), sources=w)
    assert [(row["name"], row["made"], row["line"]) for row in run["rows"][2:4]] == [
        ("y", "Mul(w, data)", 2),
        ("y₂", "Mul(y, y)", 3),
    ]
    assert run["code"][1] == "    y = w * data"
    _, square, scale = run["steps"]
    assert [each["total"] for each in square["handed"]] == ["[1, 3]", "[2, 6]"]
    assert [(each["product"], each["gradient"]) for each in scale["handed"]] == [("[2, 18]", "20")]


@tf.function
def looped(x):
    for _ in tf.range(3):
        x = x * x if tf.reduce_sum(x) > 0 else -x
    return x, x + 1


@tf.custom_gradient
def clipped(x):
    return tf.identity(x), lambda upstream: tf.clip_by_value(upstream, -1.0, 1.0)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: tf.matmul(x, x, transpose_b=True),
        lambda x: tf.gather(x, [1, 1]) * x,
        lambda x: tf.split(x, 2)[1] * tf.unstack(x)[0],
        lambda x: looped(x)[0],
        lambda x: clipped(x) * 100,
        lambda x: tf.norm(tf.nn.softmax(x)) + tf.reduce_max(x),
        lambda x: tf.TensorArray(tf.float32, 1).write(0, x * 2).stack(),
        lambda x: tf.abs(tf.complex(x, x)),
        lambda x: x.read_value(),
        lambda x: x,
    ],
)
def test_the_last_running_total_is_the_tapes_answer(function):
    x = tf.Variable([[0.5, -1.0], [1.25, 0.75]])
    with tf.GradientTape() as tape:
        y = function(x)
    expected = tf.convert_to_tensor(tape.gradient(y, x))
    run = recorded(function, x)
    totals = [each["total"] for step in run["steps"] for each in step["handed"] if each["row"] == 0]
    for shown in [run["sources"][0]["gradient"], (totals or [run["seed"]])[-1]]:
        np.testing.assert_allclose(numbers(shown), expected, 1e-3)


def test_a_model_is_walked_to_its_weights():
    model = tf.keras.Sequential([tf.keras.Input([40]), tf.keras.layers.Dense(3), tf.keras.layers.Dense(1)])
    run = recorded(lambda: tf.reduce_mean(model(tf.ones([2, 40]))), sources=model.trainable_variables)
    assert "of shape [40, 3]" in run["sources"][0]["gradient"] and run["sources"][3]["gradient"] == "[1]"
    assert len({row["name"] for row in run["rows"]}) == len(run["rows"])


def test_the_function_runs_once_and_an_outer_tape_and_a_debugger_are_left_alone():
    x, runs, debugger = tf.Variable(2.0), [], sys.gettrace()
    with tf.GradientTape() as outer:
        recorded(lambda x: runs.append(1) or x * x, x)
    assert runs == [1] and outer.watched_variables() == () and sys.gettrace() is debugger


def test_what_cannot_be_walked_is_refused():
    x = tf.Variable(1.0)
    for function, source, reason in [
        (tf.square, 3.0, "not a Python number"),
        (lambda x: x.numpy() ** 2, x, "returned a float32"),
        (lambda x: [x, x], x, "must return one tensor"),
        (lambda x: sum([x] * 200), x, "more than 100 tensors"),
        (lambda x: sum(x for _ in range(10**9)), x, "more than 2,000 ops"),
    ]:
        with pytest.raises(ValueError, match=reason):
            widgets.gradient_tape(function, source)
    with tf.Graph().as_default(), pytest.raises(ValueError, match="graph_stepper"):
        widgets.gradient_tape(tf.square, x)


def test_the_learners_text_stays_text():
    widget = widgets.gradient_tape(lambda x: x * len("<img src=x>"), tf.Variable(1.0))
    assert "<img src=x>" in text(at_step(widget, 2), "program") and not at_step(widget, 2).img
