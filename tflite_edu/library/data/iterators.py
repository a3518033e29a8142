"""Iterators: a place in a dataset, which moves on with each `next`."""

import collections.abc
import itertools
import zlib
from collections.abc import Hashable, Sequence
from typing import Any, Self

from tflite_edu.core.call_site import warn
from tflite_edu.core.context import executing_eagerly, overridden
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import FailedPreconditionError, OutOfRangeError
from tflite_edu.core.exports import export
from tflite_edu.core.graph.steps import Memory
from tflite_edu.core.primitives.op import NO_GRADIENT, Op
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor
from tflite_edu.core.variables.variable import Variable
from tflite_edu.library.data import functions
from tflite_edu.library.data.handles import HANDLE, Handled, Held, new_handle, when_run
from tflite_edu.library.data.streams import ElementStream
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import N_, tr
from tflite_edu.ops.sparse.sparse_ops import to_dense
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor


class Cursor(Held):
    def __init__(self, stream: ElementStream | None = None) -> None:
        self._start(stream)

    def _start(self, stream: ElementStream | None) -> None:
        self._stream, self._remaining = stream, None if stream is None else iter(stream)
        self._ahead: list[Structure] = []
        self._memory: Memory = {}
        self._taken = 0
        self._last: Structure = None

    def begin(self, stream: ElementStream, again: bool) -> Self:
        if again or self._remaining is None:
            self._start(stream)
        return self

    def position(self) -> list[int]:
        """How many elements were taken, and a checksum of the last."""
        return [self._taken, zlib.crc32(repr(self._last).encode())]

    def seek(self, position: list[int]) -> None:
        """A Python generator cannot be saved, so take as many elements again."""
        if position[0] < self._taken:
            self._start(self._stream)
        while self._taken < position[0] and self.has_next():
            self.next()
        if self.position() != position:
            warn(
                tr(
                    "The iterator was saved after {} elements, but it gives other ones now. TensorFlow "
                    "would go on with the saved order. For that, give `shuffle` a seed, and restore "
                    "into a new dataset's iterator.",
                    position[0],
                ),
                UserWarning,
            )

    def has_next(self) -> bool:
        """It finds out by fetching the element, and keeps that for `next`."""
        if self._remaining is None:
            message = "GetNext() failed because the iterator has not been initialized.\n" + tr(
                "Run its `initializer`."
            )
            raise FailedPreconditionError(None, None, message)
        if not self._ahead:
            outer = functions.memory.set(self._memory)
            try:
                self._ahead += itertools.islice(self._remaining, 1)
            finally:
                functions.memory.reset(outer)
        return bool(self._ahead)

    def next(self) -> Structure:
        if not self.has_next():
            raise OutOfRangeError(
                None, None, "End of sequence\n" + tr("All the elements are used. `repeat` gives more.")
            )
        self._taken, self._last = self._taken + 1, self._ahead.pop()
        return nest.map_leaves(lambda x: x, self._last)  # A copy, since a cache may hold the same dict.


class HandledSpec(TypeSpec):
    """What the specs of datasets and iterators share. Their own shape is that of a handle."""

    def __init__(self, element_spec: Structure) -> None:
        self._describe((), dtypes.variant)
        self.element_spec = element_spec

    @property
    def _kind(self) -> Hashable:
        return self._value_type, repr(nest.map_leaves(repr, self.element_spec))

    def _component_specs(self) -> list[TensorSpec]:
        return [HANDLE]

    def _assemble(self, components: Sequence[Tensor]) -> Any:
        return self._value_type(components[0], self.element_spec)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.element_spec!r}, {self.shape!r})"


@export("data.Iterator", since="1.6")
class Iterator(Handled, Trackable, collections.abc.Iterator[Any]):
    """What `iter(dataset)` gives. A `tf.function` can take one as an argument, and call `next` on it.

    >>> numbers = iter(tf.data.Dataset.range(3))
    >>> print(next(numbers).numpy(), next(numbers).numpy())
    0 1
    """

    _how_to_densify = N_("An iterator is no tensor. next(iterator) gives one.")

    def __init__(self, handle: Tensor, element_spec: Structure) -> None:
        self.handle, self.element_spec = handle, element_spec

    def get_next(self, name: Name = None) -> Structure:
        """The next element. After the last, it raises `tf.errors.OutOfRangeError`."""
        return when_run("IteratorGetNext", lambda x: x._value.next(), [self.handle], self.element_spec)

    def _has_next(self) -> Tensor:
        flag = TensorSpec((), dtypes.bool_)
        return when_run(
            "IteratorHasNext", lambda x: convert_to_tensor(x._value.has_next()), [self.handle], flag
        )

    def __next__(self) -> Structure:
        if executing_eagerly():
            with overridden(listeners=()):
                if not self.handle._value.has_next():
                    raise StopIteration
        return self.get_next()

    def _spec(self) -> TypeSpec:
        return IteratorSpec(self.element_spec)

    def _tracked_children(self) -> dict[str, Any]:
        cursor = self._cursor()
        if cursor is None:
            return {}
        if "_position" not in vars(self):
            vars(self)["_position"] = Variable([0, 0], False, dtype=dtypes.int64)
        self._position.assign(cursor.position())
        return {"position": self._position}

    def _after_restore(self) -> None:
        if cursor := self._cursor():
            with overridden(listeners=()):
                cursor.seek(self._position.numpy().tolist())

    def _cursor(self) -> Cursor | None:
        return self.handle._value if isinstance(self.handle, EagerTensor) else None


@export("data.IteratorSpec", v1=[])
class IteratorSpec(HandledSpec):
    """A kind of iterator.

    >>> tf.data.IteratorSpec(tf.TensorSpec([], tf.int64)).is_compatible_with(iter(tf.data.Dataset.range(3)))
    True
    """

    _value_type = value_type = Iterator


def _as_array(part: Any) -> Any:
    """As in TensorFlow, a sparse tensor is written out in full."""
    if isinstance(part, SparseTensor):
        part = to_dense(part, validate_indices=False)
    return part.numpy()


class NumpyIterator:
    def __init__(self, iterator: Iterator) -> None:
        self._iterator = iterator

    def __iter__(self) -> "NumpyIterator":
        return self

    def __next__(self) -> Structure:
        return nest.map_leaves(_as_array, next(self._iterator))

    next = __next__


# Each session keeps a cursor of its own for the node.
_SESSION_CURSOR = Op(
    "IteratorV2",
    lambda memory: memory.setdefault("cursor", Cursor()),
    {},
    shape=dims.scalar,
    result=dtypes.variant,
    gradient=NO_GRADIENT,
    stateful=True,
    remembers=True,
    raw=True,
)


@export(
    v1=["data.make_one_shot_iterator"], since="1.15", instead=N_("In 2.x, write `for element in dataset`.")
)
def make_one_shot_iterator(dataset: Any) -> Iterator:
    """1.x's way to loop: each `sess.run` of its `get_next()` gives the next element."""
    if executing_eagerly():
        return iter(dataset)
    handle = new_handle(
        "OneShotIterator", lambda x, y: x.begin(y, again=False), apply(_SESSION_CURSOR), dataset.handle
    )
    return Iterator(handle, dataset.element_spec)


@export(
    v1=["data.make_initializable_iterator"],
    since="1.15",
    instead=N_("In 2.x, write `for element in dataset`."),
)
def make_initializable_iterator(dataset: Any, shared_name: Name = None) -> Iterator:
    """1.x's iterator that starts again, with new feeds, whenever its `initializer` is run."""
    if executing_eagerly():
        raise RuntimeError(
            "`make_initializable_iterator()` is not supported in eager mode.\n"
            + tr("Write `for element in dataset`.")
        )
    iterator: Any = Iterator(apply(_SESSION_CURSOR), dataset.element_spec)
    iterator.initializer = new_handle(
        "MakeIterator", lambda x, y: x.begin(y, again=True), iterator.handle, dataset.handle
    ).op
    return iterator
