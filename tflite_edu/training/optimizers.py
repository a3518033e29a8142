"""1.x's optimizers. Each keeps the slots for one of the update rules in rules.py."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

import numpy as np

from tflite_edu.core.autodiff import backprop
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.autodiff.tape import GradientTape
from tflite_edu.core.call_site import warn_of_leniency
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Graph, GraphKeys, Operation, get_default_graph
from tflite_edu.core.graph.scopes import control_dependencies, op_scope
from tflite_edu.core.tracing import traced_graph
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.core.variables.variable import Variable
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, sequences
from tflite_edu.ops.control import ordering
from tflite_edu.ops.math import arithmetic, casting, rounding
from tflite_edu.ops.math.segments import unsorted_segment_sum
from tflite_edu.training import rules
from tflite_edu.training.graph_variables import VariableV1, trainable_variables
from tflite_edu.training.rows import Rows

Hyperparameter = float | Tensor | Variable | Callable[[], TensorLike]
Pairs = Iterable[tuple[Any, Variable]]


@export(v1=["train.Optimizer"])
class Optimizer(Trackable):
    """Computes the gradients of a loss, and makes the op that moves each variable against its own."""

    _moves_every_row = False  # Even those for which an IndexedSlices has no gradient.

    def __init__(self, learning_rate: Hyperparameter, name: str) -> None:
        self._learning_rate = learning_rate
        self._name = name
        self._slots: dict[tuple[str, Any], Variable] = {}

    def minimize(
        self,
        loss: Any,
        global_step: Variable | None = None,
        var_list: Structure = None,
        *,
        name: Name = None,
        grad_loss: TensorLike = None,
    ) -> Operation | None:
        """The op that takes one step downhill: `compute_gradients`, then `apply_gradients`."""
        pairs = self.compute_gradients(loss, var_list, grad_loss=grad_loss)
        if all(gradient is None for gradient, _ in pairs):
            raise ValueError(
                "No gradients provided for any variable, check your graph for ops that do not support "
                f"gradients, between variables {[variable.name for _, variable in pairs]} and the "
                "loss.\n" + tr("argmax, round, floor, comparisons and casts to integers all cut the path.")
            )
        return self.apply_gradients(pairs, global_step, name)

    def compute_gradients(
        self, loss: Any, var_list: Structure = None, *, grad_loss: TensorLike = None
    ) -> list[tuple[Any, Variable]]:
        """A (gradient, variable) pair for each variable. Eagerly, `loss` is a function that computes it."""
        if callable(loss):
            with GradientTape() as tape:
                tape.watch(var_list or [])
                value = loss()
            variables = nest.flatten(tape.watched_variables() if var_list is None else var_list)
            return list(zip(tape.gradient(value, variables, grad_loss), variables))
        if executing_eagerly():
            raise RuntimeError(
                "`loss` passed to Optimizer.compute_gradients should be a function when eager "
                "execution is enabled.\n"
                + tr("Pass `lambda: loss`, or call tf.compat.v1.disable_v2_behavior() first.")
            )
        variables = nest.flatten(trainable_variables() if var_list is None else var_list)
        if not variables:
            raise ValueError(
                "No variables to optimize.\n" + tr("Make the weights with tf.Variable, before this call.")
            )
        if not convert_to_tensor(loss).dtype.is_floating:
            raise ValueError(
                f"Invalid type {loss.dtype!r} for {loss.name}.\n" + tr("A loss must be a float.")
            )
        return list(zip(backprop.gradients(loss, variables, grad_loss), variables))

    def apply_gradients(
        self, grads_and_vars: Pairs, global_step: Variable | None = None, name: Name = None
    ) -> Operation | None:
        """The op that updates each variable from its gradient, and then adds 1 to `global_step`."""
        pairs = [(gradient, variable) for gradient, variable in grads_and_vars if gradient is not None]
        if not pairs:
            raise ValueError("No gradients provided for any variable.\n" + tr("Every gradient is None."))
        self._create_slots([variable for _, variable in pairs])
        with op_scope(name, self._name, *(variable for _, variable in pairs)) as name:
            updates = []
            for gradient, variable in pairs:
                gradient, part = self._target(gradient, variable)
                updates.append(
                    part.assign_sub(self._step(gradient, part, _number(self._learning_rate, gradient)))
                )
                if variable.constraint is not None:
                    updates.append(variable.assign(variable.constraint(updates[-1])))
            with control_dependencies(updates):
                updates += self._finish()
                if global_step is not None:
                    updates.append(global_step.assign_add(1))
            return ordering.group(updates, name=name)

    def _target(self, gradient: Any, variable: Variable) -> tuple[Tensor, Any]:
        """A gradient as a plain tensor, and the part of the variable that it is for."""
        if not isinstance(gradient, IndexedSlices):
            return convert_to_tensor(gradient, variable.dtype), variable
        if variable.constraint is not None:
            warn_of_leniency(tr("A variable that is looked up by tf.gather cannot have a constraint."))
        if self._moves_every_row:
            count = measuring.shape(variable)[0]
            return unsorted_segment_sum(gradient.values, gradient.indices, count), variable
        rows, places = sequences.unique(gradient.indices)
        return unsorted_segment_sum(gradient.values, places, measuring.size(rows)), Rows(variable, rows)

    def _slot(self, part: Any, name: str) -> Any:
        if isinstance(part, Rows):
            return Rows(self._slots[name, part.variable.ref()], part.indices)
        return self._slots[name, part.ref()]

    def get_name(self) -> str:
        return self._name

    def get_slot(self, var: Variable, name: str) -> Variable | None:
        """One of the variables in which the optimizer remembers the past gradients of `var`."""
        return self._slots.get((name, var.ref()))

    def get_slot_names(self) -> list[str]:
        return sorted({name for name, variable in self._slots if variable is not None})

    def variables(self) -> list[Variable]:
        return list(self._slots.values())

    def _starting_values(self) -> dict[str, float]:
        """The name of each slot that a variable needs, and the value that it starts from."""
        return {}

    def _create_slots(self, variables: list[Variable]) -> None:
        for variable in variables:
            for slot, start in self._starting_values().items():
                value = np.full(variable.shape.as_list(), start, variable.dtype.as_numpy_dtype)
                self._remember(
                    (slot, variable.ref()), value, f"{variable.name.removesuffix(':0')}/{self._name}"
                )

    def _remember(self, key: tuple[str, Any], value: Any, name: str) -> None:
        if key not in self._slots:
            with traced_graph.outside_all_traces(), get_default_graph().name_scope(None):
                self._slots[key] = VariableV1(value, trainable=False, name=name)
            self._track_new(f"slot_{len(self._slots) - 1}", self._slots[key])

    def _tracked_children(self) -> dict[str, Any]:
        """A checkpoint knows the slots by the order in which they were made."""
        return {f"slot_{number}": slot for number, slot in enumerate(self._slots.values())}

    def _step(self, gradient: Tensor, variable: Variable, rate: Tensor) -> Tensor:
        """What to subtract from the variable."""
        raise NotImplementedError

    def _finish(self) -> list[Any]:
        return []


def _number(setting: Hyperparameter, like: Tensor) -> Tensor:
    """A hyperparameter may be a number, a tensor or a function that gives one."""
    value = setting() if callable(setting) else setting
    return casting.cast(convert_to_tensor(value, dtype_hint=like.dtype), like.dtype)


@export(v1=["train.GradientDescentOptimizer"])
class GradientDescentOptimizer(Optimizer):
    """Steps against the gradient, by `learning_rate` times it.

    >>> w = tf.Variable(3.0)
    >>> tf.compat.v1.train.GradientDescentOptimizer(0.25).minimize(lambda: w * w)
    >>> print(w.read_value())
    tf.Tensor(1.5, shape=(), dtype=float32)
    """

    def __init__(
        self, learning_rate: Hyperparameter, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(learning_rate, name)

    def _step(self, gradient: Tensor, variable: Variable, rate: Tensor) -> Tensor:
        return rate * gradient


@export(v1=["train.MomentumOptimizer"])
class MomentumOptimizer(Optimizer):
    """Steps along a running total of the gradients, like a ball that gathers speed.

    >>> w = tf.Variable(3.0)
    >>> tf.compat.v1.train.MomentumOptimizer(0.25, 0.9).minimize(lambda: w * w)
    >>> print(w.read_value())
    tf.Tensor(1.5, shape=(), dtype=float32)
    """

    def __init__(
        self,
        learning_rate: Hyperparameter,
        momentum: Hyperparameter,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(learning_rate, name)
        self._momentum = momentum
        self._use_nesterov = use_nesterov

    def _starting_values(self) -> dict[str, float]:
        return {"momentum": 0}

    def _step(self, gradient: Tensor, variable: Variable, rate: Tensor) -> Tensor:
        keep = _number(self._momentum, gradient)
        return rate * rules.momentum(gradient, self._slot(variable, "momentum"), keep, self._use_nesterov)


@export(v1=["train.AdagradOptimizer"])
class AdagradOptimizer(Optimizer):
    """Divides each step by the root of all the squared gradients so far, so that busy weights slow down.

    >>> w = tf.Variable(3.0)
    >>> tf.compat.v1.train.AdagradOptimizer(0.25).minimize(lambda: w * w)
    >>> print(w.read_value())
    tf.Tensor(2.7503464, shape=(), dtype=float32)
    """

    def __init__(
        self,
        learning_rate: Hyperparameter,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        if initial_accumulator_value <= 0:
            raise ValueError(f"initial_accumulator_value must be positive: {initial_accumulator_value}")
        super().__init__(learning_rate, name)
        self._start = initial_accumulator_value

    def _starting_values(self) -> dict[str, float]:
        return {"accumulator": self._start}

    def _step(self, gradient: Tensor, variable: Variable, rate: Tensor) -> Tensor:
        return rules.adagrad(rules.Gradient.of(gradient), rate, self._slot(variable, "accumulator"), 0)


@export(v1=["train.RMSPropOptimizer"])
class RMSPropOptimizer(Optimizer):
    """Divides each step by the root of a running average of the squared gradients.

    >>> w = tf.Variable(3.0)
    >>> tf.compat.v1.train.RMSPropOptimizer(0.25).minimize(lambda: w * w)
    >>> print(w.read_value())
    tf.Tensor(2.2928934, shape=(), dtype=float32)
    """

    def __init__(
        self,
        learning_rate: Hyperparameter,
        decay: Hyperparameter = 0.9,
        momentum: Hyperparameter = 0.0,
        epsilon: Hyperparameter = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        super().__init__(learning_rate, name)
        self._decay, self._momentum, self._epsilon, self._centered = decay, momentum, epsilon, centered

    def _starting_values(self) -> dict[str, float]:
        return {"rms": 1, "mg": 0, "momentum": 0} if self._centered else {"rms": 1, "momentum": 0}

    def _step(self, gradient: Tensor, variable: Variable, rate: Tensor) -> Tensor:
        decay, momentum, epsilon = (
            _number(x, gradient) for x in (self._decay, self._momentum, self._epsilon)
        )
        means = self._slot(variable, "mg") if self._centered else None
        step = rules.rmsprop(
            rules.Gradient.of(gradient), rate, self._slot(variable, "rms"), means, decay, epsilon
        )
        return rules.accumulate(self._slot(variable, "momentum"), momentum, step)


@export(v1=["train.AdamOptimizer"])
class AdamOptimizer(Optimizer):
    """Momentum and RMSProp together, corrected for the fact that both averages start from zero.

    >>> w = tf.Variable(3.0)
    >>> tf.compat.v1.train.AdamOptimizer(0.25).minimize(lambda: w * w)
    >>> print(w.read_value())
    tf.Tensor(2.75, shape=(), dtype=float32)
    """

    _moves_every_row = True

    def __init__(
        self,
        learning_rate: Hyperparameter = 0.001,
        beta1: Hyperparameter = 0.9,
        beta2: Hyperparameter = 0.999,
        epsilon: Hyperparameter = 1e-08,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        super().__init__(learning_rate, name)
        self._betas = {"beta1_power": beta1, "beta2_power": beta2}
        self._epsilon = epsilon

    def _starting_values(self) -> dict[str, float]:
        return {"m": 0, "v": 0}

    def _create_slots(self, variables: list[Variable]) -> None:
        for name, beta in self._betas.items():
            self._remember((name, None), beta, name)
        super()._create_slots(variables)

    def _step(self, gradient: Tensor, variable: Variable, rate: Tensor) -> Tensor:
        slots = [self._slot(variable, name) for name in ("m", "v")]
        betas = [_number(beta, gradient) for beta in self._betas.values()]
        powers = [_number(self._slots[name, None], gradient) for name in self._betas]
        return rules.adam(
            rules.Gradient.of(gradient), rate, slots, betas, powers, _number(self._epsilon, gradient)
        )

    def _finish(self) -> list[Any]:
        powers = [(self._slots[name, None], beta) for name, beta in self._betas.items()]
        return [power.assign(power * _number(beta, power.value())) for power, beta in powers]


@export(v1=["train.exponential_decay"])
def exponential_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    decay_rate: TensorLike,
    staircase: bool = False,
    name: Name = None,
) -> Any:
    """A learning rate that shrinks by `decay_rate` every `decay_steps`. Eagerly, a function that gives it.

    >>> print(tf.compat.v1.train.exponential_decay(1.0, tf.Variable(20), 10, 0.5)())
    tf.Tensor(0.25, shape=(), dtype=float32)
    """

    def current() -> Tensor:
        with op_scope(name, "ExponentialDecay", learning_rate, global_step) as scope:
            rate = convert_to_tensor(learning_rate)
            periods = _number(global_step, rate) / _number(decay_steps, rate)
            shrunk = _number(decay_rate, rate) ** (rounding.floor(periods) if staircase else periods)
            return arithmetic.multiply(rate, shrunk, scope)

    return current if executing_eagerly() else current()


@export(v1=["train.get_or_create_global_step"], since="1.6")
def get_or_create_global_step(graph: Graph | None = None) -> Variable:
    """The graph's counter of training steps, to pass to `minimize`.

    >>> with tf.Graph().as_default():
    ...     print(tf.compat.v1.train.get_or_create_global_step())
    <tf.Variable 'global_step:0' shape=() dtype=int64>
    """
    with graph.as_default() if graph else nullcontext(), get_default_graph().name_scope(None):
        kept = get_default_graph().get_collection_ref(GraphKeys.GLOBAL_STEP)
        if not kept:
            kept.append(VariableV1(0, trainable=False, name="global_step", dtype=dtypes.int64))
        return kept[0]
