"""Giving each string the number of a bucket, so that text can index a table with no vocabulary."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import ANYTHING, NO_GRADIENT, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common.arguments import as_int
from tflite_edu.ops.strings import hash_functions
from tflite_edu.ops.strings.kernels import as_strings, elementwise_op


def _buckets_shape(x: Dims, num_buckets: int, key: Sequence[int] = (0, 0)) -> Dims:
    """The result has the shape of the input."""
    if num_buckets < 1:
        raise Refusal(
            f"Value for attr 'num_buckets' of {num_buckets} must be at least minimum 1",
            tr("Each string needs a bucket."),
        )
    if len(key) != 2:
        raise Refusal("Key must have 2 elements", tr("The key is {}. Give two integers.", list(key)))
    return x


def _bucket_op(type: str, function: Callable[..., Any]) -> Op:
    def kernel(xp: ArrayModule, x: Array, num_buckets: int, **key: Any) -> Array:
        hashes = hash_functions.hash_each(partial(function, **key), x.ravel())
        return (hashes % num_buckets).reshape(x.shape)

    return elementwise_op(type, kernel, dtypes.int64, _buckets_shape)


FAST = _bucket_op("StringToHashBucketFast", hash_functions.fingerprint)
STRONG = _bucket_op("StringToHashBucketStrong", hash_functions.siphash)
OLD = _bucket_op("StringToHashBucket", hash_functions.murmur)


@export(
    "strings.to_hash_bucket_fast",
    v1=["string_to_hash_bucket_fast", "strings.to_hash_bucket_fast"],
    since={"strings.to_hash_bucket_fast": "1.15"},
)
def to_hash_bucket_fast(input: TensorLike, num_buckets: int, name: Name = None) -> Tensor:
    """A number below `num_buckets` for each string. A string gets the same one on every machine.

    >>> print(tf.strings.to_hash_bucket_fast(["tea", "milk", "tea"], 100))
    tf.Tensor([11 82 11], shape=(3,), dtype=int64)
    """
    return apply(FAST, as_strings(input), name=name, num_buckets=as_int(num_buckets, "num_buckets"))


@export(
    "strings.to_hash_bucket_strong",
    v1=["string_to_hash_bucket_strong", "strings.to_hash_bucket_strong"],
    since={"strings.to_hash_bucket_strong": "1.15"},
)
def to_hash_bucket_strong(
    input: TensorLike, num_buckets: int, key: Sequence[int], name: Name = None
) -> Tensor:
    """Like `to_hash_bucket_fast`, but the buckets cannot be guessed without `key`, a pair of integers.

    >>> print(tf.strings.to_hash_bucket_strong(["tea", "milk", "tea"], 100, [7, 9]))
    tf.Tensor([99 68 99], shape=(3,), dtype=int64)
    """
    key = tuple(as_int(part, "key") for part in key)
    return apply(
        STRONG, as_strings(input), name=name, num_buckets=as_int(num_buckets, "num_buckets"), key=key
    )


@export("strings.to_hash_bucket", v1=[])
def to_hash_bucket(input: TensorLike, num_buckets: int, name: Name = None) -> Tensor:
    """Like `to_hash_bucket_fast`, with an older hash function.

    >>> print(tf.strings.to_hash_bucket(["tea", "milk", "tea"], 100))
    tf.Tensor([77 67 77], shape=(3,), dtype=int64)
    """
    return apply(OLD, as_strings(input), name=name, num_buckets=as_int(num_buckets, "num_buckets"))


@export(v1=["string_to_hash_bucket", "strings.to_hash_bucket"], since={"strings.to_hash_bucket": "1.15"})
def to_hash_bucket_v1(
    string_tensor: TensorLike = None, num_buckets: Any = None, name: Name = None, input: TensorLike = None
) -> Tensor:
    """1.x's `string_to_hash_bucket`."""
    return to_hash_bucket(renamed(input=input, string_tensor=string_tensor), num_buckets, name)


def _hash_together(xp: ArrayModule, *columns: Array, num_buckets: int, hash_key: int) -> Array:
    hashes = hash_key % 2**64
    for x in columns:
        numbers = hash_functions.hash_each(hash_functions.fingerprint, x) if x.dtype == object else x
        hashes = hash_functions.combined(hashes, numbers.astype(np.uint64))
    return hashes % (num_buckets or dtypes.int64.max)


# One bucket for the strings and integers that stand at one place in several vectors.
HASH_TOGETHER = Op(
    "HashTogether",
    _hash_together,
    {"columns": ANYTHING},
    result=dtypes.int64,
    gradient=NO_GRADIENT,
    cpu_only=True,  # The columns may be strings.
)
