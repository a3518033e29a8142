"""What `and`, `or`, `not`, `a if c else b` and some built-in functions do in converted code."""

import threading
from collections.abc import Callable
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import unsupported
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, Tensor
from tflite_edu.library.autograph import checks
from tflite_edu.library.tensor_array import TensorArray
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, ranges, reshaping, sorting, strings
from tflite_edu.ops.control import assertions, branches
from tflite_edu.ops.math import arithmetic, casting, logic

Lazy = Callable[[], Any]


class _Count(threading.local):
    eager_tensors = 0


staged = _Count()  # See `trace_converted`.


def needs_a_node(value: Any) -> bool:
    """Whether the graph must decide on this value, when it runs. If not, Python does it now."""
    if not isinstance(value, Operand) or executing_eagerly():
        return False
    staged.eager_tensors += isinstance(value, EagerTensor)
    return True


def is_ragged_in_a_graph(value: Any) -> bool:
    """It goes by a method, so as not to import the ragged package."""
    return isinstance(value, CompositeTensor) and hasattr(value, "nrows") and not executing_eagerly()


def is_dataset_in_a_graph(value: Any) -> bool:
    """An iterator counts too."""
    return isinstance(value, CompositeTensor) and hasattr(value, "element_spec") and not executing_eagerly()


def condition(value: Any, statement: str) -> Tensor:
    flag = convert_to_tensor(value)
    phrase = f"condition of {statement} expected to be `tf.bool` scalar, got {flag!s}"
    if flag.dtype is not dtypes.bool_:
        raise ValueError(f"{phrase}\n" + tr("Write out the comparison: `!= 0`, or `is not None`."))
    if any(size is not None and size > 1 for size in flag._dims or ()):
        raise ValueError(
            f"{phrase}\n"
            + tr(
                "It has an answer for each element. Make them one with tf.reduce_all or tf.reduce_any, "
                "or choose element by element with tf.where."
            )
        )
    return flag if flag._dims == () else reshaping.reshape(flag, [])


def and_(first: Lazy, second: Lazy) -> Any:
    value = first()
    return branches.cond(value, second, lambda: value) if needs_a_node(value) else value and second()


def or_(first: Lazy, second: Lazy) -> Any:
    value = first()
    return branches.cond(value, lambda: value, second) if needs_a_node(value) else value or second()


def not_(value: Any) -> Any:
    return logic.logical_not(value) if needs_a_node(value) else not value


def if_exp(test: Any, if_true: Lazy, if_false: Lazy, text: str) -> Any:
    if not needs_a_node(test):
        return if_true() if test else if_false()
    flag = condition(test, "if expression")
    return checks.either([text], flag, lambda: [if_true()], lambda: [if_false()])[0]


def _number(builtin: type, dtype: DType) -> Callable[..., Any]:
    def convert(*args: Any, **kwargs: Any) -> Any:
        if not (args and needs_a_node(args[0])):
            return builtin(*args, **kwargs)
        unsupported("int, for a tensor", base=args[1:] not in ((), (10,)) or kwargs not in ({}, {"base": 10}))
        is_text = args[0].dtype is dtypes.string
        return strings.to_number(args[0], dtype) if is_text else casting.cast(args[0], dtype)

    return convert


def len_(value: Any) -> Any:
    if isinstance(value, TensorArray):
        return value.size()
    if is_ragged_in_a_graph(value):
        return value.nrows(dtypes.int32)
    if is_dataset_in_a_graph(value):
        count = value.cardinality()
        assertions.Assert(count >= 0, ["len requires a dataset whose length is known and finite"])
        return count
    if not isinstance(value, Operand) or executing_eagerly():
        return len(value)
    if value._dims == ():
        raise ValueError(
            "len requires a non-scalar tensor, got one of shape ()\n" + tr("It has no axis to measure.")
        )
    return value._dims[0] if value._dims and value._dims[0] is not None else measuring.shape(value)[0]


def _range(*bounds: Any) -> Any:
    if not any(map(needs_a_node, bounds)):
        return range(*bounds)
    if len(bounds) == 3:
        return ranges.range(*bounds)
    start, stop = (0, *bounds)[-2:]
    return ranges.range(start, arithmetic.maximum(stop, start))  # tf.range refuses to count backwards.


def _enumerate(iterable: Any, start: Any = 0) -> Any:
    has_own = is_dataset_in_a_graph(iterable) and hasattr(iterable, "enumerate")
    return iterable.enumerate(start) if has_own else enumerate(iterable, start)


def _zip(*iterables: Any, **options: Any) -> Any:
    has_own = iterables and all(is_dataset_in_a_graph(x) and hasattr(x, "zip") for x in iterables)
    return iterables[0].zip(iterables) if has_own else zip(*iterables, **options)


def _sorted(values: Any, **options: Any) -> Any:
    if not needs_a_node(values):
        return sorted(values, **options)
    unsupported("sorted, for a tensor", key=options.get("key"))
    values.shape.assert_has_rank(1)
    return sorting.sort(values, direction="DESCENDING" if options.get("reverse") else "ASCENDING")


BUILTINS: dict[Any, Callable[..., Any]] = {
    int: _number(int, dtypes.int32),
    float: _number(float, dtypes.float32),
    len: len_,
    range: _range,
    sorted: _sorted,
    enumerate: _enumerate,
    zip: _zip,
}
