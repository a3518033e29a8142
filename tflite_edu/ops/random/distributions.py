"""Random tensors. An op's numbers follow from two seeds: the global one and its own."""

import math
import os
from typing import Any

import numpy as np

from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.primitives.op import DATA, INT, INTS, NO_GRADIENT, Op, Role, Rule, from_attr
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import FLOATS, INDICES, INTEGERS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.grouping import order_of_ids
from tflite_edu.ops.common.methods import is_large
from tflite_edu.ops.math import arithmetic
from tflite_edu.ops.random import philox

_DEFAULT_GLOBAL_SEED = 87654321
_SEED_LIMIT = 2**31 - 1
_DRAWS: dict[str, Any] = {"stateful": True, "random": True, "remembers": True}


@export("random.set_seed", v1=["set_random_seed", "random.set_random_seed"])
def set_seed(seed: float | None) -> None:
    """Set the global seed, and start every random op's sequence afresh.

    >>> tf.random.set_seed(7)
    >>> print(tf.random.uniform([2]))
    tf.Tensor([0.8344538  0.23336661], shape=(2,), dtype=float32)
    """
    seed = seed if seed is None or isinstance(seed, float) else arguments.as_int(seed, "seed")
    if executing_eagerly():
        state.runtime.reseed(seed)
    else:
        get_default_graph().seed = seed


def seeds_for(op_seed: Any) -> tuple[int, int] | None:
    if isinstance(op_seed, philox.FixedSeeds):
        return op_seed
    graph = None if executing_eagerly() else get_default_graph()
    global_seed = state.runtime.seed if graph is None else graph.seed
    if op_seed is None:
        if global_seed is None:
            return None
        op_seed = state.runtime.op_seeds.randint(0, _SEED_LIMIT) if graph is None else graph._next_op_seed()
    first = _DEFAULT_GLOBAL_SEED if global_seed is None else global_seed
    seeds = (int(first % _SEED_LIMIT), arguments.as_int(op_seed, "seed") % _SEED_LIMIT)
    return (0, _SEED_LIMIT) if seeds == (0, 0) else seeds


def _draw(op: Op, *inputs: TensorLike, seed: int | None, name: Name = None, **attrs: Any) -> Tensor:
    seeds = seeds_for(seed)
    if executing_eagerly():  # Calls with the same seeds share one stream, and each goes on from the last.
        key = (op.type, seeds, *attrs.values())
        attrs["memory"] = {} if seed is None else state.runtime.eager_memory.setdefault(key, {})
    return apply(op, *inputs, name=name, _seeds=seeds, **attrs)


def as_shape(shape: TensorLike) -> Tensor:
    is_empty = isinstance(shape, list | tuple) and not shape
    return convert_to_tensor(shape, dtypes.int32 if is_empty else None, name="shape")


def _reserve(xp: ArrayModule, seeds: tuple[int, int] | None, memory: Memory, steps: int) -> philox.Stream:
    start = 0 if isinstance(seeds, philox.FixedSeeds) else memory.get("used", 0)
    memory["used"] = start + steps
    return philox.Stream(xp, seeds or (int.from_bytes(os.urandom(8)), 0), start)


def drawn_shape(shape: list[Size] | None, *bounds: Dims, **_attrs: object) -> Dims:
    """The result has the shape that is asked for, as far as that is known."""
    for bound in bounds:
        dims.with_rank(bound, 0, "minval and maxval")
    return dims.sizes(shape)


def _distribution(type: str, method: Rule, **bounds: Role) -> Op:
    def kernel(
        xp: ArrayModule, shape: list[int], *limits: Array, dtype: DType, _seeds: Any, memory: Memory
    ) -> Array:
        stream = _reserve(xp, _seeds, memory, math.prod(shape) * philox.RESERVED)
        return method(stream, math.prod(shape), dtype, *limits).reshape(shape)

    inputs = {"shape": INTS, **bounds}
    return Op(type, kernel, inputs, INDICES, drawn_shape, from_attr, **_DRAWS)


def integers_between(stream: philox.Stream, count: int, dtype: DType, low: Array, high: Array) -> Array:
    if count and int(low) >= int(high):
        raise Refusal(
            f"Need minval < maxval, got {int(low)} >= {int(high)}", tr("maxval itself is never drawn.")
        )
    words, span = stream.integers(count, dtype), max(1, int(high) - int(low))
    words -= words // span * span  # NumPy divides by one number far faster than it finds remainders.
    return words.astype(dtype._numpy) + low


UNIFORM = _distribution("RandomUniform", philox.Stream.uniform)
UNIFORM_INT = _distribution("RandomUniformInt", integers_between, minval=DATA, maxval=DATA)


@export("random.uniform", v1=["random_uniform", "random.uniform"], shape=drawn_shape)
def uniform(
    shape: TensorLike,
    minval: TensorLike = 0,
    maxval: TensorLike = None,
    dtype: DTypeLike = dtypes.float32,
    seed: int | None = None,
    name: Name = None,
) -> Tensor:
    """Numbers spread evenly from `minval` up to, but not including, `maxval`, which for floats defaults to 1.

    >>> tf.random.set_seed(1)
    >>> print(tf.random.uniform([5], 1, 7, tf.int32))
    tf.Tensor([1 4 4 6 1], shape=(5,), dtype=int32)
    """
    dtype = dtypes.base(dtype)
    if dtype not in FLOATS | INDICES or (maxval is None and dtype.is_integer):
        raise ValueError(
            f"Invalid dtype {dtype!r}, or no maxval for it.\n"
            + tr("Uniform numbers are floats, or int32 or int64 with a maxval.")
        )
    with op_scope(name, "random_uniform", shape, minval, maxval) as name:
        shape = as_shape(shape)
        low = convert_to_tensor(minval, dtype, name="min")
        high = convert_to_tensor(1 if maxval is None else maxval, dtype, name="max")
        if dtype.is_integer:
            return _draw(UNIFORM_INT, shape, low, high, seed=seed, name=name, dtype=dtype)
        return arithmetic.add(_draw(UNIFORM, shape, seed=seed, dtype=dtype) * (high - low), low, name)


def _bell_curve(
    op: Op,
    shape: TensorLike,
    mean: TensorLike,
    stddev: TensorLike,
    dtype: DTypeLike,
    seed: int | None,
    name: str,
) -> Tensor:
    dtype = dtypes.one_of(dtype, FLOATS, "dtype")
    with op_scope(name, name, shape, mean, stddev) as scope:
        shape = as_shape(shape)
        mean = convert_to_tensor(mean, dtype, name="mean")
        stddev = convert_to_tensor(stddev, dtype, name="stddev")
        return arithmetic.add(_draw(op, shape, seed=seed, dtype=dtype) * stddev, mean, scope)


NORMAL = _distribution("RandomStandardNormal", philox.Stream.normal)


@export("random.normal", v1=["random_normal", "random.normal"], shape=drawn_shape)
def normal(
    shape: TensorLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = dtypes.float32,
    seed: int | None = None,
    name: Name = None,
) -> Tensor:
    """Numbers from a bell curve.

    >>> tf.random.set_seed(1)
    >>> print(tf.random.normal([2], mean=170.0, stddev=10.0))
    tf.Tensor([158.9878  185.45752], shape=(2,), dtype=float32)
    """
    return _bell_curve(NORMAL, shape, mean, stddev, dtype, seed, name or "random_normal")


TRUNCATED_NORMAL = _distribution("TruncatedNormal", philox.Stream.truncated_normal)


@export("random.truncated_normal", v1=["truncated_normal", "random.truncated_normal"], shape=drawn_shape)
def truncated_normal(
    shape: TensorLike,
    mean: TensorLike = 0.0,
    stddev: TensorLike = 1.0,
    dtype: DTypeLike = dtypes.float32,
    seed: int | None = None,
    name: Name = None,
) -> Tensor:
    """Numbers from a bell curve, drawn again whenever they fall more than two `stddev` from the mean.

    >>> tf.random.set_seed(1)
    >>> print(tf.random.truncated_normal([2]))
    tf.Tensor([-1.1012203  1.5457517], shape=(2,), dtype=float32)
    """
    return _bell_curve(TRUNCATED_NORMAL, shape, mean, stddev, dtype, seed, name or "truncated_normal")


def _swapped_in_turn(partners: np.ndarray) -> np.ndarray:
    """Fisher and Yates: step `i` swaps element `i` with a partner from `i` on."""
    order = list(range(len(partners)))
    for i, j in enumerate(partners.tolist()):
        order[i], order[j] = order[j], order[i]
    return np.array(order)


def _swapped_at_once(partners: np.ndarray) -> np.ndarray:
    """The same order, with no loop over the steps.

    A step gets its partner's own element, unless an earlier step had that partner too. Then it gets what the
    latest such step gave away, which that step may in its turn have been given.
    """
    given_away = np.arange(len(partners))
    given_away[partners] = np.arange(len(partners))  # Of several writes, the last stays.
    while not np.array_equal(further_back := given_away.take(given_away), given_away):
        given_away = further_back
    steps = order_of_ids(np, partners)
    repeats = np.flatnonzero(np.diff(partners.take(steps)) == 0)
    order = partners.copy()
    order[steps.take(repeats + 1)] = given_away.take(steps.take(repeats))
    return order


def _shuffle(xp: ArrayModule, x: Array, _seeds: Any, memory: Memory) -> Array:
    if x.size <= 1 or len(x) == 1:
        return x
    words, steps = _reserve(np, _seeds, memory, (len(x) + 2) // 4).words(len(x)), np.arange(len(x))
    partners = steps + (words % (len(x) - steps).astype(np.uint32)).astype(np.intp)
    order = _swapped_at_once(partners) if is_large(np, partners) else _swapped_in_turn(partners)
    return xp.take(x, xp.asarray(order), 0)


SHUFFLE = Op("RandomShuffle", _shuffle, {"value": DATA}, gradient=NO_GRADIENT, **_DRAWS)


@export("random.shuffle", v1=["random_shuffle", "random.shuffle"])
def shuffle(value: TensorLike, seed: int | None = None, name: Name = None) -> Tensor:
    """Put the rows in a random order.

    >>> tf.random.set_seed(1)
    >>> print(tf.random.shuffle([1, 2, 3, 4, 5]))
    tf.Tensor([3 1 2 5 4], shape=(5,), dtype=int32)
    """
    return _draw(SHUFFLE, value, seed=seed, name=name)


def samples_shape(logits: Dims, count: Size, *_seed: object, **_attrs: object) -> Dims:
    """A row for each row of `logits`, with `num_samples` columns."""
    rows, _ = dims.with_rank(logits, 2, "logits", f"logits should be a matrix, got shape {dims.show(logits)}")
    return dims.sizes([rows, count])


def pick_classes(stream: philox.Stream, logits: Array, count: int) -> Array:
    """Lay the classes' weights end to end along a line, and see where uniform numbers fall on it."""
    xp, (rows, classes) = stream.xp, logits.shape
    if not classes:
        raise Refusal("num_classes should be positive, got 0", tr("`logits` needs a column for each class."))
    logits = xp.where(xp.isfinite(logits), logits.astype(np.float64), -np.inf)
    weights = xp.where(xp.isfinite(logits), xp.exp(logits - logits.max(axis=1, keepdims=True)), 0)
    ends = weights.cumsum(axis=1)
    points = stream.uniform(rows * count, dtypes.float64).reshape(rows, count) * ends[:, -1:]
    passed = xp.zeros((rows, count), np.int64)  # How many classes end before each point.
    for power in reversed(range(classes.bit_length())):  # A binary search, for all the points at once.
        further = xp.minimum(passed + 2**power, classes)
        passed = xp.where(xp.take_along_axis(ends, further - 1, 1) <= points, further, passed)
    return passed


def index_dtype(dtype: DTypeLike | None) -> DType:
    chosen = dtypes.base(dtype or dtypes.int64)
    if chosen not in INDICES:
        raise ValueError(
            f"Argument `dtype` got invalid value {chosen!r}.\n" + tr("A class is an int32 or an int64.")
        )
    return chosen


def _multinomial(
    xp: ArrayModule, logits: Array, count: int, dtype: DType, _seeds: Any, memory: Memory
) -> Array:
    for_each_row = 2 * 4 * math.ceil(count / 4)  # Two words for each sample, and whole blocks of four.
    stream = _reserve(xp, _seeds, memory, len(logits) * for_each_row * philox.RESERVED)
    return pick_classes(stream, logits, count)


MULTINOMIAL = Op(
    "Multinomial",
    _multinomial,
    {"logits": DATA, "num_samples": INT},
    FLOATS,
    samples_shape,
    from_attr,
    NO_GRADIENT,
    also_admits=INTEGERS,
    **_DRAWS,
)


@export("random.categorical")
def categorical(
    logits: TensorLike,
    num_samples: TensorLike,
    dtype: DTypeLike | None = None,
    seed: int | None = None,
    name: Name = None,
) -> Tensor:
    """For each row, draw classes with the chances `softmax(logits)`. Give it logarithms, not the chances.

    >>> tf.random.set_seed(1)
    >>> print(tf.random.categorical(tf.math.log([[0.8, 0.2]]), 8))
    tf.Tensor([[0 0 0 1 0 0 0 0]], shape=(1, 8), dtype=int64)
    """
    with op_scope(name, "categorical", logits):
        return _draw(MULTINOMIAL, logits, num_samples, seed=seed, dtype=index_dtype(dtype))


@export(v1=["multinomial", "random.multinomial"], instead=N_("In 2.x, use tf.random.categorical."))
def multinomial(
    logits: TensorLike,
    num_samples: TensorLike,
    seed: int | None = None,
    name: Name = None,
    output_dtype: DTypeLike | None = None,
) -> Tensor:
    """1.x's name for `tf.random.categorical`."""
    return categorical(logits, num_samples, output_dtype, seed, name or "multinomial")
