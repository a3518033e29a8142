"""`tf.Module`: an object that can list the variables in its attributes."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any

from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import name_scope
from tflite_edu.core.values import nest
from tflite_edu.core.values.attribute_hints import absent
from tflite_edu.core.variables.variable import Variable
from tflite_edu.library.autograph import calls
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import N_, tr

_NOT_STARTED = N_("Call super().__init__() at the start of the class's own __init__.")


@export("Module", since="1.15")
class Module(Trackable):
    """The base of models and layers. It finds variables and other modules, in lists and dicts too.

    >>> class Line(tf.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.slope = tf.Variable(2.0, name="slope")
    ...         self.calls = tf.Variable(0, trainable=False)
    >>> print(Line().name, [variable.name for variable in Line().trainable_variables])
    line ['slope:0']
    """

    _name: str = absent(_NOT_STARTED)
    _name_scope: "_Scope" = absent(_NOT_STARTED)

    def __init__(self, name: str | None = None) -> None:
        if name is None:
            name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", type(self).__name__).lower()
        elif not re.fullmatch(r"[a-zA-Z_]\w*", name, re.ASCII):
            raise ValueError(
                f"{name!r} is not a valid module name.\n"
                + tr("It must be a name that Python would take for a class.")
            )
        self._name = name
        with name_scope(name) as scope:
            self._name_scope = _Scope(scope)

    @property
    def name(self) -> str:
        return self._name

    @property
    def name_scope(self) -> "_Scope":
        """A `with` block in which new variables and ops are named after this module."""
        return self._name_scope

    @property
    def variables(self) -> tuple[Variable, ...]:
        """Its own, in the order of the attributes' names, and then those of each submodule."""
        return tuple(leaf for leaf in _leaves(self, {id(self)}) if isinstance(leaf, Variable))

    @property
    def trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    @property
    def non_trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if not variable.trainable)

    @property
    def submodules(self) -> tuple["Module", ...]:
        """The modules in its attributes, and in theirs."""
        return tuple(leaf for leaf in _leaves(self, {id(self)}) if isinstance(leaf, Module))

    @classmethod
    def with_name_scope(cls, method: Callable[..., Any]) -> Callable[..., Any]:
        """Decorate a method to run inside the module's `name_scope`."""

        @wraps(method)
        def scoped(self: Module, *args: Any, **kwargs: Any) -> Any:
            with self.name_scope:
                return calls.converted_in_functions(method)(self, *args, **kwargs)

        return scoped


def _leaves(module: Module, seen: set[int]) -> Iterator[Any]:
    """Each only once, however many attributes hold it."""
    inner = []
    for leaf in nest.flatten(vars(module)):
        if id(leaf) not in seen:
            seen.add(id(leaf))
            yield leaf
            if isinstance(leaf, Module):
                inner.append(leaf)
    for each in inner:
        yield from _leaves(each, seen)


class _Scope:
    """A name scope that can be entered again and again."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._entered: list[AbstractContextManager[str]] = []

    def __enter__(self) -> str:
        self._entered.append(name_scope(self.name))
        return self._entered[-1].__enter__()

    def __exit__(self, *error: Any) -> None:
        self._entered.pop().__exit__(*error)
