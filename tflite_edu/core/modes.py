"""Switching between 1.x's and 2.x's ways of working, as `compat.v1` lets a program do."""

from dataclasses import replace
from typing import Any

from tflite_edu.core.context import state
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.locale import tr


def _switch(**changes: Any) -> None:
    state.runtime.release = replace(state.runtime.release, **changes)


def _v2_behavior(on: bool) -> None:
    _switch(eager=on, plain_dimensions=on, tensor_equality=on, resource_variables=on)


@export(v1=["disable_v2_behavior"], since="1.15")
def disable_v2_behavior() -> None:
    """Behave as 1.x from now on: ops build graphs, `==` means `is`, and an unknown size prints as ?.

    >>> tf.compat.v1.disable_v2_behavior()
    >>> print(tf.compat.v1.placeholder(tf.float32, [None]))
    Tensor("Placeholder:0", shape=(?,), dtype=float32)
    """
    _v2_behavior(False)


@export(v1=["enable_v2_behavior"], since="1.15")
def enable_v2_behavior() -> None:
    """Behave as 2.x from now on.

    >>> tf.compat.v1.enable_v2_behavior()
    >>> tf.executing_eagerly()
    True
    """
    _v2_behavior(True)


@export(v1=["disable_eager_execution"], since="1.15")
def disable_eager_execution() -> None:
    """Make ops build graphs from now on, and change nothing else.

    >>> tf.compat.v1.disable_eager_execution()
    >>> print(tf.compat.v1.placeholder(tf.float32, [None]))
    Tensor("Placeholder:0", shape=(None,), dtype=float32)
    """
    _switch(eager=False)


@export(v1=["enable_eager_execution"], since="1.7")
def enable_eager_execution(
    config: Any = None, device_policy: object = None, execution_mode: object = None
) -> None:
    """Make ops run at once from now on. It must come before the first op of the default graph.

    >>> tf.compat.v1.enable_eager_execution()
    >>> tf.executing_eagerly()
    True
    """
    unsupported(
        "tf.enable_eager_execution", config=config, device_policy=device_policy, execution_mode=execution_mode
    )
    runtime = state.runtime
    if not runtime.release.eager and runtime.graph is not None and runtime.graph._nodes:
        raise ValueError(
            "tf.enable_eager_execution must be called at program startup.\n"
            + tr("The default graph has ops already. Restart, or call tf.reset_default_graph() first.")
        )
    _switch(eager=True, resource_variables=True)
