"""Working in another release: its names, its behaviour, and a fresh default graph."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Any

from tflite_edu import _names
from tflite_edu.core import releases
from tflite_edu.core.context import Runtime, ThreadState, overridden, state
from tflite_edu.core.exports import EXPORTS, export
from tflite_edu.core.releases import Release


def _old_module(source: Any, chosen: Release, prefix: str = "") -> ModuleType:
    """The part of compat.v1, or of one of its modules, that an old release had."""
    module = ModuleType(f"tensorflow.{prefix}".rstrip("."), source.__doc__)
    names = {
        name: getattr(source, name) for name in source.__all__ if _names.is_in(prefix + name, chosen.name)
    }
    for name, value in names.items():
        if isinstance(value, ModuleType) and name != "compat":
            names[name] = _old_module(value, chosen, f"{prefix}{name}.")
    if prefix == "version.":
        names.update(VERSION=chosen.version)
    if not prefix:
        names.update(__version__=chosen.version, VERSION=chosen.version)
        if chosen.name == "0.12":
            names.update({each.v0: names[each.v1[0]] for each in EXPORTS.values() if each.v0})
    vars(module).update(
        names, __all__=list(names), __getattr__=lambda name: _names.refuse(prefix, name, chosen.name)
    )
    return module


@cache
def namespace(chosen: Release) -> Any:
    if chosen.is_v2:
        return importlib.import_module("tflite_edu")
    return _old_module(importlib.import_module("tflite_edu.compat.v1"), chosen)


_CLEAN_SLATE: dict[str, Any] = {"graphs": (), "sessions": (), "eager_scope": "", "forced_eager": False}


@export("release", v1=[])
@contextmanager
def release(version: str) -> Iterator[Any]:
    """Give a release's `tf` for one `with` block of one thread. Afterwards everything is as it was.

    >>> with tflite_edu.release("1.15") as tf:
    ...     print(tf.placeholder(tf.float32, [None, 2]))
    Tensor("Placeholder:0", shape=(?, 2), dtype=float32)
    """
    chosen = releases.find(version)
    with overridden(runtime=Runtime(chosen), **_CLEAN_SLATE):
        yield namespace(chosen)


@export("use_release", v1=[])
def use_release(version: str) -> Any:
    """Switch the whole process to a release until further notice, and give its `tf`.

    Inside `with release(...)`, the switch lasts only until that block ends.

    >>> tf = tflite_edu.use_release("1.8")
    >>> tf.__version__
    '1.8.0'
    """
    chosen = releases.find(version)
    setattr(state if "runtime" in vars(state) else ThreadState, "runtime", Runtime(chosen))  # noqa: B010
    vars(state).update(_CLEAN_SLATE)
    return namespace(chosen)
