"""The ops that core needs but may not import.

`a + b` is defined on tensors, in core, while `add` is defined in ops, on top of core. An op that core
calls is marked `@provided`, and core reaches it as `library.add`.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

library = SimpleNamespace()


def provided(function: Function) -> Function:
    setattr(library, function.__name__, function)
    return function
