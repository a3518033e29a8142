"""A checkpoint of objects. It finds each variable again by its path of attribute names, such as `net/w`.

The variables' own names play no part. One object may have several paths, so the file holds a graph: a list
of nodes, each a dict from a child's name to that child's place in the list, or else a variable's key.
"""

import json
import weakref
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from tflite_edu.core.errors import InvalidArgumentError
from tflite_edu.core.logs import get_logger
from tflite_edu.core.tracing.traced_graph import outside_all_traces
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.variables.variable import Variable
from tflite_edu.library.checkpoints.archive import Arrays
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr

_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH"
_VALUE = "/.ATTRIBUTES/VARIABLE_VALUE"


def is_saved(value: Any) -> bool:
    return any(isinstance(leaf, Variable | Trackable) for leaf in nest.flatten(value))


def children_of(parent: Any) -> dict[str, Any]:
    if isinstance(parent, list | tuple):
        found = parent._asdict() if hasattr(parent, "_asdict") else dict(enumerate(parent))
    elif isinstance(parent, Trackable):
        found = parent._tracked_children()
    else:
        found = parent if isinstance(parent, dict) else {}
    return {str(name): child for name, child in found.items() if is_saved(child)}


def _walk(root: Any) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each object once, with its shortest path and its children."""
    waiting, seen = deque([("", root)]), {id(root): root}
    while waiting:
        path, parent = waiting.popleft()
        children = children_of(parent)
        yield path, parent, children
        for name, child in children.items():
            if id(child) not in seen:
                seen[id(child)] = child
                escaped = name.replace(".", "..").replace("/", ".S")
                waiting.append((f"{path}/{escaped}" if path else escaped, child))


def snapshot(root: Any) -> Arrays:
    found = list(_walk(root))
    places = {id(each): place for place, (_, each, _) in enumerate(found)}
    nodes = [
        path + _VALUE if isinstance(each, Variable) else {name: places[id(x)] for name, x in children.items()}
        for path, each, children in found
    ]
    values = {path + _VALUE: stored(each.numpy()) for path, each, _ in found if isinstance(each, Variable)}
    return {_GRAPH: stored(json.dumps(nodes).encode()), **values}


def stored(value: Any) -> np.ndarray:
    return np.asarray(value, object if isinstance(value, bytes) else None)


def check_fits(variable: Variable, value: np.ndarray, key: str) -> None:
    advice = tr("Nothing was restored. Build the model as it was when it was saved.")
    if not dims.compatible(variable._dims, value.shape):
        raise ValueError(
            f"Received incompatible tensor with shape {value.shape} when attempting to restore variable with "
            f"shape {variable.shape} and name {key}.\n{advice}"
        )
    if (dtype := dtypes.of_array(value)) is not variable.dtype.base_dtype:
        phrase = f"tensor_name = {key}; expected dtype {variable.dtype.name} does not equal original dtype"
        raise InvalidArgumentError(None, None, f"{phrase} {dtype.name}\n{advice}")


class LoadStatus:
    """What `restore` gives. A restore never complains of a name that does not match: ask its status."""

    def __init__(self, root: Any, arrays: Arrays | None) -> None:
        """Without `arrays` there was no checkpoint, and every assertion fails."""
        if arrays is not None and _GRAPH not in arrays:
            raise ValueError(
                "This checkpoint was written by a Saver, by names.\n" + tr("Restore it with a Saver too.")
            )
        self._root = root
        self._arrays = dict(arrays or {})
        self._nodes = json.loads(self._arrays.pop(_GRAPH).item()) if arrays else []
        self._unused = set(self._arrays)
        self._matched: dict[int, Any] = {}  # By id. It keeps the objects alive, so that no id is used again.
        self._warning = weakref.finalize(self, _warn_of_unused, self._unused)
        try:
            if arrays:
                self._match(0, root)
        except Exception:
            self._warning.detach()
            raise

    def _match(self, start: int, root: Any) -> None:
        """Restore what is at and below one node. Everything is checked before anything changes."""
        waiting, found = deque([(start, root)]), {}
        while waiting:
            place, each = waiting.popleft()
            node = self._nodes[place]
            if (
                id(each) in self._matched
                or id(each) in found
                or isinstance(node, str) != isinstance(each, Variable)
            ):
                continue
            found[id(each)] = node, each
            if isinstance(node, str):
                check_fits(each, self._arrays[node], node)
            else:
                waiting += [(node[name], child) for name, child in children_of(each).items() if name in node]
        for node, each in found.values():
            self._matched[id(each)] = each
            if isinstance(node, str):
                with outside_all_traces():  # A variable that is made while tracing is restored only once.
                    each.assign(self._arrays[node])
                self._unused.discard(node)
            elif isinstance(each, Trackable):
                missing = {name: node[name] for name in node.keys() - children_of(each).keys()}
                vars(each)["_restoring"] = _Waiting(self, missing) if missing else None
        for _, each in found.values():
            if isinstance(each, Trackable):
                each._after_restore()

    def expect_partial(self) -> Self:
        """Say that some values are meant to stay unused, so that nothing warns of them."""
        self._warning.detach()
        return self

    def assert_nontrivial_match(self) -> Self:
        """Fail unless something was restored."""
        if not self._nodes:
            raise AssertionError("No checkpoint specified (save_path=None); nothing is being restored.")
        if not any(path and id(x) in self._matched for path, x, _ in _walk(self._root)):
            raise AssertionError(
                "Nothing except the root object matched a checkpointed value.\n"
                + tr("Use the same names as when saving. The checkpoint has {}.", _paths(self._unused))
            )
        return self

    def assert_existing_objects_matched(self) -> Self:
        """Fail unless each variable that exists now got a value."""
        if not self._nodes:
            return self.assert_nontrivial_match()
        variables = [(path, x) for path, x, _ in _walk(self._root) if isinstance(x, Variable)]
        if missed := [path for path, x in variables if id(x) not in self._matched]:
            raise AssertionError(
                f"Found {len(missed)} Python objects that were not bound to checkpointed values: "
                f"{missed}\n" + tr("They keep the values that they had.")
            )
        return self

    def assert_consumed(self) -> Self:
        """Fail unless, besides that, each value of the checkpoint was used."""
        self.assert_existing_objects_matched()
        if self._unused:
            raise AssertionError(
                f"Unresolved object in checkpoint: {_paths(self._unused)}\n"
                + tr(
                    "No variable has these paths yet. Layers and optimizers make theirs when they are "
                    "first used."
                )
            )
        return self


class _Waiting:
    """The children that a checkpoint has for an object, and that the object does not have yet."""

    def __init__(self, status: LoadStatus, places: dict[str, int]) -> None:
        self.status, self.places = status, places

    def offer(self, name: str, child: Any) -> None:
        if name in self.places and is_saved(child):
            self.status._match(self.places.pop(name), child)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of the object waits for nothing."""
        return type(None), ()


def _paths(keys: set[str]) -> list[str]:
    return sorted(key.removesuffix(_VALUE) for key in keys)


def _warn_of_unused(unused: set[str]) -> None:
    if unused:
        get_logger().warning(
            f"Value in checkpoint could not be found in the restored object: {_paths(unused)}. "
            + tr("If that is intended, write checkpoint.restore(path).expect_partial().")
        )
