"""1.x's ways to update, list and initialise the variables of a graph."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import GraphKeys, Operation, get_default_graph
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.shapes import ShapeLike
from tflite_edu.core.values.tensor import Name, TensorLike
from tflite_edu.core.variables.variable import Variable, assign_any_shape
from tflite_edu.locale import N_
from tflite_edu.ops.control import ordering


@export(v1=["Variable"])
class VariableV1(Variable):
    """1.x's `Variable`, which takes the collections to join as its third argument."""

    def __init__(
        self,
        initial_value: TensorLike = None,
        trainable: bool | None = None,
        collections: Sequence[str] | None = None,
        validate_shape: bool = True,
        caching_device: object = None,
        name: Name = None,
        variable_def: object = None,
        dtype: DTypeLike | None = None,
        expected_shape: ShapeLike = None,
        import_scope: object = None,
        constraint: Any = None,
        use_resource: bool | None = None,
        synchronization: object = None,
        aggregation: object = None,
        shape: ShapeLike = None,
    ) -> None:
        usual = state.runtime.release.resource_variables
        other_kind = use_resource not in (None, usual) and not executing_eagerly()
        unsupported("Variable", expected_shape=expected_shape, use_resource=other_kind)
        self._joins = [GraphKeys.GLOBAL_VARIABLES] if collections is None else list(collections)
        super().__init__(
            initial_value,
            trainable,
            validate_shape,
            caching_device,
            name,
            variable_def,
            dtype,
            import_scope,
            constraint,
            synchronization,
            aggregation,
            shape,
        )

    def _collections(self) -> list[str]:
        return self._joins


@export(v1=["assign"], instead=N_("In 2.x, write variable.assign(value)."))
def assign(
    ref: Variable,
    value: TensorLike,
    validate_shape: bool | None = None,
    use_locking: bool | None = None,
    name: Name = None,
) -> Any:
    """The op that gives a variable a new value. Ops run one at a time here, so there is nothing to lock.

    >>> tf.compat.v1.assign(tf.Variable(1), 5).numpy()
    np.int32(5)
    """
    if validate_shape is False and isinstance(ref, Variable):
        return assign_any_shape(ref, value, name)
    return ref.assign(value, name=name)


@export(v1=["assign_add"], instead=N_("In 2.x, write variable.assign_add(value)."))
def assign_add(ref: Variable, value: TensorLike, use_locking: bool | None = None, name: Name = None) -> Any:
    """The op that adds to a variable.

    >>> tf.compat.v1.assign_add(tf.Variable(1), 5).numpy()
    np.int32(6)
    """
    return ref.assign_add(value, name=name)


@export(v1=["assign_sub"], instead=N_("In 2.x, write variable.assign_sub(value)."))
def assign_sub(ref: Variable, value: TensorLike, use_locking: bool | None = None, name: Name = None) -> Any:
    """The op that subtracts from a variable.

    >>> tf.compat.v1.assign_sub(tf.Variable(1), 5).numpy()
    np.int32(-4)
    """
    return ref.assign_sub(value, name=name)


@export(v1=["add_to_collection"])
def add_to_collection(name: str, value: Any) -> None:
    """Keep something under a name in the default graph.

    >>> with tf.Graph().as_default() as graph:
    ...     tf.compat.v1.add_to_collection("losses", tf.constant(1.0))
    >>> graph.get_collection("losses")
    [<tf.Tensor 'Const:0' shape=() dtype=float32>]
    """
    get_default_graph().add_to_collection(name, value)


@export(v1=["get_collection"])
def get_collection(key: str, scope: str | None = None) -> list[Any]:
    """What the default graph keeps under a name.

    >>> tf.compat.v1.get_collection("losses")
    []
    """
    return get_default_graph().get_collection(key, scope)


@export(v1=["all_variables", "global_variables"])
def global_variables(scope: str | None = None) -> list[Variable]:
    """The variables of the default graph.

    >>> with tf.Graph().as_default():
    ...     _ = tf.Variable(0, name="step", trainable=False)
    ...     print(tf.compat.v1.global_variables())
    [<tf.Variable 'step:0' shape=() dtype=int32>]
    """
    return get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


@export(v1=["trainable_variables"])
def trainable_variables(scope: str | None = None) -> list[Variable]:
    """The variables of the default graph that an optimizer changes unless told otherwise.

    >>> with tf.Graph().as_default():
    ...     _ = tf.Variable(0, trainable=False), tf.Variable(0.5, name="w")
    ...     print(tf.compat.v1.trainable_variables())
    [<tf.Variable 'w:0' shape=() dtype=float32>]
    """
    return get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


@export(v1=["local_variables"])
def local_variables(scope: str | None = None) -> list[Variable]:
    """The variables of the default graph that joined the collection "local_variables".

    >>> with tf.Graph().as_default():
    ...     print(tf.compat.v1.local_variables())
    []
    """
    return get_collection(GraphKeys.LOCAL_VARIABLES, scope)


@export(v1=["initialize_variables", "variables_initializer"])
def variables_initializer(var_list: Sequence[Variable], name: Name = "init") -> Operation | None:
    """The op that gives some variables their initial values.

    >>> with tf.Graph().as_default():
    ...     print(tf.compat.v1.variables_initializer([tf.Variable(1)]).control_inputs[0].name)
    Variable/Assign
    """
    return ordering.group([variable.initializer for variable in var_list], name=name)


@export(
    v1=["global_variables_initializer", "initialize_all_variables"],
    instead=N_("In 2.x a variable has its value as soon as it is made."),
)
def global_variables_initializer() -> Operation | None:
    """The op that gives their initial values to all the variables that have been made so far.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
    ...     count = tf.Variable(7)
    ...     sess.run(tf.compat.v1.global_variables_initializer())
    ...     print(sess.run(count))
    7
    """
    return variables_initializer(global_variables())


@export(v1=["local_variables_initializer"])
def local_variables_initializer() -> Operation | None:
    """The op that initialises the variables of the collection "local_variables".

    >>> with tf.Graph().as_default():
    ...     print(tf.compat.v1.local_variables_initializer().name)
    init
    """
    return variables_initializer(local_variables())
