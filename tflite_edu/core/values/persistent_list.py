"""What a TensorArray holds while its graph runs: a list of arrays that is never changed in place.

The gradient of a loop needs the list as it was in every round. So the items hang in a shallow tree, and a new
list shares all but one path of it with the old one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tflite_edu.core.devices import Array

_BITS, _DEPTH = 5, 5
_EMPTY = (None,) * 2**_BITS
LONGEST = 2 ** (_BITS * _DEPTH)


@dataclass(frozen=True)
class PersistentList:
    """An item that was never set is None."""

    size: int = 0
    _root: Any = None

    shape = ()  # In a graph it travels as a scalar.

    def get(self, index: int) -> Array:
        node = self._root
        for level in reversed(range(_DEPTH)):
            node = None if node is None else node[_branch(index, level)]
        return node

    def put(self, index: int, item: Array) -> "PersistentList":
        return PersistentList(max(self.size, index + 1), _put(self._root, index, item, _DEPTH - 1))

    def items(self) -> Iterator[Array]:
        return map(self.get, range(self.size))

    def __add__(self, other: "PersistentList") -> "PersistentList":
        """Item by item, as gradients are added."""
        return PersistentList(max(self.size, other.size), _add(self._root, other._root, _DEPTH))


def _branch(index: int, level: int) -> int:
    return (index >> _BITS * level) % len(_EMPTY)


def _put(node: Any, index: int, item: Array, level: int) -> tuple[Any, ...]:
    node, at = node or _EMPTY, _branch(index, level)
    return (*node[:at], _put(node[at], index, item, level - 1) if level else item, *node[at + 1 :])


def _add(a: Any, b: Any, depth: int) -> Any:
    if a is None or b is None:
        return b if a is None else a
    return (
        tuple(_add(x, y, depth - 1) for x, y in zip(a, b)) if depth else (a + b)[...]
    )  # Not a NumPy scalar.
