"""The public hook, a user's own op, printing as an op, and the engine without SciPy."""

import numpy as np
import pytest

import tflite_edu as tf
from tflite_edu.extend import DATA, FLOATS, Op, apply, observe, unary
from tflite_edu.ops.common import scipy_bridge

CUBE = unary("Cube", lambda xp, x: x**3, FLOATS, lambda g, y, x: g * 3 * x * x)


def test_a_new_op_works_eagerly_in_a_graph_and_under_tapes():
    x = tf.Variable(2.0)
    with tf.GradientTape() as outer:
        with tf.GradientTape() as inner:
            y = tf.function(lambda value: apply(CUBE, value))(x)
        slope = inner.gradient(y, x)
    assert [float(each) for each in (y, slope, outer.gradient(slope, x))] == [8, 12, 12]


@pytest.mark.parametrize("read", [lambda x: x.numpy(), np.asarray, float, lambda x: x if x > 0 else -x])
def test_a_rule_that_reads_values_works_in_a_loop_with_a_warning(read):
    cube = unary("Cube", lambda xp, x: x**3, FLOATS, lambda g, y, x: g * 3 * read(x) ** 2)
    twice = tf.function(
        lambda x: tf.while_loop(lambda i, _: i < 2, lambda i, v: (i + 1, apply(cube, v)), (0, x))
    )
    x = tf.Variable(2.0)
    with tf.GradientTape() as tape:
        _, y = twice(x * 1)
    with pytest.warns(Warning, match="cannot read values"):
        assert tape.gradient(y, x) == 9 * 2**8


def test_a_new_op_gets_its_static_shape_from_its_rule(tf1):
    first_row = Op("FirstRow", lambda xp, x: x[0], {"x": DATA}, shape=lambda x: x and x[1:])
    assert apply(first_row, tf1.placeholder(tf1.int32, [None, 3])).shape == [3]


def test_observe_sees_ops_built_and_ops_run(tf1):
    with observe() as events:
        x = tf1.placeholder(tf1.float32)
        clipped, _unused = tf1.clip_by_value(x, x, x), -x
        tf1.Session().run(clipped, {x: 2})
    assert [e.type for e in events if not e.ran] == ["Placeholder", "Minimum", "Maximum", "Neg"]
    assert [(e.type, e.called) for e in events if e.ran] == [
        ("Minimum", "clip_by_value"),
        ("Maximum", "clip_by_value"),
    ]
    assert events[-1].outputs[0].numpy() == 2


def test_observe_knows_what_made_the_ops_of_an_earlier_trace():
    clip = tf.function(lambda x: tf.clip_by_value(x, x, x))
    clip(tf.constant(1.0))
    with observe() as events:
        clip(tf.constant(2.0))
    assert {e.called for e in events if e.type in ("Minimum", "Maximum")} == {"clip_by_value"}


def test_print_happens_on_every_call_and_in_program_order(capsys):
    count = tf.Variable(0)

    @tf.function
    def step():
        print("traced")
        tf.print("before", count)
        count.assign_add(1)
        tf.print({"after": count}, tf.constant([[1 / 3, 2.0], [3.0, 4.0]]), tf.constant(True))

    step(), step()
    printed = capsys.readouterr()
    assert printed.out == "traced\n"
    matrix = "[[0.333333343 2]\n [3 4]] 1"
    assert printed.err == f"before 0\n{{'after': 1}} {matrix}\nbefore 1\n{{'after': 2}} {matrix}\n"


X = np.array([0.0, 0.3, 1.0, 2.5, -0.5, -1.0, np.inf, np.nan])


@pytest.mark.parametrize(
    "compute",
    [
        lambda: tf.math.erf(X),
        lambda: tf.math.erfc(X),
        lambda: tf.math.lgamma(X),
        lambda: tf.math.digamma(X),
        lambda: tf.math.zeta(X[:6] + 2, X[:6, None]),
        lambda: tf.math.polygamma(np.float64(2), X[:6]),
        lambda: tf.math.igamma(X[:6, None], X),
        lambda: tf.math.igammac(X[:6, None], X),
        lambda: tf.math.betainc(np.float64(2), 0.5, X),
        lambda: tf.math.unsorted_segment_sum(np.arange(30000.0).reshape(-1, 3), np.arange(10000) % 7, 8),
        lambda: tf.linalg.solve(np.tri(200) + np.eye(200), np.ones((200, 2))),
    ],
)
def test_results_are_the_same_without_scipy(compute, monkeypatch):
    expected = compute().numpy()
    monkeypatch.setattr(scipy_bridge, "_scipy", lambda module: None)
    np.testing.assert_allclose(compute().numpy(), expected, rtol=1e-9)


def test_a_lone_gradient_rule_must_return_a_list():
    x = tf.Variable([1.0, 2.0])
    with tf.GradientTape() as tape:
        y = apply(Op("Same", lambda xp, x: x, gradient=lambda g, y, x: g), x)
    with pytest.raises(TypeError, match=r"gradient=\[rule\]"):
        tape.gradient(y, x)
