"""The dispatcher's error messages: an input has the wrong dtype or shape, or belongs to another graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tflite_edu.core.errors import InvalidArgumentError, NotFoundError, Refusal
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import DType, DTypes
from tflite_edu.locale import N_, tr

if TYPE_CHECKING:
    from tflite_edu.core.graph.graph import Operation
    from tflite_edu.core.values.tensor import Tensor

_NUMBERED = (N_("the first input"), N_("the second input"), N_("the third input"))
_LOGIC_ON_FLOATS = N_(
    "`&`, `|`, `^` and `~` are for booleans and the bits of integers. A power is written `**`. "
    "Comparisons that are joined by `&` or `|` each need brackets."
)


def no_kernel(op: Op, dtype: DType) -> Refusal:
    return Refusal(
        f"No OpKernel was registered to support Op '{op.type}'",
        _advice(op, tr("the input"), dtype, op.dtypes),
    )


def _advice(op: Op, which: str, given: DType, allowed: DTypes) -> str:
    problem = tr("{} is {}, which {} does not take.", _capitalised(which), given.name, op.type)
    if _is_logic_on_floats(op, given):
        return tr("{} {}", problem, tr(_LOGIC_ON_FLOATS), context="sentences")
    usual = [dtypes.float32, dtypes.int32, dtypes.complex64, *dtypes.listed(allowed)]
    fix = _how_to_convert(given, next(dtype for dtype in usual if dtype in allowed))
    return tr("{} Convert it first, with {}.", problem, fix)


def _is_logic_on_floats(op: Op, *given: DType) -> bool:
    return op.type.startswith(("Bitwise", "Logical", "Invert")) and any(each.is_floating for each in given)


def which_input(names: Sequence[str], index: int) -> str:
    """An argument's own name is often `x` or `a`, which the learner may have given to something else."""
    if len(names) == 1:
        return tr("the input")
    if len(names[index]) > 2 and names.count(names[index]) == 1:
        return tr("the argument `{}`", names[index])
    return tr(_NUMBERED[index]) if index < len(_NUMBERED) else tr("input number {}", index + 1)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _how_to_convert(given: DType, wanted: DType) -> str:
    if given is dtypes.string:
        return "tf.strings.to_number"
    return "tf.as_string" if wanted is dtypes.string else f"tf.cast(..., {wanted!r})"


def _preference(dtype: DType) -> tuple[int, bool, int]:
    """Advise the cast that keeps fractions; among floats, to float32, since a float64 is seldom meant."""
    kinds = ["string", "bool", "unsigned", "signed", "float", "complex"]
    return kinds.index(dtype._kind), dtype is dtypes.float32, dtype.size


def differs(op: Op, count: int, index: int, given: DType, expected: DType, eager: bool) -> Exception:
    names = op.input_names(count)
    first = next(i for i, name in enumerate(names) if i != index and op.inputs[name].dtypes is None)
    name, other = names[index], names[first]
    inputs = tr(
        "{} is {} and {} is {}",
        which_input(names, first),
        expected.name,
        which_input(names, index),
        given.name,
    )
    if given in op.dtypes and _preference(given) > _preference(expected):
        fix = tr("{} with {}", which_input(names, first), _how_to_convert(expected, given))
    else:
        fix = tr("{} with {}", which_input(names, index), _how_to_convert(given, expected))
    why = tr(
        "{}. TensorFlow never promotes a dtype, so convert one: for example {}.", _capitalised(inputs), fix
    )
    if _is_logic_on_floats(op, given, expected):
        why = tr("{}. {}", _capitalised(inputs), tr(_LOGIC_ON_FLOATS))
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
    names = op.input_names(count)
    which = (
        which_input(names, names.index(name) if index is None else index) if name in names else tr("an input")
    )
    why = _advice(op, which, given, allowed)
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
        + tr("A tensor is never converted silently. Use {}.", _how_to_convert(tensor.dtype, wanted))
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
        why = tr(
            "It is a TensorArray that was written to in a loop, but not returned by it. Give each "
            "array a name of its own, and keep what `write` gives: `array = array.write(i, item)`."
        )
    elif is_from_a_loop:
        why = tr(
            "It was made in the body of a loop, which is traced only once. So a Python list that "
            "the body appends to gets one item, which has no value outside. Collect the items in a "
            "tf.TensorArray."
        )
    elif tensor.graph.building_function:
        why = tr("It was made while a function or a branch was traced, and exists only inside it. Return it.")
    else:
        why = tr("It belongs to a graph. Use it inside `with graph.as_default():`, or run it in a Session.")
    error = InaccessibleTensorError if is_from_an_inner_graph else TypeError
    return error(f"{tensor!r} is out of scope and cannot be used here.\n{why}")


def from_another_graph(tensor: object, companion: object) -> Exception:
    return ValueError(
        f"{tensor} must be from the same graph as {companion}.\n"
        + tr(
            "An op's inputs must all belong to one graph. Build them in the same `with "
            "graph.as_default():`; after tf.reset_default_graph(), build them again."
        )
    )
