"""Variables: the only things in TensorFlow that change. values/variable_storage.py keeps their values."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from tflite_edu import ops
from tflite_edu.core import devices
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Graph, GraphKeys, Operation, get_default_graph
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.graph.session import Session
from tflite_edu.core.primitives.events import tell
from tflite_edu.core.primitives.op import Op
from tflite_edu.core.tracing import traced_graph
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import ShapeLike, TensorShape, as_dims
from tflite_edu.core.values.tensor import EagerTensor, HasValue, Name, Tensor, TensorLike, value_repr
from tflite_edu.core.values.variable_storage import VariableStorage
from tflite_edu.core.variables.variable_ops import (
    ADD_AT,
    ASSIGN,
    ASSIGN_ADD,
    ASSIGN_AT,
    ASSIGN_SUB,
    READ,
    READ_IF_SET,
    SUB_AT,
    V1_READ,
    V2_VARIABLE,
    VARIABLE,
)
from tflite_edu.locale import tr

_SERIALS = itertools.count()  # A tape lists variables in the order in which they were made.


@export("Variable", v1=[])
class Variable(Operand, HasValue):
    """A tensor whose value can be replaced, while its dtype and shape stay.

    >>> total = tf.Variable([1.0, 2.0])
    >>> _ = total.assign_add([10, 10])
    >>> total
    <tf.Variable 'Variable:0' shape=(2,) dtype=float32, numpy=array([11., 12.], dtype=float32)>
    """

    _noun = "Variable"
    _update: Operation | None = None  # On the result of an update in a traced function.

    def __init__(
        self,
        initial_value: TensorLike = None,
        trainable: bool | None = None,
        validate_shape: bool = True,
        caching_device: object = None,
        name: Name = None,
        variable_def: object = None,
        dtype: DTypeLike | None = None,
        import_scope: object = None,
        constraint: Callable[[Tensor], Tensor] | None = None,
        synchronization: object = None,
        aggregation: object = None,
        shape: ShapeLike = None,
    ) -> None:
        unsupported(
            "Variable",
            caching_device=caching_device,
            variable_def=variable_def,
            import_scope=import_scope,
            synchronization=synchronization,
            aggregation=aggregation,
        )
        if initial_value is None:
            raise ValueError(
                "initial_value must be specified.\n" + tr("It fixes the variable's dtype and shape.")
            )
        self.trainable = True if trainable is None else trainable
        self.constraint = constraint
        self._serial = next(_SERIALS)
        self.initializer: Any = None
        self._snapshot: Tensor | None = None
        initial_value = traced_graph.lift(initial_value)
        with (
            traced_graph.outside_all_traces(self),
            control_dependencies(None),
            op_scope(name, "Variable", initial_value) as scope,
        ):
            is_a_function = callable(initial_value) and not isinstance(initial_value, TensorShape)
            value = initial_value() if is_a_function else initial_value
            value = convert_to_tensor(value, dtype, name="initial_value")
            self._declared = self._declared_shape(value, shape, validate_shape)
            if isinstance(value, EagerTensor) and scope is None:
                self._start_eagerly(value, state.eager_scope + (name or "Variable"))
            else:
                self._start_in_graph(value, scope)
        tell("variable_made", self)

    def _declared_shape(self, value: Tensor, shape: ShapeLike, validate_shape: bool) -> Dims:
        if shape is not None:
            value.shape.assert_is_compatible_with(shape)
            return as_dims(shape)
        if validate_shape and not dims.is_full(value._dims):
            raise ValueError(
                f"initial_value must have a shape specified: {value}\n"
                + tr("A variable is used for many batches, so its shape cannot depend on what is fed.")
            )
        return value._dims if validate_shape or executing_eagerly() else None

    def _start_eagerly(self, value: EagerTensor, name: str) -> None:
        self.name = f"{name}:0"
        self.dtype = value.dtype
        placed: Any = ops.identity(value)  # On the current device, where it then stays.
        self._handle: Any = EagerTensor(VariableStorage(name, placed._value), value.dtype)
        self._handle._variable = self

    def _start_in_graph(self, value: Tensor, scope: str) -> None:
        is_resource = state.runtime.release.resource_variables
        self.dtype = value.dtype if is_resource else value.dtype._as_ref
        attrs = {"dtype": value.dtype, "shape": self._declared, "shared_name": scope.rstrip("/")}
        self._handle = apply(V2_VARIABLE if is_resource else VARIABLE, name=scope, **attrs)
        self._handle._variable = self
        self.name = self._handle.name
        self.initial_value = value
        self.initializer = self.assign(value, read_value=False)
        self._snapshot = apply(READ if is_resource else V1_READ, self._handle, name="read")
        trainable = [GraphKeys.TRAINABLE_VARIABLES] if self.trainable else []
        for collection in dict.fromkeys(self._collections() + trainable):
            get_default_graph().add_to_collection(collection, self)

    def _collections(self) -> list[str]:
        """Those that it joins besides that of the trainable variables."""
        return [GraphKeys.GLOBAL_VARIABLES]

    @property
    def _dims(self) -> Dims:
        return self._declared

    @property
    def device(self) -> str:
        if isinstance(self._handle, EagerTensor):
            return devices.full_name(devices.gpu_of(self._handle._value.array))
        return self._handle.device

    @property
    def op(self) -> Operation:
        return self._update or self._handle.op

    @property
    def graph(self) -> Graph:
        return self._handle.graph

    def _lives_in_a_plain_graph(self) -> bool:
        return self._snapshot is not None

    def read_value(self) -> Tensor:
        """The value at this point of the program, as a tensor that later updates do not touch."""
        return apply(READ, self._handle)

    def value(self) -> Tensor:
        """The value that ops see when they are given this variable."""
        if self._snapshot is None:
            return apply(READ, self._handle)
        graph = get_default_graph()
        must_wait = graph.building_function or graph._control_inputs
        return self.read_value() if must_wait else self._snapshot

    _as_tensor = value

    def initialized_value(self) -> Tensor:
        """The value, or the initial value if it has none yet: for use in another variable's initial value."""
        if self._snapshot is None:
            return self.value()
        return apply(READ_IF_SET, self._handle, self.initial_value)

    def numpy(self) -> Any:
        if not (executing_eagerly() and isinstance(self._handle, EagerTensor)):
            raise NotImplementedError(
                "numpy() is only available when eager execution is enabled.\n"
                + tr(
                    "While a graph is being built a variable has no value. In 1.x, sess.run(variable) "
                    "gives it."
                )
            )
        return devices.to_numpy(self._handle._value.array)

    def eval(self, session: Session | None = None) -> Any:
        """The value in `session`, or in the default one."""
        return self._handle.eval(session=session)

    def load(self, value: Any, session: Session | None = None) -> None:
        """Give the variable a value in `session`, without adding an op to the graph."""
        self.initializer.run({self.initial_value: value}, session)

    def assign(
        self, value: TensorLike, use_locking: bool | None = None, name: Name = None, read_value: bool = True
    ) -> Any:
        """Replace the value. In a graph this only makes the op that will do so when it is run."""
        if executing_eagerly():
            value = convert_to_tensor(value, self.dtype)
            if not dims.compatible(self._declared, value._dims):
                raise ValueError(
                    f"Cannot assign value to variable '{self.name}': Shape mismatch. The variable "
                    f"shape {self.shape}, and the assigned value shape {value.shape} are "
                    "incompatible.\n"
                    + tr("A variable keeps its first shape. Reshape the value, or make a new variable.")
                )
        return self._change(ASSIGN, value, name, read_value, validate_shape=dims.is_full(self._declared))

    def assign_add(
        self, delta: TensorLike, use_locking: bool | None = None, name: Name = None, read_value: bool = True
    ) -> Any:
        """Add to the value."""
        return self._change(ASSIGN_ADD, delta, name, read_value, validate_shape=True)

    def assign_sub(
        self, delta: TensorLike, use_locking: bool | None = None, name: Name = None, read_value: bool = True
    ) -> Any:
        """Subtract from the value."""
        return self._change(ASSIGN_SUB, delta, name, read_value, validate_shape=True)

    def scatter_nd_update(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Replace the values at some addresses."""
        return self._change(ASSIGN_AT, updates, name, True, indices, flat=False)

    def scatter_nd_add(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Add to the values at some addresses."""
        return self._change(ADD_AT, updates, name, True, indices, flat=False)

    def scatter_nd_sub(self, indices: TensorLike, updates: TensorLike, name: Name = None) -> Any:
        """Subtract from the values at some addresses."""
        return self._change(SUB_AT, updates, name, True, indices, flat=False)

    def scatter_update(
        self, sparse_delta: IndexedSlices, use_locking: bool = False, name: Name = None
    ) -> Any:
        """Replace some rows."""
        return self.scatter_nd_update(*_rows(sparse_delta), name)

    def scatter_add(self, sparse_delta: IndexedSlices, use_locking: bool = False, name: Name = None) -> Any:
        """Add to some rows."""
        return self.scatter_nd_add(*_rows(sparse_delta), name)

    def scatter_sub(self, sparse_delta: IndexedSlices, use_locking: bool = False, name: Name = None) -> Any:
        """Subtract from some rows."""
        return self.scatter_nd_sub(*_rows(sparse_delta), name)

    def sparse_read(self, indices: TensorLike, name: Name = None) -> Tensor:
        """Some rows, as `tf.gather` gives them."""
        return ops.gather(self, indices, name=name)

    def _change(
        self, op: Op, value: TensorLike, name: Name, read_value: bool, *at: Any, **attrs: bool
    ) -> Any:
        """Its result is this variable under another name: it is read when it is used, not now."""
        eager = executing_eagerly()
        value = convert_to_tensor(value, self.dtype) if eager else value
        changed = apply(op, self._handle, *at, value, name=name, **attrs)
        if not read_value:
            return None if eager else changed.op
        if not (eager or getattr(changed.graph, "_keeps_effects", False)):
            return changed  # In a session's graph, only what depends on this tensor waits for the update.
        alias = object.__new__(type(self))
        vars(alias).update(vars(self), name="UnreadVariable", _update=None if eager else changed.op)
        return alias

    def __getitem__(self, key: Any) -> Tensor:
        def assign(value: TensorLike, name: Name = None) -> Any:
            places, updates = ops.flat_updates(self, key, value)
            return self._change(ASSIGN_AT, updates, name, True, places, flat=True)

        part = ops.getitem(self, key)
        part.assign = assign
        return part

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise TypeError(
            "'ResourceVariable' object does not support item assignment\n" + tr("Write v[i].assign(value).")
        )

    def __iter__(self) -> Iterator[Any]:
        value: Any = self.value()
        return iter(value)

    def __bool__(self) -> bool:
        return bool(self.value())

    def _in_place(self, symbol: str, instead: str) -> Any:
        if not state.runtime.release.resource_variables:
            return NotImplemented  # In 1.x Python then rebinds the name to a tensor, and nothing is assigned.
        raise RuntimeError(
            f"`variable {symbol}= value` with `tf.Variable`s is not supported.\n"
            + tr(
                "It would leave the variable as it is, and change only the name. Write variable.{}.", instead
            )
        )

    def __iadd__(self, other: TensorLike) -> Any:
        return self._in_place("+", "assign_add(value)")

    def __isub__(self, other: TensorLike) -> Any:
        return self._in_place("-", "assign_sub(value)")

    def __imul__(self, other: TensorLike) -> Any:
        return self._in_place("*", "assign(variable * value)")

    def __itruediv__(self, other: TensorLike) -> Any:
        return self._in_place("/", "assign(variable / value)")

    def __copy__(self) -> "Variable":
        return self

    def __deepcopy__(self, memo: Any) -> "Variable":
        return _remade(self.value(), self.trainable, self.name, self.constraint, self._declared)

    def __reduce__(self) -> tuple[Any, ...]:
        return _remade, (self.value(), self.trainable, self.name, self.constraint, self._declared)

    def __repr__(self) -> str:
        text = f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}"
        has_value = executing_eagerly() and isinstance(self._handle, EagerTensor)
        return f"{text}, numpy={value_repr(self.numpy())}>" if has_value else f"{text}>"


def _remade(value: Tensor, trainable: bool, name: str, constraint: Any, shape: Dims) -> Variable:
    return Variable(
        value, trainable, name=name.removesuffix(":0"), constraint=constraint, shape=TensorShape(shape)
    )


def _rows(slices: IndexedSlices) -> tuple[Tensor, Tensor]:
    """The addresses and the updates that the scatter_nd methods take."""
    if not isinstance(slices, IndexedSlices):
        raise TypeError(
            f"Argument `sparse_delta` must be a `tf.IndexedSlices`. Received arg: {slices!r}\n"
            + tr("Write tf.IndexedSlices(new_rows, row_numbers).")
        )
    return slices.indices[..., None], slices.values


def assign_any_shape(variable: Variable, value: TensorLike, name: Name) -> Any:
    """Replace the value with one that may have another shape, as only 1.x's `tf.assign` allows."""
    return variable._change(ASSIGN, value, name, True, validate_shape=False)
