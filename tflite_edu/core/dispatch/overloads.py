"""Overloads: how an op hands a call over to a form of itself that was written for another kind of value.

An op that may have such forms is marked `@overloadable`, and names no kind. The package that defines a kind
adds its forms with `@overload`. Elementwise `Op`s need no mark: they all hand over through `each_element`.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

from tflite_edu.core.habits import add_keyword_advice, named_as
from tflite_edu.locale import tr

Operator = TypeVar("Operator", bound=Callable[..., Any])

KINDS: set[type] = set()  # Those that have any form. It is empty until such a package is imported.
_OVERLOADABLE: set[Callable[..., Any]] = set()
_FORMS: dict[tuple[Callable[..., Any], type], Callable[..., Any]] = {}


def overloadable(function: Operator) -> Operator:
    """Call another form of `function` if an argument, or an item of a list, is of a kind that has one."""

    @wraps(function)
    def choose(*args: Any, **kwargs: Any) -> Any:
        if KINDS and (kind := _kind_among((*args, *kwargs.values()) if kwargs else args)):
            return _FORMS.get((choose, kind), function)(*args, **kwargs)
        try:
            return function(*args, **kwargs)
        except TypeError as error:
            add_keyword_advice(error, function, kwargs)
            raise

    _OVERLOADABLE.add(choose)
    return named_as(function, choose)


def _kind_among(arguments: Iterable[Any]) -> type | None:
    for argument in arguments:
        kind = type(argument)
        if kind in KINDS:
            return kind
        if kind is list or kind is tuple:
            for item in argument:
                if type(item) in KINDS:
                    return type(item)
    return None


def overload(function: Callable[..., Any], kind: type) -> Callable[[Operator], Operator]:
    """Make a definition the form of `function` for `kind`. It takes the same arguments."""
    if function not in _OVERLOADABLE:
        raise TypeError(f"{function.__name__} cannot have other forms.\n" + tr("Mark it with @overloadable."))

    def register(form: Operator) -> Operator:
        KINDS.add(kind)
        _FORMS[function, kind] = form
        return form

    return register


@overloadable
def each_element(function: Callable[..., Any], *inputs: Any) -> Any:
    """Call a function that treats every element alike. A kind's form lines the elements up for it."""
    return function(*inputs)


def is_elementwise_for(inputs: Iterable[Any]) -> bool:
    """Whether one of the inputs is of a kind that has a form of `each_element`."""
    return any((each_element, type(value)) in _FORMS for value in inputs)
