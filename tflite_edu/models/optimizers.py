"""The optimizers of Keras. Their arithmetic is in `training/rules.py`, which those of 1.x use too."""

from collections.abc import Iterable
from typing import Any, NoReturn

import tflite_edu as tf
from tflite_edu.core.call_site import warn
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr
from tflite_edu.models import initializers, names
from tflite_edu.models.names import keras
from tflite_edu.models.weights import Weight
from tflite_edu.training import rules


def _whole(values: Any, given: Any) -> Any:
    if isinstance(given, tf.IndexedSlices):
        return tf.convert_to_tensor(tf.IndexedSlices(values, given.indices, given.dense_shape))
    return values


@keras("optimizers.Optimizer")
class Optimizer(Trackable):
    """Moves variables against their gradients. `learning_rate` may be a schedule.

    Every optimizer takes `weight_decay`, and one of `clipnorm`, `clipvalue` and `global_clipnorm`.
    """

    def __init__(
        self,
        learning_rate: Any,
        weight_decay: float | None = None,
        clipnorm: float | None = None,
        clipvalue: float | None = None,
        global_clipnorm: float | None = None,
        name: str | None = None,
        **kwargs: Any,
    ) -> None:
        if "lr" in kwargs:
            raise ValueError(
                f"Argument(s) not recognized: {kwargs}\n" + tr("In Keras 3 it is called `learning_rate`.")
            )
        names.refuse_others(self, kwargs)
        if [clipnorm, clipvalue, global_clipnorm].count(None) < 2:
            raise ValueError(
                "Only one of `clipnorm`, `clipvalue` and `global_clipnorm` can be set.\n" + tr("Choose one.")
            )
        self.name, self.built = name or names.unique_name(type(self).__name__.lower()), False
        self.weight_decay, self.clipnorm, self.clipvalue = weight_decay, clipnorm, clipvalue
        self.global_clipnorm = global_clipnorm
        self.variables: list[Weight] = []
        self.iterations = self._add("iteration", 0, (), "int64")
        self._learning_rate = (
            learning_rate
            if callable(learning_rate)
            else self._add("learning_rate", learning_rate, (), "float32")
        )
        self._slots: dict[Any, list[Weight]] = {}

    @property
    def minimize(self) -> NoReturn:
        raise AttributeError(
            f"'{type(self).__name__}' object has no attribute 'minimize'\n"
            + tr("Keras 3 removed it. Compute the loss inside a tf.GradientTape, and call `apply_gradients`.")
        )

    def _add(self, name: str, start: Any, shape: Any, dtype: Any) -> Weight:
        self.variables.append(Weight(initializers.Constant(start), shape, dtype, f"{self.name}/{name}"))
        self._track_new(f"_variable_{len(self.variables) - 1}", self.variables[-1])
        return self.variables[-1]

    def _tracked_children(self) -> dict[str, Any]:
        return {f"_variable_{number}": variable for number, variable in enumerate(self.variables)}

    @property
    def learning_rate(self) -> Any:
        """Its current value. Unless it is a schedule, you can set it between steps."""
        rate = self._learning_rate
        if isinstance(rate, LearningRateSchedule):
            return rate(self.iterations)
        return rate() if callable(rate) else rate

    @learning_rate.setter
    def learning_rate(self, value: Any) -> None:
        if callable(self._learning_rate) or callable(value):
            raise TypeError(
                "A learning rate that is a schedule is not settable.\n" + tr("Make a new optimizer with it.")
            )
        self._learning_rate.assign(tf.cast(value, tf.float32))

    def build(self, variables: Iterable[Any]) -> None:
        """Make the slots for these variables. The first step does it, and then no other variable can join."""
        for variable in () if self.built else variables:
            path = getattr(variable, "path", variable.name).replace("/", "_").replace(":", "_")
            starts = self._starting_values().items()
            self._slots[variable.ref()] = [
                self._add(f"{path}_{slot}", x, variable.shape, variable.dtype) for slot, x in starts
            ]
        self.built = True

    def apply_gradients(self, grads_and_vars: Iterable[tuple[Any, Any]]) -> Any:
        """Take one step, from pairs such as `zip(gradients, variables)`."""
        pairs = list(grads_and_vars)
        self.build(variable for _, variable in pairs)
        self._check(pairs)
        pairs = [(gradient, variable) for gradient, variable in pairs if gradient is not None]
        clipped = self._clipped([tf.cast(getattr(g, "values", g), variable.dtype) for g, variable in pairs])
        for values, (given, variable) in zip(clipped, pairs):
            rate = tf.cast(self.learning_rate, variable.dtype)
            if self.weight_decay:
                variable.assign_sub(variable * self.weight_decay * rate)
            self._move(variable, given, values, rate)
            if variable.constraint is not None:
                variable.assign(variable.constraint(variable))
        self.iterations.assign_add(1)
        return self.iterations

    def _move(self, variable: Any, given: Any, values: Any, rate: Any) -> None:
        """`values` are those of the gradient that was given, after clipping."""
        gradient = rules.Gradient.of(_whole(values, given))
        if isinstance(given, tf.IndexedSlices) and not self.global_clipnorm:
            # If an id occurs twice, Keras squares its rows before it adds them.
            gradient = gradient._replace(square=_whole(values * values, given))
        variable.assign_sub(self._step(gradient, rate, self._slots[variable.ref()]))

    def apply(self, grads: Iterable[Any], trainable_variables: Iterable[Any]) -> None:
        """The same, from two lists."""
        self.apply_gradients(zip(grads, trainable_variables, strict=True))

    def _check(self, pairs: list[tuple[Any, Any]]) -> None:
        for _, variable in pairs:
            if variable.ref() not in self._slots:
                raise ValueError(
                    f"Unknown variable: {variable.name}. This optimizer can only be called for the "
                    "variables it was originally built with.\n"
                    + tr("It remembers their past gradients. Make one for each model.")
                )
        cut_off = [
            getattr(variable, "path", variable.name) for gradient, variable in pairs if gradient is None
        ]
        why = tr(
            "Compute the loss inside the tape, with ops that have gradients: not NumPy, argmax or round."
        )
        if len(cut_off) == len(pairs):
            raise ValueError(f"No gradients provided for any variable.\n{why}")
        if cut_off:
            warn(
                tr("Gradients do not exist for variables {}, so they will not change. {}", cut_off, why),
                UserWarning,
            )

    def _clipped(self, gradients: list[Any]) -> list[Any]:
        if self.global_clipnorm:
            return list(tf.clip_by_global_norm(gradients, self.global_clipnorm)[0])
        if self.clipnorm:
            return [tf.clip_by_norm(each, self.clipnorm) for each in gradients]
        if self.clipvalue:
            return [tf.clip_by_value(each, -self.clipvalue, self.clipvalue) for each in gradients]
        return gradients

    def _starting_values(self) -> dict[str, float]:
        """The name of each slot that a variable needs, and the value that it starts from."""
        return {}

    def _step(self, gradient: rules.Gradient, rate: Any, slots: list[Weight]) -> Any:
        """What to subtract from the variable."""
        raise NotImplementedError(
            "tflite_edu cannot run a subclass of Optimizer.\n" + tr("Step with variable.assign_sub.")
        )


@keras("optimizers.SGD")
class SGD(Optimizer):
    """Steps against the gradient. With `momentum`, a part of each step carries over to the next.

    >>> w = tf.Variable(3.0)
    >>> _ = tf.keras.optimizers.SGD(0.25).apply_gradients([(2 * w, w)])
    >>> print(w.numpy())
    1.5
    """

    def __init__(
        self, learning_rate: Any = 0.01, momentum: float = 0.0, nesterov: bool = False, **kwargs: Any
    ) -> None:
        if not 0 <= momentum <= 1:
            raise ValueError("`momentum` must be a float between [0, 1].\n" + tr("It is {}.", momentum))
        super().__init__(learning_rate, **{"name": "SGD", **kwargs})
        self.momentum, self.nesterov = momentum, nesterov

    def _starting_values(self) -> dict[str, float]:
        return {"momentum": 0} if self.momentum else {}

    def _move(self, variable: Any, given: Any, values: Any, rate: Any) -> None:
        if isinstance(given, tf.IndexedSlices) and not self.momentum:  # Only the rows that were looked up.
            variable.scatter_sub(tf.IndexedSlices(rate * values, given.indices))
        else:
            super()._move(variable, given, values, rate)

    def _step(self, gradient: rules.Gradient, rate: Any, slots: list[Weight]) -> Any:
        if not slots:
            return rate * gradient.value
        return -rules.momentum(-rate * gradient.value, slots[0], self.momentum, self.nesterov)


@keras("optimizers.Adagrad")
class Adagrad(Optimizer):
    """Divides each step by the root of all the squared gradients so far."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        initial_accumulator_value: float = 0.1,
        epsilon: float = 1e-7,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.initial_accumulator_value, self.epsilon = initial_accumulator_value, epsilon

    def _starting_values(self) -> dict[str, float]:
        return {"accumulator": self.initial_accumulator_value}

    def _step(self, gradient: rules.Gradient, rate: Any, slots: list[Weight]) -> Any:
        return rules.adagrad(gradient, rate, slots[0], self.epsilon)


@keras("optimizers.RMSprop")
class RMSprop(Optimizer):
    """Divides each step by the root of a running average of the squared gradients."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: float = 0.9,
        momentum: float = 0.0,
        epsilon: float = 1e-7,
        centered: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.rho, self.momentum, self.epsilon, self.centered = rho, momentum, epsilon, centered

    def _starting_values(self) -> dict[str, float]:
        needed = {"velocity": True, "momentum": self.momentum, "average_gradient": self.centered}
        return {slot: 0 for slot in needed if needed[slot]}

    def _step(self, gradient: rules.Gradient, rate: Any, slots: list[Weight]) -> Any:
        step = rules.rmsprop(
            gradient, rate, slots[0], slots[-1] if self.centered else None, self.rho, self.epsilon
        )
        return rules.accumulate(slots[1], self.momentum, step) if self.momentum else step


@keras("optimizers.Adam")
class Adam(Optimizer):
    """Momentum and RMSprop together. It is the usual first choice."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        amsgrad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, **kwargs)
        self.beta_1, self.beta_2, self.epsilon, self.amsgrad = beta_1, beta_2, epsilon, amsgrad

    def _starting_values(self) -> dict[str, float]:
        return {"momentum": 0, "velocity": 0} | ({"velocity_hat": 0} if self.amsgrad else {})

    def _step(self, gradient: rules.Gradient, rate: Any, slots: list[Weight]) -> Any:
        betas, number = [self.beta_1, self.beta_2], tf.cast(self.iterations + 1, rate.dtype)
        return rules.adam(gradient, rate, slots, betas, [beta**number for beta in betas], self.epsilon)


@keras("optimizers.AdamW")
class AdamW(Adam):
    """Adam, which at each step also shrinks every weight a little."""

    def __init__(
        self, learning_rate: Any = 0.001, weight_decay: float = 0.004, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, *args, weight_decay=weight_decay, **kwargs)


@keras("optimizers.schedules.LearningRateSchedule")
class LearningRateSchedule:
    """The base of schedules. Write `__call__(self, step)`, which gives the learning rate for that step."""

    def __call__(self, step: Any) -> Any:
        raise NotImplementedError(
            "A schedule needs a `__call__` method.\n" + tr("It gives the rate for a step.")
        )


@keras("optimizers.schedules.ExponentialDecay")
class ExponentialDecay(LearningRateSchedule):
    """A rate that shrinks by `decay_rate` every `decay_steps`: smoothly, or with `staircase` in jumps."""

    def __init__(
        self,
        initial_learning_rate: float,
        decay_steps: int,
        decay_rate: float,
        staircase: bool = False,
        name: str = "ExponentialDecay",
    ) -> None:
        self.initial_learning_rate, self.decay_steps = initial_learning_rate, decay_steps
        self.decay_rate, self.staircase, self.name = decay_rate, staircase, name

    def __call__(self, step: Any) -> Any:
        periods = tf.cast(step, tf.float32) / self.decay_steps
        return self.initial_learning_rate * self.decay_rate ** (
            tf.floor(periods) if self.staircase else periods
        )
