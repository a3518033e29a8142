"""`TensorShape`, the public face of a static shape, and 1.x's `Dimension`."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from tflite_edu.core.context import state
from tflite_edu.core.errors import quoted
from tflite_edu.core.exports import export
from tflite_edu.core.values import dims as rules
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.locale import tr

ShapeLike = Any  # A TensorShape, a list or a tensor of sizes in which None is unknown, or None itself.


def _size(value: Any) -> Size:
    if type(value) is int and value >= 0:
        return value
    if isinstance(value, Dimension):
        return value.value
    if value is None:
        return None
    try:
        size = operator.index(value)
    except (TypeError, AttributeError):
        raise TypeError(
            "Dimension value must be integer or None or have an __index__ method, got "
            f"{quoted(value)}\n"
            + tr("A static shape holds whole numbers, and None for a size that is not known.")
        ) from None
    if size < 0:
        raise ValueError(
            f"Dimension {size} must be >= 0\n" + tr("In a static shape, write None for an unknown size.")
        )
    return size


def _lifted(function: Callable[[int, int], Any], reflected: bool = False) -> Callable[..., Any]:
    """An operator on Dimensions: anything that involves an unknown size is unknown."""

    def method(self: "Dimension", other: Any) -> Any:
        try:
            a, b = self.value, _size(other)
        except (TypeError, ValueError):
            return NotImplemented
        is_comparison = isinstance(function(1, 1), bool)
        result = None if a is None or b is None else function(b, a) if reflected else function(a, b)
        return result if is_comparison else Dimension(result)

    return method


@export(v1=["Dimension"])
class Dimension:
    """The size of one axis in 1.x, where `shape[0]` is this wrapper and `.value` is the int or None."""

    def __init__(self, value: Any) -> None:
        self.value = _size(value)

    def __index__(self) -> int:
        if self.value is None:
            raise TypeError(
                "__int__ returned non-int (type NoneType)\n"
                + tr(
                    "This size is not known until the graph runs. tf.shape(tensor)[axis] gives it as a "
                    "tensor."
                )
            )
        return self.value

    __int__ = __index__
    __add__ = __radd__ = _lifted(operator.add)
    __mul__ = __rmul__ = _lifted(operator.mul)
    __sub__, __rsub__ = _lifted(operator.sub), _lifted(operator.sub, True)
    __floordiv__, __rfloordiv__ = _lifted(operator.floordiv), _lifted(operator.floordiv, True)
    __mod__, __rmod__ = _lifted(operator.mod), _lifted(operator.mod, True)
    __eq__, __ne__ = _lifted(operator.eq), _lifted(operator.ne)
    __lt__, __le__ = _lifted(operator.lt), _lifted(operator.le)
    __gt__, __ge__ = _lifted(operator.gt), _lifted(operator.ge)

    def is_compatible_with(self, other: ShapeLike) -> bool:
        return rules.compatible((self.value,), (_size(other),))

    def __repr__(self) -> str:
        return f"Dimension({self.value})"

    def __str__(self) -> str:
        return "?" if self.value is None else str(self.value)


def as_dims(shape: ShapeLike) -> Dims:
    """Read whatever a user may pass as a static shape."""
    if isinstance(shape, TensorShape):
        return shape._dims
    if shape is None:
        return None
    try:
        parts = list(shape)
    except TypeError:
        parts = [shape]
    return tuple(map(_size, parts))


@export("TensorShape")
class TensorShape:
    """What is known of a tensor's shape without computing the tensor.

    >>> tf.TensorShape([None, 3]).merge_with([2, None])
    TensorShape([2, 3])
    """

    def __init__(self, dims: ShapeLike) -> None:
        self._dims = as_dims(dims)

    @property
    def rank(self) -> int | None:
        return None if self._dims is None else len(self._dims)

    ndims = rank

    @property
    def dims(self) -> list[Dimension] | None:
        return None if self._dims is None else [Dimension(size) for size in self._dims]

    def _known(self, phrase: str) -> tuple[Size, ...]:
        if self._dims is None:
            raise ValueError(f"{phrase}\n" + tr("Not even the rank is known. Give the placeholder a shape."))
        return self._dims

    def as_list(self) -> list[Any]:
        return list(self._known("as_list() is not defined on an unknown TensorShape."))

    def num_elements(self) -> int | None:
        return rules.count(self._dims)

    def is_fully_defined(self) -> bool:
        return rules.is_full(self._dims)

    def is_compatible_with(self, other: ShapeLike) -> bool:
        return rules.compatible(self._dims, as_dims(other))

    def assert_is_compatible_with(self, other: ShapeLike) -> None:
        if not self.is_compatible_with(other):
            verdict = "incompatible" if state.runtime.release.is_v2 else "not compatible"
            raise ValueError(
                f"Shapes {self} and {TensorShape(other)} are {verdict}\n"
                + tr(
                    "No tensor can have both: the ranks must be equal, and so must every size that both know."
                )
            )

    def assert_is_fully_defined(self) -> None:
        if not self.is_fully_defined():
            raise ValueError(
                f"Shape {self} is not fully defined\n" + tr("tf.shape(tensor) gives the sizes at run time.")
            )

    def assert_has_rank(self, rank: int) -> None:
        if self.rank not in (None, rank):
            raise ValueError(f"Shape {self} must have rank {rank}\n" + tr("Its rank is {}.", self.rank))

    def with_rank(self, rank: int) -> "TensorShape":
        self.assert_has_rank(rank)
        return self.merge_with(rules.unknown(rank))

    def with_rank_at_least(self, rank: int) -> "TensorShape":
        if self.rank is not None and self.rank < rank:
            raise ValueError(
                f"Shape {self} must have rank at least {rank}\n" + tr("Its rank is {}.", self.rank)
            )
        return self

    def merge_with(self, other: ShapeLike) -> "TensorShape":
        self.assert_is_compatible_with(other)
        return TensorShape(rules.merge(self._dims, as_dims(other), ""))

    def most_specific_compatible_shape(self, other: ShapeLike) -> "TensorShape":
        return TensorShape(rules.common(self._dims, as_dims(other)))

    def concatenate(self, other: ShapeLike) -> "TensorShape":
        return TensorShape(rules.joined(self._dims, as_dims(other)))

    __add__ = concatenate

    def __radd__(self, other: ShapeLike) -> "TensorShape":
        return TensorShape(other).concatenate(self)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            if self._dims is not None:
                return TensorShape(self._dims[key])
            start, stop = key.start or 0, key.stop
            return TensorShape(None if stop is None or min(start, stop) < 0 else (None,) * (stop - start))
        if self._dims is not None and not -len(self._dims) <= operator.index(key) < len(self._dims):
            raise IndexError("tuple index out of range\n" + tr("The shape {} has no axis {}.", self, key))
        size = None if self._dims is None else self._dims[key]
        return size if state.runtime.release.plain_dimensions else Dimension(size)

    def __iter__(self) -> Iterator[Any]:
        known = self._known("Cannot iterate over a shape with unknown rank.")
        return iter(known if state.runtime.release.plain_dimensions else map(Dimension, known))

    def __len__(self) -> int:
        return len(self._known("Cannot take the length of shape with unknown rank."))

    def __call__(self, *_: object) -> NoReturn:
        raise TypeError(
            "'TensorShape' object is not callable\n"
            + tr("`shape` is not a method. Write tensor.shape, or tensor.shape[0] for one size.")
        )

    def __bool__(self) -> bool:
        return self._dims is not None

    def __eq__(self, other: object) -> bool:
        try:
            same = self._dims == as_dims(other)
        except (TypeError, ValueError):
            return NotImplemented
        # In 1.x two unknown sizes are not known to be equal.
        return same and (state.runtime.release.is_v2 or None not in (self._dims or ()))

    def __hash__(self) -> int:
        return hash(self._dims)

    def __repr__(self) -> str:
        return f"TensorShape({None if self._dims is None else list(self)})"

    def __str__(self) -> str:
        if self._dims is None:
            return "<unknown>"
        return (
            str(self._dims)
            if state.runtime.release.plain_dimensions
            else str(self._dims).replace("None", "?")
        )
