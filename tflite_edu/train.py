"""`tf.train`: checkpoints, and the optimizers of 1.x."""

# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script.
# ruff: noqa: I001, F401, RUF100
# fmt: off

import typing as _typing

from tflite_edu._names import explain_missing as _explain_missing

if _typing.TYPE_CHECKING:
    from tflite_edu.library.checkpoints.checkpoint import Checkpoint, CheckpointManager
    from tflite_edu.library.checkpoints.folders import (
        get_checkpoint_state, latest_checkpoint, list_variables, load_checkpoint, load_variable,
    )

__all__ = [
    "Checkpoint", "CheckpointManager", "get_checkpoint_state", "latest_checkpoint", "list_variables",
    "load_checkpoint", "load_variable",
]

__getattr__ = _explain_missing(__name__, {
    "Checkpoint": "library.checkpoints.checkpoint.Checkpoint",
    "CheckpointManager": "library.checkpoints.checkpoint.CheckpointManager",
    "get_checkpoint_state": "library.checkpoints.folders.get_checkpoint_state",
    "latest_checkpoint": "library.checkpoints.folders.latest_checkpoint",
    "list_variables": "library.checkpoints.folders.list_variables",
    "load_checkpoint": "library.checkpoints.folders.load_checkpoint",
    "load_variable": "library.checkpoints.folders.load_variable",
})

__dir__ = __all__.copy
