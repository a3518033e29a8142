"""Work that a plan or a variable saves. It is counted in calls and bytes, and never changes a result."""

import gc
import tracemalloc

import numpy as np
import pytest

import tflite_edu as tf
from tflite_edu.extend import FLOATS, apply, observe, unary

MEGABYTE = 2**20


class Doubling:
    """An op that counts the calls of its kernel, and of its gradient rule."""

    def __init__(self):
        self.runs = self.rules = 0
        self.op = unary("Double", self._kernel, FLOATS, self._gradient)

    def _kernel(self, xp, x):
        self.runs += 1
        return x * 2

    def _gradient(self, g, y, x):
        self.rules += 1
        return g * 2

    def __call__(self, x):
        return apply(self.op, x)


@pytest.fixture
def double():
    return Doubling()


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def repeated(step, x, rounds, **options):
    return tf.while_loop(lambda i, y: i < rounds, lambda i, y: (i + 1, step(y)), [0, x], **options)[1]


@pytest.mark.parametrize("is_captured", [False, True])
def test_a_constant_is_computed_once_and_stays_in_the_graph(double, is_captured):
    outer = tf.ones([2000])
    f = tf.function(lambda x: x + double(double(outer if is_captured else tf.ones([2000]))))
    assert [f(tf.constant(x)).numpy()[0] for x in (0.0, 1.0, 2.0)] == [4, 5, 6]
    assert double.runs == 2
    nodes = f.get_concrete_function(tf.constant(0.0)).graph.get_operations()
    assert [node.type for node in nodes].count("Double") == 2


def test_a_constant_in_a_loop_is_computed_once(double):
    f = tf.function(lambda x: repeated(lambda y: y + double(tf.ones([2000])), x, 5))
    assert f(tf.zeros([2000])).numpy()[0] == 10
    assert double.runs == 1


def test_an_observer_still_sees_a_folded_node(double):
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        y = double(tf.constant(3.0))
        session.run(y)
        with observe() as events:
            assert session.run(y) == 6
    assert [event.type for event in events] == ["Const", "Double"]


def test_a_constant_that_is_fed_is_not_folded(double):
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        x = tf.constant(3.0)
        y = double(x)
        assert [session.run(y), session.run(y, {x: 4}), session.run(y, {x: 5}), session.run(y)] == [
            6,
            8,
            10,
            6,
        ]


def test_variables_and_random_numbers_are_not_folded():
    v = tf.Variable(1.0)
    f = tf.function(lambda: (v * 2, tf.random.uniform([], seed=1) * 2))
    first = f()
    v.assign(5.0)
    second = f()
    assert (float(first[0]), float(second[0])) == (2, 10)
    assert first[1] != second[1]


def test_a_constant_that_fails_does_so_in_each_call_after_the_effects_before_it():
    calls = tf.Variable(0)
    f = tf.function(lambda: (calls.assign_add(1), tf.constant(1) // tf.constant(0)))
    for _ in range(2):
        with pytest.raises(tf.errors.InvalidArgumentError, match="division by zero"):
            f()
    assert int(calls) == 2


def test_a_huge_constant_is_not_kept(double):
    f = tf.function(lambda x: tf.reduce_sum(x * double(tf.ones([3000, 1]) + tf.ones([1000]))))
    f(tf.constant(1.0)), f(tf.constant(1.0))
    assert double.runs == 2


def test_what_is_unused_is_not_run_unless_it_has_effects(double):
    rounds = tf.Variable(0)

    def counted(y):
        rounds.assign_add(1)
        return y

    @tf.function
    def f(x):
        double(x), repeated(double, x, 3), tf.random.shuffle(double(x)), repeated(counted, x, 4)
        return x

    f(tf.ones([2]))
    assert (double.runs, int(rounds)) == (0, 4)


def test_an_unused_result_of_a_loop_or_a_branch_is_not_computed(double):
    @tf.function
    def f(x):
        count, _ = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, double(y)), [0, x])
        return count, tf.cond(x > 0, lambda: (x + 1, double(x)), lambda: (x, x))[0]

    assert [float(each) for each in f(tf.constant(1.0))] == [3, 2]
    assert double.runs == 0


@pytest.mark.parametrize("device", [None, "cpu"])
def test_a_chain_holds_only_the_values_still_to_be_used(device):
    @tf.function
    def chain(x):
        for _ in range(50):
            x = tf.sin(x)
        return x

    x = tf.ones([MEGABYTE // 4])
    chain(x)
    with tf.device(device):
        assert peak_bytes(lambda: chain(x)) < 5 * MEGABYTE


@pytest.mark.parametrize(("invariant", "rules"), [([2], 1), ([None], 1), (None, 20)])
def test_a_loops_gradient_is_traced_once_if_the_ranks_are_known(double, invariant, rules):
    shapes = [tf.TensorShape([]), tf.TensorShape(invariant)]
    f = tf.function(lambda x: repeated(double, x, 10, shape_invariants=shapes))
    x = tf.Variable([1.0, 2.0])
    for _ in range(2):
        with tf.GradientTape() as tape:
            y = f(x)
        assert tape.gradient(y, x).numpy().tolist() == [1024, 1024]
    assert double.rules == rules


def test_rows_looked_up_in_a_loop_get_their_gradients():
    table = tf.Variable(tf.ones([1000, 2]))

    @tf.function
    def total():
        return tf.while_loop(
            lambda i, t: i < 6, lambda i, t: (i + 1, t + tf.gather(table, i % 4)), [0, table[9]]
        )

    with tf.GradientTape() as tape:
        y = total()[1]
    assert tf.convert_to_tensor(tape.gradient(y, table))[:10, 0].numpy().tolist() == [2, 2, 1, 1, *[0] * 5, 1]


@pytest.mark.parametrize("traced", [False, True])
def test_training_keeps_nothing_from_step_to_step(traced):
    w, optimizer = tf.Variable(tf.ones([4, 4])), tf.keras.optimizers.Adam()

    def step():
        with tf.GradientTape() as tape:
            loss = repeated(lambda y: tf.tanh(y @ w), tf.ones([4, 4]), 2)
        optimizer.apply_gradients([(tape.gradient(loss, w), w)])

    def objects_after(steps):
        for _ in range(steps):
            run()
        gc.collect()
        return len(gc.get_objects())

    run = tf.function(step) if traced else step
    before = objects_after(5)
    assert objects_after(200) - before < 50


CHANGES = {
    "update": lambda v: v.scatter_nd_update([[1]], [[7.0] * 4]),
    "add": lambda v: v.scatter_nd_add([[1], [1]], [[3.0] * 4] * 2),
    "sub": lambda v: v.scatter_sub(tf.IndexedSlices([[-6.0] * 4], [1])),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_changing_a_row_does_not_copy_the_table(change):
    v = tf.Variable(tf.ones([MEGABYTE // 4, 4]))
    v.scatter_nd_add([[0]], [[0.0] * 4])
    assert peak_bytes(lambda: change(v)) < MEGABYTE
    assert v[:3, 0].numpy().tolist() == [1, 7, 1]


@pytest.mark.parametrize("change", [*CHANGES.values(), lambda v: v[1].assign([7.0] * 4)])
@pytest.mark.parametrize(
    "keep",
    [
        tf.Variable.read_value,
        tf.identity,
        tf.transpose,
        tf.Variable,
        tf.function(lambda v: v[1:]),
        lambda v: v[1],
    ],
)
def test_changing_a_row_leaves_earlier_reads_as_they_were(change, keep):
    v = tf.Variable(tf.ones([3, 4]))
    v.scatter_nd_add([[0]], [[0.0] * 4])
    kept = keep(v)
    change(v)
    assert np.all(kept.numpy() == 1)
    assert v[:, 0].numpy().tolist() == [1, 7, 1]


def test_changing_a_row_leaves_what_was_assigned_as_it_was():
    whole = tf.ones([6, 4])
    for source in whole, whole[:3]:
        v = tf.Variable(source)
        CHANGES["update"](v)
    alias = tf.Variable(whole[:3])  # Its view of `whole` has no other holder.
    CHANGES["update"](alias)
    assert np.all(whole.numpy() == 1)


def test_a_refused_change_of_rows_changes_none():
    v = tf.Variable(tf.ones([3]))
    with pytest.raises(tf.errors.InvalidArgumentError, match="does not index into"):
        v.scatter_nd_add([[0], [3]], [1.0, 1.0])
    assert v.numpy().tolist() == [1, 1, 1]


@pytest.mark.parametrize("move", [tf.shape, tf.identity, tf.transpose, lambda x: tf.gather(x, [0])])
def test_moving_float16_does_not_widen_it(move):
    x = tf.ones([1024, 1024], tf.float16)
    assert peak_bytes(lambda: move(x)) < MEGABYTE
