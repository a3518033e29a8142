"""Long chains, long loops, absurd sizes, threads and interruptions."""

import gc
import subprocess
import sys
import threading
import tracemalloc
from contextlib import ExitStack

import pytest

import tflite_edu as tf

LENGTHS = [5_000, pytest.param(100_000, marks=pytest.mark.slow)]


@pytest.mark.parametrize("length", LENGTHS)
def test_a_long_chain_is_built_run_and_differentiated(tf1, length):
    y = x = tf1.placeholder(tf1.float64, [None])
    for _ in range(length):
        y = -y
    value, (gradient,) = tf1.Session().run([y, tf1.gradients(y, x)], {x: [3.0]})
    assert (value, gradient) == (3, 1)


@pytest.mark.parametrize("length", LENGTHS)
def test_a_long_chain_is_differentiated_on_a_tape(length):
    y = x = tf.Variable(3.0)
    with tf.GradientTape() as tape:
        for _ in range(length):
            y = -y
    assert tape.gradient(y, x) == 1


def test_a_shape_is_followed_back_through_a_long_chain(tf1):
    size = tf1.constant(0)
    for _ in range(3000):
        size += 1
    assert tf1.zeros([size]).shape == [3000]


def growth(step, steps):
    """The bytes that are still held after `steps` more steps."""
    for _ in range(50):
        step()
    tracemalloc.start()
    try:
        for _ in range(steps):
            step()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("steps", [1000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_training_in_a_session_holds_its_memory_flat(tf1, steps):
    w, x = tf1.Variable([1.0, 2.0]), tf1.placeholder(tf1.float32, [None, 2])
    train = tf1.train.GradientDescentOptimizer(0.01).minimize(tf1.reduce_mean(tf1.square(x * w)))
    session = tf1.Session()
    session.run(w.initializer)
    assert growth(lambda: session.run(train, {x: [[1, 2]]}), steps) < 20_000


def test_eager_training_with_random_numbers_holds_its_memory_flat():
    tf.random.set_seed(1)
    w = tf.Variable([1.0, 2.0])

    def step():
        with tf.GradientTape() as tape:
            loss = tf.square(w - tf.random.normal([2]))
        w.assign_sub(0.01 * tape.gradient(loss, w))

    assert growth(step, 400) < 20_000


def test_a_run_frees_what_it_no_longer_needs(tf1):
    x = tf1.ones([250_000])
    for _ in range(100):
        x = -x
    tracemalloc.start()
    tf1.Session().run(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000  # Each of the hundred tensors is a megabyte.


@pytest.mark.parametrize(
    "compute",
    [
        lambda: tf.zeros([10**6, 10**6, 1000]),
        lambda: tf.ones([10**9] * 3),
        lambda: tf.constant(1, shape=[10**8, 10**8]),
        lambda: tf.range(10**16, dtype=tf.int64),
        lambda: tf.random.normal([10**8, 10**8]),
        lambda: tf.broadcast_to(1.0, [10**8, 10**8]),
    ],
)
def test_an_impossible_allocation_is_refused(compute):
    with pytest.raises(tf.errors.ResourceExhaustedError, match="OOM when allocating tensor"):
        compute()


def test_absurd_rank_and_nesting_are_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="64"):
        tf.zeros([1] * 100)
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested too deeply"):
        tf.constant(endless)
    with pytest.raises(ValueError, match="nested too deeply"):
        tf.function(len)(endless)


def current():
    return tf.executing_eagerly(), str(tf.TensorShape([None])), tf.constant(1).device, tf.Variable(1).name


def test_nothing_leaks_into_another_thread():
    before, seen = current(), []
    w = tf.Variable(1.0)
    with tf.GradientTape() as tape, tf.name_scope("mine"), tf.release("1.8"), tf.Graph().as_default():
        thread = threading.Thread(target=lambda: seen.extend([current(), w * w]))
        thread.start()
        thread.join()
    assert seen[0] == before
    assert tape.gradient(seen[1], w) is None


def test_nothing_leaks_past_an_interruption():
    before, w = current(), tf.Variable(1.0)

    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), ExitStack() as blocks:
        tape = blocks.enter_context(tf.GradientTape())
        blocks.enter_context(tf.name_scope("mine"))
        old = blocks.enter_context(tf.release("1.15"))
        blocks.enter_context(old.Session())
        old.cond(old.constant(True), interrupted, interrupted)
    assert current() == before
    assert tf.compat.v1.get_default_session() is None
    assert tape.gradient(w * w, w) is None


def run_python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()


def test_use_release_holds_for_every_thread():
    code = """
import threading, tflite_edu
tflite_edu.use_release("1.15")
threading.Thread(target=lambda: print(tflite_edu.executing_eagerly())).start()
"""
    assert run_python(code) == ["False"]


def test_importing_the_engine_loads_nothing_heavy():
    loaded = run_python("import sys, tflite_edu; print(*sys.modules)")
    assert "numpy" in loaded
    assert not {"scipy", "ml_dtypes", "cupy", "IPython", "mpmath", "tensorflow"} & set(loaded)
