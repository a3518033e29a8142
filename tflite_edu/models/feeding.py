"""Turning what `fit` is given into batches. Each batch is `(x,)`, `(x, y)` or `(x, y, sample_weight)`."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import tflite_edu as tf
from tflite_edu.core.call_site import warn
from tflite_edu.core.values import nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.locale import tr
from tflite_edu.models.names import keras


@keras("utils.unpack_x_y_sample_weight")
def unpack_x_y_sample_weight(data: Any) -> tuple[Any, Any, Any]:
    """The three parts of a batch, with None for those that it lacks.

    >>> tf.keras.utils.unpack_x_y_sample_weight(("inputs", "labels"))
    ('inputs', 'labels', None)
    """
    parts = tuple(data) if isinstance(data, list | tuple) else (data,)
    if not 1 <= len(parts) <= 3:
        raise ValueError(
            "Data is expected to be `x`, `(x, y)` or `(x, y, sample_weight)`.\n"
            + tr("It has {} parts.", len(parts))
        )
    x, y, sample_weight = (*parts, None, None)[:3]
    return x, y, sample_weight


def _as_tensor(array: Any) -> Any:
    if array is None or isinstance(array, tf.RaggedTensor | tf.SparseTensor):
        return array
    if not hasattr(array, "__array__"):
        raise ValueError(
            f"Unrecognized data type: {type(array).__name__}\n"
            + tr(
                "A list means several inputs, not several examples. Make the data a NumPy array, with "
                "np.array."
            )
        )
    array = np.asarray(array)
    return tf.convert_to_tensor(array.astype("float32") if array.dtype == "float64" else array)


def as_tensors(arrays: Structure) -> tuple[Structure, int]:
    """With the number of examples."""
    tensors = nest.map_leaves(_as_tensor, arrays)
    counts = [x.shape[0] if x.shape.rank else 0 for x in nest.flatten(tensors) if x is not None]
    if len(set(counts)) != 1 or not counts[0]:
        raise ValueError(
            "Data cardinality is ambiguous. Make sure all arrays contain the same number of samples.\n"
            + tr("Their first sizes are {}. Each array needs one row for each example.", counts)
        )
    return tensors, counts[0]


def split(data: Structure, share: float) -> tuple[Structure, Structure]:
    """The last `share` of the examples are for validation. They are set aside before any shuffling."""
    if isinstance(data[0], tf.data.Dataset | Iterator):
        raise ValueError(
            "`validation_split` is only supported for tensors or NumPy arrays.\n"
            + tr("Give validation_data.")
        )
    tensors, count = as_tensors(data)
    if not 0 < (cut := math.floor(count * (1 - share))) < count:
        raise ValueError(
            f"{count} samples cannot be split by `validation_split={share}`.\n"
            + tr("One part would be empty.")
        )
    return _rows(tensors, tf.range(cut)), _rows(tensors, tf.range(cut, count))


class Batches:
    """Each loop over it is one epoch. With `steps`, the next epoch goes on where this one stopped.

    If an epoch ends with the last batch, the next starts from the first. That needs the number of batches.
    """

    def __init__(
        self,
        data: Structure,
        size: int | None,
        steps: int | None,
        shuffle: bool = False,
        class_weight: Any = None,
    ) -> None:
        x, *others = data
        self._class_weight, self._steps = class_weight, steps
        self._remaining: Iterator[Any] | None = None
        self._used = 0  # How many batches were taken from `_remaining`.
        self._source: Any = None  # A dataset or a generator, unless the data are arrays.
        if class_weight and others[-1] is not None:
            raise ValueError(
                "You cannot use `class_weight` and `sample_weight` at the same time.\n" + tr("Choose one.")
            )
        if isinstance(x, tf.data.Dataset | Iterator):
            if any(each is not None for each in others):
                raise ValueError(
                    "When providing `x` as a dataset or a generator, `y` should not be passed.\n"
                    + tr("Its elements must be pairs, (x, y).")
                )
            count = int(x.cardinality()) if isinstance(x, tf.data.Dataset) else tf.data.UNKNOWN_CARDINALITY
            if count == tf.data.INFINITE_CARDINALITY and steps is None:
                raise ValueError(
                    "The dataset never ends, and so neither would an epoch.\n"
                    + tr("Say how many steps to take.")
                )
            self._source = x
            self._available = count if count >= 0 else None
            self.count = steps or self._available
            return
        if size is not None and size < 1:
            raise ValueError("`batch_size` must be positive.\n" + tr("It is {}.", size))
        while data[-1] is None:
            data = data[:-1]
        self._tensors, self._examples = as_tensors(tuple(data))
        self._size, self._shuffle = size or 32, shuffle
        self._available = math.ceil(self._examples / self._size)
        self.count = steps or self._available

    def _slices(self) -> Iterator[Any]:
        order = tf.range(self._examples)
        order = tf.random.shuffle(order) if self._shuffle else order
        for first in range(0, self._examples, self._size):
            yield _rows(self._tensors, order[first : first + self._size])

    def __iter__(self) -> Iterator[Any]:
        if self._remaining is None or self._steps is None or self._used == self._available:
            self._remaining = self._slices() if self._source is None else iter(self._source)
            self._used = 0
        taken = 0
        for batch in itertools.islice(self._remaining, self._steps):
            taken += 1
            self._used += 1
            yield self._weighted(
                nest.map_leaves(lambda x: _as_tensor(x) if isinstance(x, np.ndarray) else x, batch)
            )
        if taken < (self._steps or 1):
            self._remaining = None
            warn(
                tr("Your input ran out of data, so this epoch ended early. A dataset can `repeat()`."),
                UserWarning,
            )

    def _weighted(self, batch: Any) -> Any:
        if not self._class_weight:
            return batch
        x, y, _ = unpack_x_y_sample_weight(batch)
        labels = np.argmax(y, -1) if y.shape.rank > 1 and y.shape[-1] > 1 else np.ravel(y)
        return (
            x,
            y,
            tf.constant([self._class_weight.get(round(label), 1.0) for label in labels.tolist()], tf.float32),
        )


def _rows(tensors: Structure, chosen: Any) -> Structure:
    def pick(x: Any) -> Any:
        if isinstance(x, tf.SparseTensor):
            return tf.sparse.from_dense(pick(tf.sparse.to_dense(x)))
        return None if x is None else tf.gather(x, chosen)

    return nest.map_leaves(pick, tensors)
