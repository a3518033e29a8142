"""Recipes for a variable's first value. Each is called with a shape, and perhaps a dtype."""

import math
from typing import Any

from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DType, DTypeLike
from tflite_edu.core.values.shapes import ShapeLike
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.ops.array import creation
from tflite_edu.ops.random import distributions, philox


class Initializer:
    """Makes a tensor of any shape on request."""

    dtype: DTypeLike = dtypes.float32
    seed: int | None = None
    _is_1_x = False

    def _seed(self) -> Any:
        """In 2.x a seeded initializer gives the same numbers every time, whatever the global seed is."""
        return self.seed if self._is_1_x or self.seed is None else philox.FixedSeeds.scrambled(self.seed)

    def __call__(
        self, shape: ShapeLike, dtype: DTypeLike | None = None, partition_info: object = None
    ) -> Tensor:
        unsupported("an initializer", partition_info=partition_info)
        return self._make(creation.full_shape(shape), dtypes.base(dtype or self.dtype))

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        raise NotImplementedError


@export("constant_initializer", v1=[])
class Constant(Initializer):
    """Fills the shape with one value, or arranges a list of values in it.

    >>> print(tf.constant_initializer(3)([2]))
    tf.Tensor([3. 3.], shape=(2,), dtype=float32)
    """

    def __init__(self, value: Any = 0, support_partition: bool = False) -> None:
        unsupported("tf.constant_initializer", support_partition=support_partition)
        self.value = value

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return creation.constant(self.value, dtype, shape)


@export("zeros_initializer", v1=[])
class Zeros(Constant):
    """Fills the shape with zeros.

    >>> print(tf.zeros_initializer()([2]))
    tf.Tensor([0. 0.], shape=(2,), dtype=float32)
    """

    def __init__(self) -> None:
        super().__init__(False)


@export("ones_initializer", v1=[])
class Ones(Constant):
    """Fills the shape with ones.

    >>> print(tf.ones_initializer()([2]))
    tf.Tensor([1. 1.], shape=(2,), dtype=float32)
    """

    def __init__(self) -> None:
        super().__init__(True)


@export("random_normal_initializer", v1=[])
class RandomNormal(Initializer):
    """Draws from a bell curve.

    >>> tf.random_normal_initializer()([2, 3]).shape
    TensorShape([2, 3])
    """

    def __init__(self, mean: float = 0.0, stddev: float = 0.05, seed: int | None = None) -> None:
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return distributions.normal(shape, self.mean, self.stddev, dtype, self._seed())


@export("random_uniform_initializer", v1=[])
class RandomUniform(Initializer):
    """Draws evenly from a range.

    >>> tf.random_uniform_initializer()([2, 3]).shape
    TensorShape([2, 3])
    """

    def __init__(self, minval: float = -0.05, maxval: float | None = 0.05, seed: int | None = None) -> None:
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return distributions.uniform(shape, self.minval, self.maxval, dtype, self._seed())


@export(v1=["constant_initializer"])
class ConstantV1(Constant):
    """1.x's `constant_initializer`, which has a dtype, and repeats the last of too few values."""

    def __init__(self, value: Any = 0, dtype: DTypeLike = dtypes.float32, verify_shape: bool = False) -> None:
        self.value, self.dtype, self.verify_shape = value, dtype, verify_shape

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return creation.constant_v1(self.value, dtype, shape, verify_shape=self.verify_shape)


@export(v1=["zeros_initializer"])
class ZerosV1(Zeros):
    """1.x's `zeros_initializer`, which has a dtype."""

    def __init__(self, dtype: DTypeLike = dtypes.float32) -> None:
        super().__init__()
        self.dtype = dtype


@export(v1=["ones_initializer"])
class OnesV1(Ones):
    """1.x's `ones_initializer`, which has a dtype."""

    def __init__(self, dtype: DTypeLike = dtypes.float32) -> None:
        super().__init__()
        self.dtype = dtype


@export(v1=["random_normal_initializer"])
class RandomNormalV1(RandomNormal):
    """1.x's `random_normal_initializer`, whose default spread is 1, not 0.05."""

    _is_1_x = True

    def __init__(
        self,
        mean: float = 0.0,
        stddev: float = 1.0,
        seed: int | None = None,
        dtype: DTypeLike = dtypes.float32,
    ) -> None:
        super().__init__(mean, stddev, seed)
        self.dtype = dtype


@export(v1=["random_uniform_initializer"])
class RandomUniformV1(RandomUniform):
    """1.x's `random_uniform_initializer`, whose default range is from 0 to 1."""

    _is_1_x = True

    def __init__(
        self,
        minval: float = 0,
        maxval: float | None = None,
        seed: int | None = None,
        dtype: DTypeLike = dtypes.float32,
    ) -> None:
        super().__init__(minval, maxval, seed)
        self.dtype = dtype


@export(v1=["truncated_normal_initializer"])
class TruncatedNormal(RandomNormalV1):
    """Draws from a bell curve without its tails.

    >>> tf.compat.v1.truncated_normal_initializer(stddev=0.1)([2, 3]).shape
    TensorShape([2, 3])
    """

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return distributions.truncated_normal(shape, self.mean, self.stddev, dtype, self.seed)


@export(v1=["glorot_uniform_initializer"], since="1.6")
class GlorotUniform(Initializer):
    """Draws from a range that narrows as a layer grows, so that signals keep their size. 1.x's default.

    >>> tf.compat.v1.glorot_uniform_initializer()([2, 3]).shape
    TensorShape([2, 3])
    """

    def __init__(self, seed: int | None = None, dtype: DTypeLike = dtypes.float32) -> None:
        self.seed, self.dtype = seed, dtype

    def _make(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        inputs, outputs = shape[-2:] if len(shape) > 1 else (math.prod(shape),) * 2
        limit = math.sqrt(3 / max(1, (inputs + outputs) * math.prod(shape[:-2]) / 2))
        return distributions.uniform(shape, -limit, limit, dtype, self.seed)
