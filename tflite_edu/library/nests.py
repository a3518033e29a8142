"""`tf.nest`: working on every leaf of lists, tuples and dicts within each other."""

from collections.abc import Callable, Mapping, MappingView, Sequence
from typing import Any

from tflite_edu.core.errors import quoted
from tflite_edu.core.exports import export
from tflite_edu.core.values import composite, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.locale import tr


@export("nest.is_nested")
def is_nested(seq: object) -> bool:
    """Whether this is a container of leaves. A string, a set, an array and a tensor are leaves.

    >>> tf.nest.is_nested([1]), tf.nest.is_nested(tf.constant([1]))
    (True, False)
    """
    return isinstance(seq, Sequence | Mapping | MappingView) and not isinstance(seq, str | bytes | bytearray)


def _plain(structure: Structure) -> Structure:
    """The rarer containers, such as `range` and `dict.values()`, become dicts and lists."""

    def opened(leaf: Any) -> Any:
        return _plain(dict(leaf) if isinstance(leaf, Mapping) else list(leaf)) if is_nested(leaf) else leaf

    return nest.map_leaves(opened, structure)


def _parts(leaf: Any) -> Sequence[Any]:
    return leaf._component_specs() if isinstance(leaf, TypeSpec) else composite.components(leaf)


@export("nest.flatten")
def flatten(structure: Structure, expand_composites: bool = False) -> list[Any]:
    """The leaves as one list. A dict gives them in the order of its sorted keys.

    >>> tf.nest.flatten({"b": [1, (2, 3)], "a": 0})
    [0, 1, 2, 3]
    """
    leaves = nest.flatten(_plain(structure))
    return [part for leaf in leaves for part in _parts(leaf)] if expand_composites else leaves


@export("nest.pack_sequence_as")
def pack_sequence_as(
    structure: Structure, flat_sequence: Sequence[Any], expand_composites: bool = False
) -> Any:
    """Undo `flatten`: arrange new leaves as those of `structure` are arranged.

    >>> tf.nest.pack_sequence_as({"b": [1, 2], "a": 0}, ["x", "y", "z"])
    {'b': ['y', 'z'], 'a': 'x'}
    """
    if not is_nested(flat_sequence):
        raise TypeError(
            f"flat_sequence must be a sequence, but is {quoted(flat_sequence)}.\n" + tr("Put it in a list.")
        )
    if (count := len(flatten(structure, expand_composites))) != len(flat_sequence):
        raise ValueError(
            f"Could not pack sequence. Structure had {count} atoms, but flat_sequence had "
            f"{len(flat_sequence)} items.\n" + tr("Give one item for each leaf of {}.", quoted(structure))
        )
    supply = iter(flat_sequence)

    def fill(leaf: Any) -> Any:
        if expand_composites and isinstance(leaf, CompositeTensor | TypeSpec):
            return next(composite.assemble([composite.spec_of(leaf)], supply))
        return next(supply)

    return nest.map_leaves(fill, _plain(structure))


@export("nest.assert_same_structure")
def assert_same_structure(
    nest1: Structure, nest2: Structure, check_types: bool = True, expand_composites: bool = False
) -> None:
    """Fail unless the two nest alike. With `check_types`, a list does not match a tuple.

    >>> tf.nest.assert_same_structure([1, {"a": 2}], ["x", {"a": None}])
    """
    if error := _difference(_plain(nest1), _plain(nest2), check_types, expand_composites):
        raise error(
            "The two structures don't have the same nested structure.\n"
            + tr("The first is {}, and the second is {}.", _outline(nest1), _outline(nest2))
        )


def _outline(structure: Structure) -> str:
    return repr(nest.map_leaves(lambda _: ..., _plain(structure))).replace("Ellipsis", "_")


def _difference(a: Structure, b: Structure, check_types: bool, expand: bool) -> type[Exception] | None:
    """The class of error for the first place where they differ."""
    if not (is_nested(a) and is_nested(b)):
        is_unlike = is_nested(a) or is_nested(b) or (expand and _composite_kind(a) != _composite_kind(b))
        return ValueError if is_unlike else None
    if check_types and _container_kind(a) != _container_kind(b):
        return TypeError
    if len(a) != len(b) or (check_types and isinstance(a, dict) and a.keys() != b.keys()):
        return ValueError
    pairs = zip(*([x[key] for key in sorted(x, key=repr)] if isinstance(x, dict) else x for x in (a, b)))
    return next(filter(None, (_difference(x, y, check_types, expand) for x, y in pairs)), None)


def _container_kind(container: Any) -> Any:
    if hasattr(container, "_fields"):
        return type(container).__name__, container._fields
    return dict if isinstance(container, dict) else type(container)


def _composite_kind(leaf: Any) -> Any:
    is_composite = isinstance(leaf, CompositeTensor | TypeSpec) and not isinstance(leaf, TensorSpec)
    return composite.spec_of(leaf)._kind if is_composite else None


@export("nest.map_structure")
def map_structure(func: Callable[..., Any], *structure: Structure, **kwargs: bool) -> Any:
    """Call `func` on each leaf, or on the leaves that several structures have at one place.

    The keyword arguments are `check_types` and `expand_composites`.

    >>> tf.nest.map_structure(lambda a, b: a + b, {"x": [1, 2]}, {"x": [10, 20]})
    {'x': [11, 22]}
    """
    if not callable(func):
        raise TypeError(f"func must be callable, got: {quoted(func)}\n" + tr("The function comes first."))
    if not structure:
        raise ValueError("Must provide at least one structure.\n" + tr("It comes after the function."))
    if unknown := sorted(kwargs.keys() - {"check_types", "expand_composites"}):
        raise ValueError(
            f"Only valid keyword arguments are `check_types` and `expand_composites`, not: {unknown}\n"
            + tr("Give the structures by position.")
        )
    expand = kwargs.get("expand_composites", False)
    for other in structure[1:]:
        assert_same_structure(structure[0], other, kwargs.get("check_types", True), expand)
    results = list(map(func, *(flatten(each, expand) for each in structure)))
    return pack_sequence_as(structure[0], results, expand)
