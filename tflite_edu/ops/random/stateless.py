"""Random ops that remember nothing: the same seed always gives the same numbers.

Each op here is given a *state*, three int64 numbers that name a place in Philox's stream: the low and the
high half of the counter, and the key. The stateless functions make a state from their seed. A
`tf.random.Generator` keeps one in a variable, and moves it on after each draw.
"""

import enum
import math
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, UnimplementedError
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT, INTS, Op, Role, Rule, from_attr
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import FLOATS, INDICES, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.core.values.variable_storage import VariableStorage, uninitialized
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import joining
from tflite_edu.ops.math import arithmetic
from tflite_edu.ops.random import distributions, philox

StateFor = Callable[[Tensor], Tensor]  # Given the shape that is to be drawn, it gives the state to use.

WORDS = INDICES | {dtypes.uint32, dtypes.uint64}  # The integers that can be drawn.


@export("random.Algorithm", since="2.21")
class Algorithm(enum.Enum):
    """The ways to make random bits. Here, as on TensorFlow's CPU and GPU, only Philox runs.

    >>> tf.random.Algorithm.PHILOX.value
    1
    """

    PHILOX = 1
    THREEFRY = 2
    AUTO_SELECT = 3


def algorithm_number(alg: Any) -> int:
    """Read an `alg` argument, which may be a name, a number or an `Algorithm`."""
    if isinstance(alg, str):
        names = {each.name.replace("_", ""): each for each in Algorithm}
        alg = names.get(alg.strip().upper().replace("_", "").replace("-", ""), alg)
    elif not isinstance(alg, int | Algorithm):
        raise TypeError(
            f"Can't convert argument `alg` (of value {alg!r}) to int.\n" + tr("Write alg='philox'.")
        )
    if not any(alg in (each, each.value) for each in Algorithm):
        raise ValueError(
            f"Argument `alg` got unsupported value {alg}.\n" + tr("Write 'philox' or 'auto_select'.")
        )
    return Algorithm(alg).value


def require_philox(alg: Any) -> None:
    if algorithm_number(alg) == Algorithm.THREEFRY.value:
        raise UnimplementedError(
            None,
            None,
            "Non-XLA devices don't support the ThreeFry algorithm.\n"
            + tr("Leave `alg` out, or write alg='philox'."),
        )


def _state_shape(seed: list[Size] | None) -> Dims:
    if seed is not None and len(seed) != 2:
        raise Refusal(
            f"seed must have shape [2], not [{len(seed)}]", tr("Give two integers, such as [1, 2].")
        )
    return (3,)


def _scrambled(xp: ArrayModule, seed: list[int]) -> Array:
    key, high = philox.FixedSeeds.scrambled(*seed)
    return np.array([0, high, key], np.uint64).view(np.int64)


SEED_TO_STATE = Op(
    "StatelessRandomGetKeyCounter", _scrambled, {"seed": INTS}, shape=_state_shape, result=dtypes.int64
)

_ONE_DRAW_AT_A_TIME = threading.Lock()  # Or two threads could read one state, and draw the same numbers.


def _read_and_skip(storage: VariableStorage, count: int) -> Array:
    steps = np.uint64(count * philox.RESERVED % 2**64)
    with _ONE_DRAW_AT_A_TIME, devices.computing_on(storage.gpu) as xp:
        if (before := storage.array) is None:
            raise uninitialized(storage)
        words = before.astype(np.uint64)
        low = words[:1] + steps
        storage.array = xp.concatenate([low, words[1:2] + (low < steps), words[2:]]).astype(np.int64)
    return before


READ_AND_SKIP = Op(
    "RngReadAndSkip", _read_and_skip, {"resource": DATA, "delta": INT}, stateful=True, raw=True
)


def _stream(xp: ArrayModule, state: list[int]) -> philox.Stream:
    low, high, key = (number % 2**64 for number in state)
    return philox.Stream(xp, (key, high), low)


def _distribution(type: str, method: Rule, **bounds: Role) -> Op:
    def kernel(xp: ArrayModule, state: list[int], shape: list[int], *limits: Array, dtype: DType) -> Array:
        return method(_stream(xp, state), math.prod(shape), dtype, *limits).reshape(shape)

    def shape(state: object, *others: Any, dtype: DType) -> Dims:
        return distributions.drawn_shape(*others)

    return Op(type, kernel, {"state": INTS, "shape": INTS, **bounds}, INDICES, shape, from_attr)


UNIFORM = _distribution("StatelessRandomUniformV2", philox.Stream.uniform)
UNIFORM_INT = replace(
    _distribution("StatelessRandomUniformIntV2", distributions.integers_between, minval=DATA, maxval=DATA),
    also_admits=WORDS - INDICES,
)
FULL_INT = _distribution(
    "StatelessRandomUniformFullIntV2", lambda stream, n, dtype: stream.integers(n, dtype).astype(dtype._numpy)
)
NORMAL = _distribution("StatelessRandomNormalV2", philox.Stream.normal)
TRUNCATED_NORMAL = _distribution("StatelessTruncatedNormalV2", philox.Stream.truncated_normal)


def draw_uniform(
    state_for: StateFor, shape: TensorLike, minval: TensorLike, maxval: TensorLike, dtype: DType, name: Name
) -> Tensor:
    if dtype.is_integer and (minval is None) != (maxval is None):
        raise ValueError(
            f"For integer dtype {dtype!r}, minval and maxval must be both `None` or both non-`None`\n"
            + tr("Give a maxval. To draw from all the integers of the dtype, write minval=None.")
        )
    shape = distributions.as_shape(shape)
    if dtype.is_integer and minval is None:
        return apply(FULL_INT, state_for(shape), shape, name=name, dtype=dtypes.one_of(dtype, WORDS, "dtype"))
    low = convert_to_tensor(minval, dtype, name="min")
    high = convert_to_tensor(1 if maxval is None else maxval, dtype, name="max")
    if dtype.is_integer:
        return apply(UNIFORM_INT, state_for(shape), shape, low, high, name=name, dtype=dtype)
    fractions = apply(UNIFORM, state_for(shape), shape, dtype=dtypes.one_of(dtype, FLOATS, "dtype"))
    return arithmetic.add(fractions * (high - low), low, name)


def draw_bell_curve(
    op: Op,
    state_for: StateFor,
    shape: TensorLike,
    mean: TensorLike,
    stddev: TensorLike,
    dtype: DTypeLike,
    name: Name,
) -> Tensor:
    shape = distributions.as_shape(shape)
    mean = convert_to_tensor(mean, dtype, name="mean")
    stddev = convert_to_tensor(stddev, dtype, name="stddev")
    drawn = apply(op, state_for(shape), shape, dtype=dtypes.one_of(dtype, FLOATS, "dtype"))
    return arithmetic.add(drawn * stddev, mean, name)


def _seeded(seed: TensorLike, alg: Any) -> StateFor:
    if alg is not None:
        require_philox(alg)
    return lambda shape: apply(SEED_TO_STATE, seed)


@export("random.stateless_uniform", shape=distributions.drawn_shape)
def stateless_uniform(
    shape: TensorLike,
    seed: TensorLike,
    minval: TensorLike = 0,
    maxval: TensorLike = None,
    dtype: DTypeLike = dtypes.float32,
    name: Name = None,
    alg: Any = "auto_select",
) -> Tensor:
    """Like `tf.random.uniform`, but the numbers depend only on `seed`, which is two integers.

    For an integer dtype, `minval=None` draws from all of its values.

    >>> print(tf.random.stateless_uniform([2], seed=[1, 2]))
    tf.Tensor([0.8440604  0.19204533], shape=(2,), dtype=float32)
    """
    dtype = dtypes.base(dtype)
    if dtype not in FLOATS | (WORDS if minval is None else INDICES):
        raise ValueError(
            f"Argument `dtype` got invalid value {dtype!r}.\n"
            + tr(
                "Uniform numbers are floats, int32 or int64. With minval=None they can also be uint32 "
                "or uint64."
            )
        )
    with op_scope(name, "stateless_random_uniform", shape, seed, minval, maxval) as name:
        return draw_uniform(_seeded(seed, alg), shape, minval, maxval, dtype, name)


@export("random.stateless_normal", shape=distributions.drawn_shape)
def stateless_normal(
    shape: TensorLike,
    seed: TensorLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = dtypes.float32,
    name: Name = None,
    alg: Any = "auto_select",
) -> Tensor:
    """Like `tf.random.normal`, but the numbers depend only on `seed`, which is two integers.

    >>> print(tf.random.stateless_normal([2], seed=[1, 2]))
    tf.Tensor([0.5441101  0.20738031], shape=(2,), dtype=float32)
    """
    with op_scope(name, "stateless_random_normal", shape, seed, mean, stddev) as name:
        return draw_bell_curve(NORMAL, _seeded(seed, alg), shape, mean, stddev, dtype, name)


@export("random.stateless_truncated_normal", shape=distributions.drawn_shape)
def stateless_truncated_normal(
    shape: TensorLike,
    seed: TensorLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = dtypes.float32,
    name: Name = None,
    alg: Any = "auto_select",
) -> Tensor:
    """Like `tf.random.truncated_normal`, but the numbers depend only on `seed`, which is two integers.

    >>> print(tf.random.stateless_truncated_normal([2], seed=[1, 2]))
    tf.Tensor([0.5441101  0.20738031], shape=(2,), dtype=float32)
    """
    with op_scope(name, "stateless_truncated_normal", shape, seed, mean, stddev) as name:
        return draw_bell_curve(TRUNCATED_NORMAL, _seeded(seed, alg), shape, mean, stddev, dtype, name)


MULTINOMIAL = replace(
    distributions.MULTINOMIAL,
    type="StatelessMultinomial",
    kernel=lambda xp, logits, n, state, dtype: distributions.pick_classes(_stream(xp, state), logits, n),
    inputs={**distributions.MULTINOMIAL.inputs, "state": INTS},
    stateful=False,
    remembers=False,
)


@export("random.stateless_categorical", shape=distributions.samples_shape)
def stateless_categorical(
    logits: TensorLike,
    num_samples: TensorLike,
    seed: TensorLike,
    dtype: DTypeLike = dtypes.int64,
    name: Name = None,
) -> Tensor:
    """Like `tf.random.categorical`, but the classes depend only on `seed`, which is two integers.

    >>> print(tf.random.stateless_categorical(tf.math.log([[0.8, 0.2]]), 8, seed=[1, 2]))
    tf.Tensor([[0 1 0 1 0 0 1 0]], shape=(1, 8), dtype=int64)
    """
    dtype = distributions.index_dtype(dtype)
    with op_scope(name, "stateless_categorical", logits, seed):
        return apply(MULTINOMIAL, logits, num_samples, apply(SEED_TO_STATE, seed), dtype=dtype)


@export(v1=["random.stateless_multinomial"], instead=N_("In 2.x, use tf.random.stateless_categorical."))
def stateless_multinomial(
    logits: TensorLike,
    num_samples: TensorLike,
    seed: TensorLike,
    output_dtype: DTypeLike = dtypes.int64,
    name: Name = None,
) -> Tensor:
    """1.x's name for `tf.random.stateless_categorical`."""
    return stateless_categorical(logits, num_samples, seed, output_dtype, name or "stateless_multinomial")


@export("random.split", since="2.21", shape="`[num, 2]`.")
def split(seed: TensorLike, num: TensorLike = 2, alg: Any = "auto_select") -> Tensor:
    """Make `num` new seeds from one, so that each stateless op can have its own.

    >>> print(tf.random.split([1, 2]).numpy().tolist())
    [[1105988140, 1738052849], [-335576002, 370444179]]
    """
    seed = convert_to_tensor(seed)
    return stateless_uniform([num, 2], seed, None, None, seed.dtype, alg=alg)


@export("random.fold_in", since="2.21", shape="`[2]`.")
def fold_in(seed: TensorLike, data: TensorLike, alg: Any = "auto_select") -> Tensor:
    """Make a new seed from a seed and one integer, such as the number of a training step.

    >>> print(tf.random.fold_in([1, 2], 3))
    tf.Tensor([1105988140          3], shape=(2,), dtype=int32)
    """
    data = convert_to_tensor(data)
    return joining.stack([stateless_uniform([], seed, None, None, data.dtype, alg=alg), data])
