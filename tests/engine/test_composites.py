"""Composite values. What TensorFlow does with sparse ones is in the recorded cases `composite/`."""

from typing import Any, NamedTuple

import pytest

import tflite_edu as tf
from tflite_edu.core.values import composite
from tflite_edu.core.values.specs import TypeSpec


class Parts(NamedTuple):
    values: Any
    mask: Any


class Masked(composite.CompositeTensor):
    """A kind that the engine has never heard of, to show that the protocol is all that it goes by."""

    _Components = Parts

    def __init__(self, values, mask):
        self.values, self.mask = tf.convert_to_tensor(values), tf.convert_to_tensor(mask)

    @property
    def shape(self):
        return self.values.shape

    def with_values(self, new_values):
        return Masked(new_values, self.mask)

    def _spec(self):
        return MaskedSpec(self.shape, self.dtype)

    def _dynamic_shape(self):
        return tf.shape(self.values)

    def _printed(self, values, mask):
        return f"{values} where {mask}"


class MaskedSpec(TypeSpec):
    _value_type = Masked

    def __init__(self, shape, dtype):
        self._describe(shape, dtype)

    def _component_specs(self):
        return [tf.TensorSpec(self.shape, self.dtype), tf.TensorSpec(self.shape, tf.bool)]

    def _assemble(self, components):
        return Masked(*components)


def sample():
    return Masked([1.0, -2.0], [True, False])


def test_a_new_kind_passes_through_functions_branches_and_loops_under_a_tape():
    @tf.function
    def inner(x):
        return tf.cond(tf.size(x) > 1, lambda: tf.square(x), lambda: tf.identity(x))

    @tf.function
    def outer(named):
        return tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, inner(x)), [0, named["x"]])[1]

    x = sample()
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = outer({"x": x})
    assert (y.values.numpy().tolist(), y.mask.numpy().tolist()) == ([1, 16], [True, False])
    assert tape.gradient(y.values, x.values).numpy().tolist() == [4, -32]
    outer({"x": sample()})
    assert outer.experimental_get_tracing_count() == 1


def test_a_new_kind_is_fed_and_fetched(tf1):
    x = Masked(tf1.placeholder(tf1.float32), tf1.placeholder(tf1.bool))
    (fetched,) = tf1.Session().run([tf1.abs(x)], {x: Parts([-3.0], [True])})
    assert (fetched.values.tolist(), fetched.mask.tolist()) == ([3], [True])


def test_a_new_kind_is_printed_and_taken_apart_by_name(capsys):
    tf.function(tf.print)(sample())
    assert capsys.readouterr().err == "[1 -2] where [1 0]\n"
    assert list(composite.named_components(sample())) == ["values", "mask"]


def test_two_kinds_of_one_dtype_and_shape_share_no_trace_and_no_cond():
    same = tf.function(lambda x: x)
    values = [sample(), tf.sparse.from_dense([1.0, 0.0]), tf.ones([2])]
    assert [type(same(x)) for x in values] == list(map(type, values))
    with pytest.raises(TypeError, match="one kind of value"):
        tf.function(lambda p: tf.cond(p, sample, lambda: values[1]))(tf.constant(True))
