"""Composite values: those that are made of several tensors, as a sparse tensor is.

Graphs and kernels know only plain tensors. So whatever carries a value into or out of one (a traced function,
a branch, a loop, a feed, a fetch) takes it apart with `components`, and puts it together with `assemble`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, Self

from tflite_edu.core.exports import export
from tflite_edu.core.values import nest
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.locale import N_

_KINDS: dict[str, type["CompositeTensor"]] = {}


class CompositeTensor:
    """What a kind of composite value has to provide. Its `values` are the elements that it stores."""

    _Components: ClassVar[Any]
    """A named tuple whose fields are the attributes that hold the tensors. A session gives one of arrays.
    A field may hold a composite value in its turn."""

    _takes_gradients: ClassVar[bool] = False
    """A tape accepts it as a target or a source, in place of its elements."""

    _counts_as_tensor: ClassVar[bool] = True
    """What `tf.is_tensor` says."""

    _how_to_densify: ClassVar[str] = N_("This op takes only plain tensors.")
    """What an op says when it refuses such a value."""

    values: Tensor

    def __init_subclass__(cls) -> None:
        _KINDS[cls.__name__] = cls

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def shape(self) -> TensorShape:
        """The static shape of the whole."""
        raise NotImplementedError

    def with_values(self, new_values: TensorLike) -> Self:
        """The same arrangement, with other elements."""
        raise NotImplementedError

    def _spec(self) -> TypeSpec:
        raise NotImplementedError

    def _dynamic_shape(self) -> Tensor:
        """What `tf.shape` gives."""
        raise NotImplementedError

    def _printed(self, *components: str) -> str:
        """What `tf.print` shows, given what it would show for each component."""
        raise NotImplementedError


def components(value: Any) -> tuple[Any, ...]:
    """The tensors that a value is made of. Anything that is not composite is its own only component."""
    if isinstance(value, CompositeTensor):
        return tuple(part for field in _fields(value) if field is not None for part in components(field))
    return (value,)


def _fields(value: CompositeTensor) -> list[Any]:
    return [getattr(value, name) for name in value._Components._fields]


def flatten(structure: Structure) -> list[Any]:
    """The leaves of a nested structure, with each composite value taken apart."""
    return [part for leaf in nest.flatten(structure) for part in components(leaf)]


def unfolded(value: Any) -> Any:
    """A composite value as a named tuple of its components. Anything else stays."""
    return value._Components(*map(unfolded, _fields(value))) if isinstance(value, CompositeTensor) else value


def spec_of(value: Tensor | CompositeTensor | TypeSpec) -> TypeSpec:
    if isinstance(value, Tensor):
        return TensorSpec.from_tensor(value)
    return value._spec() if isinstance(value, CompositeTensor) else value


def assemble(specs: Iterable[TypeSpec], tensors: Iterable[Tensor]) -> Iterator[Any]:
    """Undo `components`: a value for each spec, made of as many of the tensors as it takes."""
    supply = iter(tensors)
    for spec in specs:
        yield spec._assemble([next(supply) for _ in spec._component_specs()])


def map_components(function: Callable[[Any], Tensor], value: Any) -> Any:
    """Apply a function that keeps dtypes and shapes to a plain value, or to each part of a composite one."""
    if isinstance(value, CompositeTensor):
        return value._spec()._assemble([function(part) for part in components(value)])
    return function(value)


def named_components(value: object) -> dict[str, Any] | None:
    """None if it is not composite. It goes by the class's name, to serve real TensorFlow's values too."""
    kind = _KINDS.get(type(value).__name__)
    if kind is None:
        return None
    fields = {name: getattr(value, name) for name in kind._Components._fields}
    return {name: named_components(field) or field for name, field in fields.items()}


def elements(value: Any) -> Any:
    """The tensor that stands for a value when a gradient is taken."""
    takes_gradients = isinstance(value, CompositeTensor) and value._takes_gradients
    return elements(value.values) if takes_gradients else value


def with_elements(value: Any, gradient: Any) -> Any:
    """Arrange the gradient of `elements(value)` as the value is arranged."""
    if gradient is not None and isinstance(value, CompositeTensor) and value._takes_gradients:
        return value.with_values(with_elements(value.values, gradient))
    return gradient


@export("is_tensor", since="1.15")
def is_tensor(x: object) -> bool:
    """Whether this is a tensor, a variable or a sparse tensor. `isinstance` sees only the first as one.

    >>> tf.is_tensor(tf.Variable(1)), tf.is_tensor(np.ones(2))
    (True, False)
    """
    return isinstance(x, Operand) or (isinstance(x, CompositeTensor) and x._counts_as_tensor)
