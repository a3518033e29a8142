"""Branches, loop bodies and called functions are attributes of their node, which a gradient leaves alone."""

import pickle
import tracemalloc

import numpy as np
import pytest

import tflite_edu as tf
from tflite_edu.extend import observe


def in_a_call(function, x):
    return tf.function(function)(x)


def in_a_branch(function, x):
    return tf.cond(tf.size(x) > 0, lambda: function(x), lambda: x)


def in_a_loop(function, x):
    return tf.while_loop(lambda i, y: i < 1, lambda i, y: (i + 1, function(y)), [0, x])[1]


def in_all_three(function, x):
    return in_a_loop(lambda a: in_a_call(lambda b: in_a_branch(function, b), a), x)


WRAPPERS = [in_a_call, in_a_branch, in_a_loop, in_all_three]


@pytest.mark.parametrize(
    ("wrap", "type", "attribute"),
    [(in_a_call, "PartitionedCall", "f"), (in_a_branch, "If", "then_branch"), (in_a_loop, "While", "body")],
)
def test_a_subgraph_can_be_read_from_its_node(wrap, type, attribute):
    with tf.Graph().as_default() as graph:
        node = wrap(tf.sin, tf.constant(1.0)).op
    assert node.type == type
    assert "Sin" in [each.type for each in node.get_attr(attribute).get_operations()]
    assert "Sin" not in [each.type for each in graph.get_operations()]
    assert f'key: "{attribute}"\n  value {{\n    func {{' in str(node)


def snapshot(node):
    """All that a node holds, and all that the nodes of its subgraphs do."""
    inner = [value.get_operations() for value in node._attrs.values() if isinstance(value, tf.Graph)]
    own = str(node), repr(node._attrs), repr(node.outputs), repr(node._op)
    return pickle.dumps([own, [snapshot(each) for nodes in inner for each in nodes]])


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_taking_a_gradient_changes_neither_the_forward_node_nor_what_it_runs(wrap):
    def ops_run():
        with observe() as events:
            tf.compat.v1.Session().run(y)
        return [event.type for event in events]

    with tf.Graph().as_default():
        x = tf.constant(1.0)
        y = wrap(tf.sin, x)
        before = snapshot(y.op), ops_run()
        slope = tf.gradients(y, x)
        assert tf.compat.v1.Session().run(slope) == pytest.approx([np.cos(1)])
        assert (snapshot(y.op), ops_run()) == before


def test_a_loop_keeps_its_rounds_only_in_a_run_that_needs_its_gradient():
    def peak_megabytes(fetch):
        tracemalloc.start()
        session.run(fetch)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 2**20

    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        x = tf.ones([2**18])  # A megabyte.
        y = tf.while_loop(lambda i, y: i < 40, lambda i, y: (i + 1, tf.sin(y)), [0, x])[1]
        slope = tf.gradients(y, x)
        assert peak_megabytes(y) < 10 < 40 < peak_megabytes(slope)


def derivatives(function, x, order):
    if not order:
        return [function(x)]
    with tf.GradientTape() as tape:
        tape.watch(x)
        lower = derivatives(function, x, order - 1)
    return [*lower, tape.gradient(lower[-1], x)]


@pytest.mark.parametrize("traced_orders", [0, 1, 3])
@pytest.mark.parametrize("wrap", WRAPPERS)
def test_derivatives_up_to_the_third(wrap, traced_orders):
    """Some orders are taken inside the graph, and the others by eager tapes around it."""
    scale = tf.Variable(2.0)

    @tf.function
    def inside(x):
        return derivatives(lambda a: wrap(lambda b: scale * b**4 + a * b, a), x, traced_orders)[-1]

    found = derivatives(inside, tf.constant(2.0), 3 - traced_orders)
    assert [float(each) for each in found] == pytest.approx([36, 68, 98, 96][traced_orders:])


@pytest.mark.parametrize("is_eager_tape", [False, True])
@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_gradient_uses_the_values_of_the_forward_run_and_repeats_no_effect(wrap, is_eager_tape):
    count = tf.Variable(1.0)

    def noisy(x):
        return x * tf.random.uniform([], 1, 2) * count.assign_add(1.0)

    def both(x):
        return derivatives(tf.function(lambda a: wrap(noisy, a)), x, 1)

    y, slope = (both if is_eager_tape else tf.function(both))(tf.constant(4.0))
    assert (float(y), float(count)) == (pytest.approx(4 * float(slope)), 2)


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_an_op_without_a_gradient_does_no_harm_off_the_path(wrap):
    @tf.function
    def slope(x, data):
        return derivatives(lambda a: wrap(lambda b: b * tf.reduce_sum(tf.unique(data).y), a), x, 1)[1]

    assert float(slope(tf.constant(1.0), tf.constant([2.0, 2.0, 3.0]))) == 5


def test_one_tensor_passed_twice_gets_each_gradient_once():
    product = tf.function(lambda a, b: a * b * b)
    found = tf.function(lambda x: derivatives(lambda a: product(a, a), x, 2))(tf.constant(2.0))
    assert [float(each) for each in found] == [8, 12, 12]


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_custom_gradient_inside_a_subgraph(wrap):
    @tf.custom_gradient
    def lying(x):
        y = x * x
        return y, lambda g: g * y * 10

    found = tf.function(lambda x: derivatives(lambda a: wrap(lying, a), x, 1))(tf.constant(3.0))
    assert [float(each) for each in found] == [9, 90]
