"""`GradientTape`: a listener that writes down the ops that involve what it watches."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Self

from tflite_edu import ops
from tflite_edu.core.autodiff.backprop import UnconnectedGradients, as_source, backpropagate, fill_unconnected
from tflite_edu.core.autodiff.indexed_slices import IndexedSlices
from tflite_edu.core.context import state
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.events import Event, add_listener, listening, remove_listener, tell
from tflite_edu.core.values import composite, dims, nest
from tflite_edu.core.values.nest import Structure
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.locale import tr


class Recorder:
    """Keeps the steps that lead on from the watched tensors."""

    sees_traces = False  # A traced function's ops are recorded when it is called, not when it is traced.

    def __init__(self, watches_variables: bool = False) -> None:
        self.watches_variables = watches_variables
        self.watched: dict[int, Tensor] = {}
        self.steps: list[Event] = []

    def __call__(self, event: Event) -> None:
        if self.watches_variables and event.op.raw:  # Only raw ops take a variable's handle.
            for tensor in event.inputs:
                variable = getattr(tensor, "_variable", None)
                if variable is not None and variable.trainable:
                    self.watched[id(tensor)] = tensor
        if not self.watched.keys().isdisjoint(map(id, event.inputs)):
            self.steps.append(event)
            for output in event.outputs:
                self.watched[id(output)] = output


def is_recorded(inputs: list[Tensor]) -> bool:
    """Whether some tape would record an op with these inputs."""
    return any(
        id(x) in tape.watched
        or (tape.watches_variables and x._variable is not None and x._variable.trainable)
        for tape in state.listeners
        if isinstance(tape, Recorder)
        for x in inputs
    )


@export("GradientTape", since="1.8")
class GradientTape:
    """Records ops in a `with` block, so that their gradients can be computed afterwards.

    Trainable variables are watched by themselves; other tensors only after `tape.watch(x)`.

    >>> x = tf.Variable(3.0)
    >>> with tf.GradientTape() as tape:
    ...     y = x * x
    >>> print(tape.gradient(y, x))
    tf.Tensor(6.0, shape=(), dtype=float32)
    """

    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._persistent = persistent
        self._recorder = Recorder(watch_accessed_variables)
        self._used = False
        self._last_variables: tuple[Any, ...] = ()

    def __enter__(self) -> Self:
        if self._recorder in state.listeners:
            raise ValueError("Tape is still recording.\n" + tr("To nest tapes, make a second GradientTape."))
        self._used = False
        add_listener(self._recorder)
        return self

    def __exit__(self, *_error: object) -> None:
        remove_listener(self._recorder)

    def watch(self, tensor: Any) -> None:
        """Record, from now on, what is done with a tensor or with each of several."""
        for source in map(as_source, composite.flatten(tensor)):
            self._recorder.watched[id(source)] = source

    def watched_variables(self) -> tuple[Any, ...]:
        """The variables that the tape watches, or did when it was used up, in the order of their making."""
        if self._used:
            return self._last_variables
        found = [x._variable for x in self._recorder.watched.values() if x._variable is not None]
        return tuple(sorted(found, key=lambda variable: variable._serial))

    @contextmanager
    def stop_recording(self) -> Iterator[None]:
        """Leave the ops of a `with` block off the tape."""
        if self._recorder not in state.listeners:
            raise RuntimeError(
                "Trying to stop recording a tape which is not recording.\n" + tr("Use it inside `with`.")
            )
        try:
            remove_listener(self._recorder)
            yield
        finally:
            add_listener(self._recorder)

    def reset(self) -> None:
        """Forget all that has been recorded and watched."""
        self._recorder.steps = []
        self._recorder.watched = {}

    def _recording(self) -> tuple[list[Event], dict[int, Tensor]]:
        """The steps and the watched tensors, which a tape that is not persistent gives up."""
        if self._used:
            raise RuntimeError(
                "A non-persistent GradientTape can only be used to compute one set of gradients (or "
                "jacobians)\n"
                + tr("Ask for all at once, tape.gradient(y, [a, b]), or use GradientTape(persistent=True).")
            )
        recording = list(self._recorder.steps), self._recorder.watched
        if not self._persistent:
            self._last_variables, self._used = self.watched_variables(), True
            remove_listener(self._recorder)
            self.reset()
        return recording

    def gradient(
        self,
        target: Any,
        sources: Structure,
        output_gradients: Structure = None,
        unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
    ) -> Any:
        """The gradient of the sum of `target` for each of `sources`: None if no recorded path joins them."""
        targets = [_as_target(composite.elements(each)) for each in nest.flatten(target)]
        seeds = [None] * len(targets)
        if output_gradients is not None:
            seeds = nest.flatten(output_gradients) if nest.layout(target) else [output_gradients]
        leaves = nest.flatten(sources)
        wanted = list(map(composite.elements, leaves))
        found = _gradients(*self._recording(), targets, list(map(composite.elements, seeds)), wanted)
        found = fill_unconnected(found, wanted, unconnected_gradients)
        return nest.pack(sources, map(composite.with_elements, leaves, found))

    def jacobian(
        self,
        target: Any,
        sources: Structure,
        unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
        parallel_iterations: int | None = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        """The gradient of each element of `target`, in a tensor of shape target.shape + source.shape.

        It takes one backward walk for each element; the last two arguments only tune TensorFlow's speed.
        """
        target, wanted = _as_target(target), nest.flatten(sources)
        size = dims.count(target._dims)
        if not size:
            raise ValueError(f"jacobian needs a target with elements and a known shape, not {target.shape}.")
        recording = self._recording()
        seeds = (ops.reshape(ops.one_hot(i, size, dtype=target.dtype), target._dims) for i in range(size))
        rows = [_gradients(*recording, [target], [seed], wanted) for seed in seeds]
        jacobians: list[Tensor | None] = []
        for column in zip(*(fill_unconnected(row, wanted, unconnected_gradients) for row in rows)):
            if column[0] is None:
                jacobians.append(None)
            else:
                shape = ops.concat([target.shape, ops.shape(column[0])], 0)
                jacobians.append(ops.reshape(ops.stack(column), shape))
        return nest.pack(sources, jacobians)

    def batch_jacobian(
        self,
        target: Tensor,
        source: Tensor,
        unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
    ) -> Any:
        """The jacobian of each row of `target` for the same row of `source`. Rows must be independent."""
        if min(target.ndim or 0, source.ndim or 0) < 2 or target.shape[0] != source.shape[0]:
            raise ValueError(
                f"Need first dimension of `target` shape ({target.shape}) and `source` shape "
                f"({source.shape}) to match.\n"
                + tr("Both must be batches of one length, with rank 2 or more.")
            )
        with listening(self._recorder) if self._recorder not in state.listeners else nullcontext():
            total = ops.reduce_sum(target, 0)  # Independent rows can all be walked back at once.
        stacked = self.jacobian(total, source, unconnected_gradients)
        if stacked is None:
            return None
        batch_axis = len(total.shape)
        others = [axis for axis in range(len(stacked.shape)) if axis != batch_axis]
        return ops.transpose(stacked, [batch_axis, *others])


def _as_target(target: Any) -> Tensor:
    if target is None:
        raise TypeError("Argument `target` should be a tensor or a list of tensors, but received None.")
    return as_source(target._as_tensor() if isinstance(target, IndexedSlices) else target)


def _gradients(
    steps: list[Event], watched: dict[int, Tensor], targets: list[Tensor], seeds: list[Any], wanted: list[Any]
) -> list[Any]:
    sources = [as_source(each) for each in wanted]
    tracked = [source for source in sources if id(source) in watched]
    seeds = [
        ops.ones_like(target._variable) if seed is None and target._variable is not None else seed
        for target, seed in zip(targets, seeds)
    ]
    found = dict(zip(map(id, tracked), backpropagate(steps, targets, seeds, tracked)))
    if untracked := [source for source in sources if id(source) not in watched]:
        # A target's gradient for itself needs no record.
        found.update(zip(map(id, untracked), backpropagate([], targets, seeds, untracked)))
    for source in sources:
        if found.get(id(source)) is None:
            tell("gradient_missing", targets, source, (steps, watched))
    return [found.get(id(source)) for source in sources]
