"""The dispatcher's error messages: an input has the wrong dtype or shape, or belongs to another graph."""

from typing import TYPE_CHECKING, Any

from tflite_edu.core.errors import InvalidArgumentError, NotFoundError, Refusal
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import DType, DTypes

if TYPE_CHECKING:
    from tflite_edu.core.graph.graph import Operation
    from tflite_edu.core.values.tensor import Tensor


def no_kernel(op: Op, dtype: DType) -> Refusal:
    return Refusal(
        f"No OpKernel was registered to support Op '{op.type}'", _advice(op, "x", dtype, op.dtypes)
    )


def _advice(op: Op, name: str, given: DType, allowed: DTypes) -> str:
    usual = [dtypes.float32, dtypes.int32, dtypes.complex64, *dtypes.listed(allowed)]
    fix = _how_to_convert(name, given, next(dtype for dtype in usual if dtype in allowed))
    return f"`{name}` is {given.name}, which {op.type} does not take. Convert it first: {fix}."


def _how_to_convert(name: str, given: DType, wanted: DType) -> str:
    if given is dtypes.string:
        return f"tf.strings.to_number({name})"
    return f"tf.as_string({name})" if wanted is dtypes.string else f"tf.cast({name}, {wanted!r})"


def _preference(dtype: DType) -> tuple[int, bool, int]:
    """Advise the cast that keeps fractions; among floats, to float32, since a float64 is seldom meant."""
    kinds = ["string", "bool", "unsigned", "signed", "float", "complex"]
    return kinds.index(dtype._kind), dtype is dtypes.float32, dtype.size


def differs(op: Op, count: int, index: int, given: DType, expected: DType, eager: bool) -> Exception:
    names = op.input_names(count)
    others = [name for i, name in enumerate(names) if i != index and op.inputs[name].dtypes is None]
    name, other = names[index], others[0]
    if _preference(given) > _preference(expected):
        fix = _how_to_convert(other, expected, given)
    else:
        fix = _how_to_convert(name, given, expected)
    inputs = f"`{other}` is {expected.name} and `{name}` is {given.name}"
    if name == other:
        inputs = f"`{name}` holds both {expected.name} and {given.name}"
    why = f"{inputs}. TensorFlow never promotes a dtype, so convert one yourself: {fix}."
    if eager:
        return InvalidArgumentError(
            None,
            None,
            f"cannot compute {op.type} as input #{index}(zero-based) was expected to be a "
            f"{expected._cpp_name} tensor but is a {given._cpp_name} tensor [Op:{op.type}]\n{why}",
        )
    return TypeError(
        f"Input '{name}' of '{op.type}' Op has type {given.name} that does not match type "
        f"{expected.name} of argument '{other}'.\n{why}"
    )


def not_allowed(op: Op, count: int, index: int | None, given: DType, eager: bool) -> Exception:
    """For the input at `index`, or if that is None, for the inputs that share the op's dtype."""
    shared = (name for name, role in op.inputs.items() if role.dtypes is None)
    name = next(shared) if index is None else op.input_names(count)[index]
    allowed = op.inputs[name].dtypes or op.dtypes
    choices = dtypes.listed(allowed)
    why = _advice(op, name, given, allowed)
    if eager and index is None and given in op.also_admits:
        return NotFoundError(None, None, f"Could not find device for node: {op.type} [Op:{op.type}]\n{why}")
    if eager:
        attr = "T" if index is None else "Tindices"
        return InvalidArgumentError(
            None,
            None,
            f"Value for attr '{attr}' of {given._cpp_name} is not in the list of allowed values: "
            f"{', '.join(dtype._cpp_name for dtype in choices)} [Op:{op.type}]\n{why}",
        )
    return TypeError(
        f"Value passed to parameter '{name}' has DataType {given.name} not in list of allowed values: "
        f"{', '.join(dtype.name for dtype in choices)}\n{why}"
    )


def not_converted(tensor: "Tensor", wanted: DType) -> Exception:
    return ValueError(
        f"Tensor conversion requested dtype {wanted.name} for Tensor with dtype {tensor.dtype.name}: "
        f"shape={tensor.shape}\n"
        f"A tensor is never converted silently. Write {_how_to_convert('x', tensor.dtype, wanted)}."
    )


def while_building(refusal: Refusal, node: "Operation") -> Exception:
    shapes = ", ".join(dims.show(tensor._dims) for tensor in node.inputs)
    return ValueError(
        f"{refusal.building} for '{node.name}' (op: '{node.type}') with input shapes: {shapes}.\n"
        f"{refusal.why}"
    )


class InaccessibleTensorError(ValueError, TypeError):
    """TensorFlow raises the first of these. The first release of this engine raised the second."""


def out_of_scope(tensor: Any, is_from_an_inner_graph: bool = False) -> Exception:
    is_from_a_loop = getattr(tensor.graph, "name", "") == "body"
    if is_from_a_loop and tensor.dtype is dtypes.tensor_list:
        why = (
            "It is a TensorArray that was written to in a loop, but not carried out of it. Give each array "
            "a name of its own, and keep what `write` gives: `array = array.write(i, x)`."
        )
    elif is_from_a_loop:
        why = (
            "It was made in the body of a loop, which is traced only once. So a Python list that the body "
            "appends to gets one item, which has no value outside. Collect the items in a tf.TensorArray."
        )
    elif tensor.graph.building_function:
        why = "It was made while a function or a branch was traced, and exists only inside it. Return it."
    else:
        why = "It belongs to a graph. Use it inside `with graph.as_default():`, or run it in a Session."
    error = InaccessibleTensorError if is_from_an_inner_graph else TypeError
    return error(f"{tensor!r} is out of scope and cannot be used here.\n{why}")


def from_another_graph(tensor: object, companion: object) -> Exception:
    return ValueError(
        f"{tensor} must be from the same graph as {companion}.\n"
        "An op's inputs must all belong to one graph. Build them in the same `with graph.as_default():`; "
        "after tf.reset_default_graph(), build them again."
    )
