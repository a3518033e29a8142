"""`tf.random.Generator`: a source of random numbers that keeps its place in a variable."""

import os
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from tflite_edu.core import context
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.tracing.traced_graph import outside_all_traces
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.core.variables.variable import Variable
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, joining, reshaping
from tflite_edu.ops.math import casting, reductions
from tflite_edu.ops.random import stateless
from tflite_edu.ops.random.stateless import Algorithm, algorithm_number

_STATE_SIZE = 3  # The two halves of the counter, and the key.


def _as_words(numbers: Any) -> Tensor:
    """Numbers as int64. One that needs all 64 bits keeps them, and so reads as negative."""

    def word(number: Any) -> Any:
        if isinstance(number, int):
            number = np.array(number % 2**64, np.uint64).view(np.int64)
        return casting.cast(number, dtypes.int64)

    return convert_to_tensor(nest.map_leaves(word, numbers), dtypes.int64)


def _checked_state(state: Any) -> Any:
    if not state.shape.is_compatible_with([_STATE_SIZE]):
        raise ValueError(
            f"Shapes {state.shape} and ({_STATE_SIZE},) are incompatible\n"
            + tr(
                "A state is three integers: two for the counter, and the key. For one number, use from_seed."
            )
        )
    return state


def _state_of(key: TensorLike, counter: TensorLike) -> Tensor:
    key, counter = _as_words(key), _as_words(counter)
    key.shape.assert_is_compatible_with([])
    counter.shape.assert_is_compatible_with([_STATE_SIZE - 1])
    return joining.concat([counter, key[None]], 0)


@export("random.create_rng_state", since="2.21")
def create_rng_state(seed: TensorLike, alg: Any) -> Tensor:
    """The state that a generator with this seed starts from. A seed is an integer, or a few of them.

    >>> print(tf.random.create_rng_state(1234, "philox"))
    tf.Tensor([1234    0    0], shape=(3,), dtype=int64)
    """
    size = 2 if algorithm_number(alg) == Algorithm.THREEFRY.value else _STATE_SIZE
    if isinstance(seed, int):
        seed = [seed >> (64 * place) for place in range(size)]
    given = reshaping.reshape(_as_words(seed), [-1])[:size]
    padded = joining.concat([creation.zeros([size], dtypes.int64), given], 0)
    return reshaping.reshape(padded[-size:], [size])


@export("random.Generator", since="2.21")
class Generator(Trackable):
    """A stream of random numbers of its own. `tf.random.set_seed` does not affect it.

    Its state is a variable, so it gives the same numbers inside a `tf.function` as outside.

    >>> source = tf.random.Generator.from_seed(1)
    >>> print(source.normal([2]))
    tf.Tensor([ 0.43842277 -0.53439844], shape=(2,), dtype=float32)
    >>> print(source.state.numpy())
    [513   0   0]
    """

    def __init__(self, copy_from: "Generator | None" = None, state: Any = None, alg: Any = None) -> None:
        is_copy = copy_from is not None
        if (state is None, alg is None) != (is_copy, is_copy):
            raise AssertionError(
                "A Generator needs either `copy_from`, or both `state` and `alg`.\n"
                + tr("To start from a seed, write tf.random.Generator.from_seed(seed).")
            )
        if copy_from is not None:
            state, alg = copy_from.state.read_value(), copy_from.algorithm
        stateless.require_philox(alg)
        self._algorithm = algorithm_number(alg)
        if not isinstance(state, Variable):
            state = Variable(_as_words(state), trainable=False, name="StateVar")
        self._state = _checked_state(state)

    @classmethod
    def from_seed(cls, seed: TensorLike, alg: Any = None) -> Self:
        """A generator that gives the same numbers whenever it is made with this seed."""
        alg = Algorithm.PHILOX if alg is None else alg
        return cls(state=create_rng_state(seed, alg), alg=alg)

    @classmethod
    def from_state(cls, state: TensorLike, alg: Any) -> Self:
        """A generator that goes on from a state. If that is a variable, it is shared and not copied."""
        return cls(state=state, alg=alg)

    @classmethod
    def from_key_counter(cls, key: TensorLike, counter: TensorLike, alg: Any) -> Self:
        """A generator for the stream named by `key`, at the place named by the two numbers of `counter`."""
        return cls(state=_state_of(key, counter), alg=alg)

    @classmethod
    def from_non_deterministic_state(cls, alg: Any = None) -> Self:
        """A generator that gives other numbers every time that the program runs."""
        return cls.from_seed(int.from_bytes(os.urandom(8 * _STATE_SIZE)), alg)

    @property
    def state(self) -> Variable:
        """The variable that holds the counter and the key."""
        return self._state

    @property
    def algorithm(self) -> int:
        """The number of its `tf.random.Algorithm`."""
        return self._algorithm

    @property
    def key(self) -> Tensor:
        """The part of the state that chooses the stream. Drawing never changes it."""
        return self._state[-1]

    def reset(self, state: TensorLike) -> None:
        """Go on from this state."""
        self._state.assign(_checked_state(_as_words(state)))

    def reset_from_seed(self, seed: TensorLike) -> None:
        """Start again, as `from_seed` does."""
        self.reset(create_rng_state(seed, self._algorithm))

    def reset_from_key_counter(self, key: TensorLike, counter: TensorLike) -> None:
        """Start again, as `from_key_counter` does."""
        self.reset(_state_of(key, counter))

    def skip(self, delta: TensorLike) -> Tensor:
        """Move on as if `delta` numbers had been drawn, and give the state from before."""
        return apply(stateless.READ_AND_SKIP, self._state._handle, _as_words(delta))

    def _reserve(self, shape: Tensor) -> Tensor:
        return self.skip(reductions.reduce_prod(shape))

    def normal(
        self,
        shape: TensorLike,
        mean: TensorLike = 0.0,
        stddev: TensorLike = 1.0,
        dtype: DTypeLike = dtypes.float32,
        name: Name = None,
    ) -> Tensor:
        """Numbers from a bell curve."""
        with op_scope(name, "stateful_normal", self._state) as name:
            op = stateless.NORMAL
            return stateless.draw_bell_curve(op, self._reserve, shape, mean, stddev, dtype, name)

    def truncated_normal(
        self,
        shape: TensorLike,
        mean: TensorLike = 0.0,
        stddev: TensorLike = 1.0,
        dtype: DTypeLike = dtypes.float32,
        name: Name = None,
    ) -> Tensor:
        """Numbers from a bell curve, all within two `stddev` of the mean."""
        with op_scope(name, "truncated_normal", self._state) as name:
            op = stateless.TRUNCATED_NORMAL
            return stateless.draw_bell_curve(op, self._reserve, shape, mean, stddev, dtype, name)

    def uniform(
        self,
        shape: TensorLike,
        minval: TensorLike = 0,
        maxval: TensorLike = None,
        dtype: DTypeLike = dtypes.float32,
        name: Name = None,
    ) -> Tensor:
        """Numbers spread evenly from `minval` up to, but not including, `maxval`, which for floats is 1."""
        with op_scope(name, "stateful_uniform", self._state) as name:
            return stateless.draw_uniform(self._reserve, shape, minval, maxval, dtypes.base(dtype), name)

    def uniform_full_int(
        self, shape: TensorLike, dtype: DTypeLike = dtypes.uint64, name: Name = None
    ) -> Tensor:
        """Integers spread evenly over all the values of their dtype."""
        return self.uniform(shape, None, None, dtypes.one_of(dtype, stateless.WORDS, "dtype"), name)

    def make_seeds(self, count: TensorLike = 1) -> Tensor:
        """Seeds for stateless ops. The shape is `[2, count]`, so each column is one seed."""
        keys = self.uniform_full_int([count], dtypes.int64)
        return joining.stack([keys, creation.zeros_like(keys)])

    def split(self, count: int = 1) -> list["Generator"]:
        """New generators, whose streams are independent of this one's and of each other's."""
        with outside_all_traces():  # Like the variables that they go into, the keys are made only once.
            keys = joining.unstack(self.uniform_full_int([count], dtypes.int64), count)
        return [Generator.from_key_counter(key, [0, 0], self._algorithm) for key in keys]


_GLOBAL: WeakKeyDictionary[context.Runtime, Generator] = WeakKeyDictionary()


@export("random.get_global_generator", since="2.21")
def get_global_generator() -> Generator:
    """The generator that the whole program shares. It starts unseeded.

    >>> tf.random.get_global_generator() is tf.random.get_global_generator()
    True
    """
    if _GLOBAL.get(context.state.runtime) is None:
        with outside_all_traces():
            set_global_generator(Generator.from_non_deterministic_state())
    return _GLOBAL[context.state.runtime]


@export("random.set_global_generator", since="2.21")
def set_global_generator(generator: Generator) -> None:
    """Replace the global generator. A function that is already traced keeps the old one, so prefer a reset.

    >>> tf.random.set_global_generator(tf.random.Generator.from_seed(1))
    >>> print(tf.random.get_global_generator().normal([]))
    tf.Tensor(0.43842277, shape=(), dtype=float32)
    """
    _GLOBAL[context.state.runtime] = generator
