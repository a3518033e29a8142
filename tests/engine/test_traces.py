"""Traces under threads, what they keep alive, and what the first release accepted of them."""

import dataclasses
import gc
import pickle
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tflite_edu as tf

LENIENT = "Real TensorFlow refuses this"


@pytest.fixture
def in_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        yield lambda function, items: list(pool.map(function, items))
    sys.setswitchinterval(before)


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize(
    "update",
    [
        lambda v, i: v.scatter_nd_update([[i]], [1.0]),
        lambda v, i: v.scatter_nd_add([[i]], [1.0]),
        lambda v, i: v[i].assign(1.0),
        lambda v, i: v.scatter_update(tf.IndexedSlices([1.0], [i])),
    ],
)
def test_no_update_of_part_of_a_variable_is_lost(in_threads, update, traced):
    v = tf.Variable(tf.zeros([400]))
    update = tf.function(update) if traced else update
    in_threads(lambda i: update(v, tf.constant(i)), range(400))
    assert v.numpy().tolist() == [1] * 400


def test_threads_that_make_the_same_first_call_share_one_trace(in_threads):
    f = tf.function(lambda x: time.sleep(0.02) or x + 1)
    assert list(map(int, in_threads(f, [tf.constant(1)] * 4))) == [2] * 4
    assert f.experimental_get_tracing_count() == 1


@dataclasses.dataclass
class Settings:
    scale: object
    others: list = dataclasses.field(default_factory=list)


def test_an_argument_that_changed_is_traced_again():
    f = tf.function(lambda settings, tags: settings.scale * (len(tags) + len(settings.others)))
    settings, tags = Settings(1), {"a"}
    changes = [
        lambda: None,
        lambda: None,
        lambda: tags.add("b"),
        lambda: settings.others.append(0),
        lambda: setattr(settings, "scale", tf.constant(10)),
        lambda: setattr(settings, "scale", tf.constant(20)),
    ]
    with pytest.warns(UserWarning, match=LENIENT):
        assert [change() or int(f(settings, tags)) for change in changes] == [1, 1, 2, 3, 30, 60]
    assert f.experimental_get_tracing_count() == 5


def test_an_argument_that_cannot_be_compared_is_always_traced_again():
    f = tf.function(lambda keys: len(keys))
    table = {}
    with pytest.warns(UserWarning, match=LENIENT):
        assert [table.update({i: i}) or int(f(table.keys())) for i in range(2)] == [1, 2]


def test_a_concrete_function_may_still_be_called_without_its_variable():
    v = tf.Variable(2)
    concrete = tf.function(lambda x, v: x * v).get_concrete_function(tf.constant(1), v)
    with pytest.warns(UserWarning, match=LENIENT):
        assert int(concrete(x=tf.constant(3))) == 6
    assert int(concrete(tf.constant(3), tf.Variable(5))) == 15


class Model:
    def __init__(self):
        self.w = tf.Variable(np.ones(3))

    @tf.function
    def total(self):
        return tf.reduce_sum(self.w) if self.w[0] > 0 else self.w[1]


def test_an_object_is_freed_and_can_be_pickled_after_its_method_ran():
    model = Model()
    model.total()
    loaded = pickle.loads(pickle.dumps(model))
    loaded.w.assign_add(np.ones(3))
    assert (float(model.total()), float(loaded.total()), float(Model().total())) == (3, 6, 3)
    variable = weakref.ref(model.w)
    del model
    gc.collect()
    gc.collect()  # The first drops the traces, whose graphs are cycles.
    assert variable() is None


@pytest.mark.parametrize(
    "use",
    [
        lambda g: 0.5 * g,
        lambda g: g + g,
        lambda g: g[0],
        lambda g: g.numpy(),
        np.array,
        list,
        len,
        abs,
        lambda g: g > 0,
    ],
)
def test_the_gradient_of_gather_still_acts_as_a_tensor_with_a_warning(use):
    table = tf.Variable([1.0, 2.0, 3.0])
    with tf.GradientTape() as tape:
        rows = tf.gather(table, [2, 0, 2])
    gradient = tape.gradient(rows, table)
    with pytest.warns(UserWarning, match=LENIENT) as caught:
        found = use(gradient)
    assert np.array_equal(found, use(tf.constant([1.0, 0.0, 2.0])))
    assert caught[0].filename == __file__ or use is np.array


def test_a_long_tensor_array_keeps_every_item_and_its_gradient():
    x = tf.Variable(np.arange(1100.0))
    with tf.GradientTape() as tape:
        y = tf.function(lambda: tf.map_fn(tf.square, x))()
    assert np.array_equal(y, x.numpy() ** 2)
    assert np.array_equal(tape.gradient(y, x), 2 * x.numpy())
