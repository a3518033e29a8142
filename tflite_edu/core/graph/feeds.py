"""Values on their way into a `Session.run`, and out of it."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.errors import FailedPreconditionError, out_of_memory
from tflite_edu.core.graph.graph import Graph, Operation
from tflite_edu.core.values import composite, conversion, dims, dtypes, nest
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import EagerTensor, SymbolicTensor
from tflite_edu.core.values.variable_storage import VariableStorage, uninitialized
from tflite_edu.locale import N_, tr

_cast_quietly = np.errstate(all="ignore")(np.array)

_BY_NAME = N_("A tensor's name is that of an op in this session's graph, a colon and a number, as in 'x:0'.")


def as_fetch(graph: Graph, fetch: Any) -> SymbolicTensor | Operation:
    try:
        return graph.as_graph_element(fetch)
    except TypeError as error:
        raise TypeError(
            f"Fetch argument {fetch!r} has invalid type {type(fetch)}, must be a string or Tensor.\n"
            + tr("{} Was a tensor's Python name reused for its result, as in `loss = sess.run(loss)`?", error)
        ) from None
    except (ValueError, KeyError) as error:
        why = tr("A session runs only the graph that it was made with: Session(graph=tensor.graph).")
        raise ValueError(
            f"Fetch argument {fetch!r} cannot be interpreted as a Tensor. ({error})\n"
            + (tr(_BY_NAME) if isinstance(fetch, str) else why)
        ) from None


def as_feed(graph: Graph, key: Any) -> SymbolicTensor:
    try:
        element = graph.as_graph_element(key)
        if isinstance(element, Operation):
            raise TypeError(
                f"{key!r} refers to an Operation, not a Tensor; its output is '{element.name}:0'."
            )
    except (TypeError, ValueError, KeyError) as error:
        why = tr("Each key must be a tensor of this session's graph. Was its Python name reused for a value?")
        raise TypeError(
            f"Cannot interpret feed_dict key as Tensor: {error}\n"
            + (tr(_BY_NAME) if isinstance(key, str) else why)
        ) from None
    return element


def feed_pairs(items: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    """A key may also be a tuple of tensors, or a composite value, with a value for each part."""
    for key, value in items:
        if isinstance(key, (tuple, CompositeTensor)):
            nest.flatten(key)  # Refuses absurd nesting.
            yield from feed_pairs(zip(composite.unfolded(key), value, strict=True))
        else:
            yield key, value


def fed_value(tensor: SymbolicTensor, value: Any) -> Any:
    """Feeding is more lenient than converting: the value is cast to the tensor's dtype, whatever it is."""
    if isinstance(value, Operand) and not isinstance(value, EagerTensor):
        raise TypeError(
            "The value of a feed cannot be a tf.Tensor object.\n"
            + tr(
                "Feed {} numbers, lists or NumPy arrays. sess.run(value) gives those of a tensor.",
                tensor.name,
            )
        )
    try:
        if tensor.dtype is dtypes.string:
            array = conversion.to_array(value, dtypes.string, eager=False)
        elif type(value) is np.ndarray and value.dtype == tensor.dtype._numpy:
            array = value.copy()
        else:
            array = _cast_quietly(value, tensor.dtype._numpy)
    except MemoryError:
        raise out_of_memory(np.shape(value)).while_running("Placeholder") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise (ValueError if isinstance(error, ValueError) else TypeError)(
            f"{str(error).splitlines()[0]}\n"
            + tr(
                "The value fed to {} must be rectangular, with elements that fit {}.",
                tensor.name,
                tensor.dtype.name,
            )
        ) from None
    if not dims.compatible(array.shape, tensor._dims):
        raise ValueError(
            f"Cannot feed value of shape {array.shape} for Tensor '{tensor.name}', which has shape "
            f"'{tensor.shape}'\n"
            + tr(
                "A fed value is not broadcast: the rank and every known size must match. Reshape the "
                "value; one example is a batch of one, [example]."
            )
        )
    return array if tensor._variable is None else VariableStorage(tensor.op.name, array)


def fetched_value(value: Any) -> Any:
    if isinstance(
        value, VariableStorage
    ):  # Read only now, so that fetching [train_step, w] gives w after the step.
        if value.array is None:
            raise FailedPreconditionError(None, None, str(uninitialized(value)))
        value = value.array
    return devices.to_numpy(value)
