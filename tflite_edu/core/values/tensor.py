"""Tensors. An eager one holds a value; a symbolic one names the output of a node in a graph."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from tflite_edu import ops
from tflite_edu.core import devices
from tflite_edu.core.context import state
from tflite_edu.core.devices import Array
from tflite_edu.core.errors import OperatorNotAllowedInGraphError, Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.values import dims
from tflite_edu.core.values.attribute_hints import NEVER_CHANGES, NO_VALUE_YET, absent, only_in_graphs
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import ShapeLike, TensorShape, as_dims
from tflite_edu.locale import N_, tr

if TYPE_CHECKING:
    from tflite_edu.core.graph.graph import Graph, Operation
    from tflite_edu.core.graph.session import FeedDict, Session
    from tflite_edu.core.variables.variable import Variable

TensorLike = Any  # A tensor, a variable, a NumPy array, a Python number or string, or a list of these.
Name = str | None


@export("Tensor")
class Tensor(Operand):
    """An array that never changes, with one dtype for all its elements.

    >>> isinstance(tf.constant([1, 2]), tf.Tensor)
    True
    """

    _variable: "Variable | None" = None  # Set on a variable's handle: see variable_storage.py.

    def _as_tensor(self) -> "Tensor":
        return self

    @property
    def ndim(self) -> int | None:
        return self.shape.rank

    def set_shape(self, shape: ShapeLike) -> None:
        """Add to what is known of the static shape. The value is not rearranged: `tf.reshape` does that."""
        raise NotImplementedError

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise TypeError(
            f"'{type(self).__name__}' object does not support item assignment\n"
            + tr(
                "A tensor never changes. Make a new one with tf.where or tf.tensor_scatter_nd_update, "
                "or keep the values in a tf.Variable and write v[i].assign(value)."
            )
        )

    assign = absent(NEVER_CHANGES)
    assign_add = absent(NEVER_CHANGES)
    assign_sub = absent(NEVER_CHANGES)


class HasValue:
    """Python's and NumPy's protocols, for whatever can answer `.numpy()`."""

    numpy: Any

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> np.ndarray:
        value = self.numpy()
        return np.asarray(value, dtype or (object if isinstance(value, bytes) else None))

    def _scalar(self) -> Any:
        value = self.numpy()
        if np.ndim(value):
            raise TypeError(
                "only 0-dimensional arrays can be converted to Python scalars\n"
                + tr("This tensor has shape {}. Pick one element, reduce it, or call .numpy().", value.shape)
            )
        return value

    def __bool__(self) -> bool:
        value = self.numpy()
        if np.size(value) != 1:
            raise ValueError(
                "The truth value of an array with more than one element is ambiguous. Use a.any() or "
                "a.all()\n"
                + tr(
                    "This tensor has shape {}. For one answer, use tf.reduce_all or tf.reduce_any. "
                    "Element by element, write & and | for `and` and `or`, and tf.where for `if`.",
                    value.shape,
                )
            )
        return bool(value)

    def __int__(self) -> int:
        return int(self._scalar())

    def __float__(self) -> float:
        return float(self._scalar())

    def __complex__(self) -> complex:
        return complex(self._scalar())

    def __index__(self) -> int:
        value = self._scalar()
        if not isinstance(value, np.integer):
            raise TypeError(
                f"Only an integer tensor can be an index, not {value!r}.\n" + tr("Use tf.cast or int().")
            )
        return int(value)


class EagerTensor(Tensor, HasValue):
    """A tensor that has been computed."""

    def __init__(self, value: Array, dtype: DType) -> None:
        self._value = value
        self.dtype = dtype

    @property
    def _dims(self) -> tuple[int, ...]:
        return self._value.shape

    def numpy(self) -> Any:
        """A copy of the value, as a NumPy array or scalar."""
        return devices.to_numpy(self._value)

    @property
    def device(self) -> str:
        return devices.full_name(devices.gpu_of(self._value))

    def cpu(self) -> Tensor:
        """A copy in main memory."""
        return self._copy_to("CPU:0")

    def gpu(self, gpu_index: int = 0) -> Tensor:
        """A copy on a GPU."""
        devices.require_gpu(gpu_index)
        return self._copy_to(f"GPU:{gpu_index}")

    def _copy_to(self, device: str) -> Tensor:
        with devices.device(device):
            return ops.identity(self)

    def set_shape(self, shape: ShapeLike) -> None:
        if not dims.compatible(self._dims, as_dims(shape)):
            raise ValueError(
                f"Tensor's shape {self.shape} is not compatible with supplied shape "
                f"{TensorShape(shape)}.\n"
                + tr(
                    "set_shape only checks a claim about the shape. tf.reshape makes a tensor of "
                    "another shape."
                )
            )

    def eval(self, feed_dict: "FeedDict | None" = None, session: Any = None) -> NoReturn:
        raise NotImplementedError(
            "eval is not supported when eager execution is enabled, is .numpy() what you're looking "
            "for?\n" + tr("This tensor was computed when it was made, so there is nothing left to run.")
        )

    graph, op, name = only_in_graphs(), only_in_graphs(), only_in_graphs()

    def __len__(self) -> int:
        if not self._dims:
            raise TypeError(
                "Scalar tensor has no `len()`\n" + tr("Its shape is (): it has no axis to measure.")
            )
        return self._dims[0]

    def __iter__(self) -> Iterator[Tensor]:
        if not self._dims:
            raise TypeError("Cannot iterate over a scalar tensor.\n" + tr("Its shape is (): it has no rows."))
        return (self[index] for index in range(len(self)))

    def __format__(self, format_spec: str) -> str:
        return format(self.numpy(), format_spec)

    def __str__(self) -> str:
        text = _on_its_own_lines(str(self.numpy()))
        return f"tf.Tensor({text}, shape={self.shape}, dtype={self.dtype.name})"

    def __repr__(self) -> str:
        return f"<tf.Tensor: shape={self.shape}, dtype={self.dtype.name}, numpy={value_repr(self.numpy())}>"


def value_repr(value: Any) -> str:
    return _on_its_own_lines(repr(value.item() if isinstance(value, np.generic) else value))


def _on_its_own_lines(text: str) -> str:
    return "\n" + text if "\n" in text else text


class SymbolicTensor(Tensor):
    """An edge of a graph: a dtype and a static shape, with no value until the graph runs."""

    _dims: Dims = None
    _captured: Tensor | None = None  # Inside a traced function, the outer tensor that this one stands for.

    def __init__(self, op: "Operation", value_index: int, dtype: DType, static: Dims) -> None:
        self.op = op
        self.value_index = value_index
        self.dtype = dtype
        self._dims = static

    @property
    def name(self) -> str:
        return f"{self.op.name}:{self.value_index}"

    @property
    def graph(self) -> "Graph":
        return self.op.graph

    @property
    def device(self) -> str:
        return self.op.device

    def consumers(self) -> list["Operation"]:
        return [node for node in self.graph._nodes if any(x is self for x in node.inputs)]

    def set_shape(self, shape: ShapeLike) -> None:
        why = tr(
            "The static shape is already {}, and set_shape can only fill in what is unknown. To "
            "rearrange the values into {}, use tf.reshape.",
            self.shape,
            TensorShape(shape),
        )
        try:
            self._dims = dims.merge(self._dims, as_dims(shape), why)
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None

    def eval(self, feed_dict: "FeedDict | None" = None, session: "Session | None" = None) -> Any:
        """Compute the value, in `session` or the default one."""
        return self.op._session(session, "evaluate tensor using `eval()`").run(self, feed_dict)

    def _lives_in_a_plain_graph(self) -> bool:
        return not self.graph.building_function

    numpy = absent(NO_VALUE_YET)
    inputs = absent(N_("A tensor is one output of an op. That op's inputs are tensor.op.inputs."))

    def _refuse(self, use_in_v2: str, use_in_v1: str, fix: str) -> NoReturn:
        v2 = state.runtime.release.is_v2
        phrase = f"{use_in_v2} is not allowed." if v2 else f"{use_in_v1} is not allowed in Graph execution."
        cause = tr("Python needs the value of {} now, but the graph is only being built.", self.name)
        if self.graph.building_function:
            cause = tr("{} {}", cause, _why_not_converted(self.graph), context="sentences")
        raise OperatorNotAllowedInGraphError(f"{phrase}\n{cause}\n{fix}")

    def __bool__(self) -> NoReturn:
        self._refuse(
            "Using a symbolic `tf.Tensor` as a Python `bool`",
            "using a `tf.Tensor` as a Python `bool`",
            tr("tf.cond, tf.where, tf.while_loop, tf.maximum and tf.debugging.Assert work in any graph."),
        )

    def __iter__(self) -> NoReturn:
        self._refuse(
            "Iterating over a symbolic `tf.Tensor`",
            "iterating over `tf.Tensor`",
            tr(
                "Use ops on the whole tensor. Or, with AutoGraph, write `for i in "
                "tf.range(tf.shape(x)[0])` and index, with no `enumerate` or `zip`. tf.while_loop and "
                "tf.map_fn loop in any graph."
            ),
        )

    def __len__(self) -> NoReturn:
        raise TypeError(
            f"len is not well defined for a symbolic Tensor ({self.name}).\n"
            + tr("Use tensor.shape[0] for the static size, or tf.shape(tensor)[0] for the size at run time.")
        )

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> NoReturn:
        raise NotImplementedError(
            f"Cannot convert a symbolic tf.Tensor ({self.name}) to a numpy array.\n"
            + tr("Use TensorFlow's op in place of NumPy's function. {}", tr(NO_VALUE_YET))
        )

    def __str__(self) -> str:
        shape = "" if self._dims is None else f", shape={self.shape}"
        device = f", device={self.device}" if self.device else ""
        return f'Tensor("{self.name}"{shape}, dtype={self.dtype.name}{device})'

    def __repr__(self) -> str:
        return f"<tf.Tensor '{self.name}' shape={self.shape} dtype={self.dtype.name}>"


def _why_not_converted(graph: Any) -> str:
    if graph._autograph is None:
        return tr("AutoGraph is off for this function.")
    return tr(
        "AutoGraph rewrites `if`, `while` and `for` statements where it can read the source. It "
        "does not rewrite comprehensions, unpacking, `assert`, `in`, the `call` of a Keras layer, "
        "or what `zip`, `enumerate`, `max` and `min` do with tensors."
    )
