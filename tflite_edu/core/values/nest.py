"""Nested lists, tuples and dicts, as taken by `Session.run`, `tf.function` and the tape."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from tflite_edu.locale import tr

Structure = Any  # Lists, tuples and dicts within each other, or a single leaf.

_DEEPEST = 100
_SEQUENCES = (list, tuple)
_CONTAINERS = (dict, *_SEQUENCES)


def _keys(mapping: dict[Any, Any]) -> list[Any]:
    """Sorted, so that the order in which a dict was filled does not matter."""
    if all(isinstance(key, str) for key in mapping) or all(isinstance(key, int | float) for key in mapping):
        return sorted(mapping)
    return sorted(mapping, key=repr)


def flatten(structure: Structure, depth: int = 0) -> list[Any]:
    """The leaves, in order."""
    if not isinstance(structure, _CONTAINERS):
        return [structure]
    if isinstance(structure, dict):
        structure = [structure[key] for key in _keys(structure)]
    if depth == _DEEPEST:
        raise ValueError("The structure is nested too deeply.\n" + tr("The limit is {} levels.", _DEEPEST))
    return [leaf for part in structure for leaf in flatten(part, depth + 1)]


def pack(structure: Structure, leaves: Iterable[Any]) -> Structure:
    """Undo `flatten`: a copy of `structure` with new leaves."""
    return _fill(structure, iter(leaves))


def _fill(structure: Structure, leaves: Iterator[Any]) -> Structure:
    if isinstance(structure, dict):
        filled = structure.copy()
        filled.update({key: _fill(structure[key], leaves) for key in _keys(structure)})
        return filled
    if isinstance(structure, _SEQUENCES):
        parts = [_fill(part, leaves) for part in structure]
        return type(structure)(*parts) if hasattr(structure, "_fields") else type(structure)(parts)
    return next(leaves)


def map_leaves(function: Callable[[Any], Any], structure: Structure) -> Structure:
    if not isinstance(structure, _CONTAINERS):
        return function(structure)
    return pack(structure, map(function, flatten(structure)))


def layout(structure: Structure, exact: bool = False) -> Hashable:
    """Equal for structures that nest alike, whatever their leaves. Unless `exact`, lists match tuples."""
    if isinstance(structure, dict):
        return ("dict", *((key, layout(structure[key], exact)) for key in _keys(structure)))
    if isinstance(structure, _SEQUENCES):
        kind = type(structure) if exact else getattr(structure, "_fields", "sequence")
        return (kind, *(layout(part, exact) for part in structure))
    return None
