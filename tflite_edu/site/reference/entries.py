"""One entry for each public function and class, under all the names that the releases give it."""

import inspect
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import tflite_edu
from tflite_edu import _names
from tflite_edu.compat import v1
from tflite_edu.core.exports import EXPORTS, Export

PACKAGE = Path(tflite_edu.__file__).parent


@dataclass(eq=False)
class Entry:
    value: Any
    names: list[str] = field(default_factory=list)  # In 2.21.
    old_names: dict[str, Any] = field(default_factory=dict)  # In compat.v1, each with what it names there.

    @property
    def name(self) -> str:
        """The shortest spelling, in 2.21 if that has one."""
        names = [name for name in self.names if name.startswith("keras.")] or self.names or self.old_names
        return min(names, key=lambda name: (name.count("."), name.rpartition(".")[2] != self._own_name))

    @property
    def _own_name(self) -> str:
        return self.value.__name__

    @property
    def export(self) -> Export:
        return EXPORTS[self.value.__module__, self._own_name]

    @property
    def oldest_names(self) -> list[str]:
        """Those that only 0.12 has."""
        return [self.export.v0] if self.export.v0 else []

    @property
    def is_our_own(self) -> bool:
        """TensorFlow has no such name."""
        return self.value in (tflite_edu.release, tflite_edu.use_release, tflite_edu.as_tensorflow)

    @property
    def title(self) -> str:
        return f"{'tflite_edu' if self.is_our_own else 'tf'}.{self.name}"

    @property
    def module(self) -> str:
        """The defining module, such as `ops.math.clipping`."""
        return self.value.__module__.removeprefix("tflite_edu.")

    @property
    def old_forms(self) -> dict[str, Any]:
        """The 1.x versions that are not the same object as today's, each under its shortest name."""
        shortest: dict[Any, str] = {}
        for name in sorted(self.old_names, key=len):
            shortest.setdefault(self.old_names[name], name)
        return {name: value for value, name in shortest.items() if value is not self.value}


@cache
def entries() -> tuple[Entry, ...]:
    by_value: dict[Any, Entry] = {}
    by_name: dict[str, Entry] = {}
    for name, value in _callables(tflite_edu):
        by_name[name] = by_value.setdefault(value, Entry(value))
        by_name[name].names.append(name)
    for name, value in _callables(v1):
        modern = [] if value in by_value else _names.modern_names(name)
        entry = by_name[modern[0]] if modern else by_value.setdefault(value, Entry(value))
        entry.old_names[name] = value
    return tuple(sorted(by_value.values(), key=lambda entry: entry.name.lower()))


def _callables(module: Any) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in _names.public_names(module) if callable(value)]


def description(value: Any) -> str:
    """The docstring, up to its example."""
    return inspect.cleandoc(value.__doc__ or inspect.getdoc(value) or "").partition(">>>")[0].strip()


def parameters(value: Any) -> list[str]:
    """Each parameter as a caller sees it: with its default, and without its annotation."""
    try:
        signature = inspect.signature(value)
    except ValueError:
        return []
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    shown: list[str] = []
    for each in bare:
        if each.kind is each.KEYWORD_ONLY and not any(text.startswith("*") for text in shown):
            shown.append("*")
        default = each.default
        is_enum = hasattr(default, "_value_")
        shown.append(f"{each.name}={default.value!r}" if is_enum else str(each))
    return shown


def members(cls: type) -> dict[str, Any]:
    """The public methods and properties that the engine gives a class."""
    ours = [base for base in reversed(cls.__mro__) if base.__module__.startswith("tflite_edu.")]
    found = {name: member for base in ours for name, member in vars(base).items()}
    return {
        name: getattr(cls, name)
        for name in sorted(found)
        if not name.startswith("_") and hasattr(found[name], "__get__") and hasattr(cls, name)
    }


def source_file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")).with_suffix(".py")


def source_line(value: Any) -> int:
    return inspect.getsourcelines(value)[1]
