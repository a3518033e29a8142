"""`tf.train.Checkpoint`, and the manager that keeps the newest few."""

import os
from collections.abc import Callable
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.values import dtypes
from tflite_edu.core.variables.variable import Variable
from tflite_edu.library.checkpoints import archive, folders, objects
from tflite_edu.library.checkpoints.archive import PathLike
from tflite_edu.library.checkpoints.objects import LoadStatus
from tflite_edu.library.trackable import Trackable
from tflite_edu.locale import tr


def _require_eager(options: object) -> None:
    unsupported("tf.train.Checkpoint", options=options)
    if not executing_eagerly():
        raise NotImplementedError(
            "In tflite_edu a Checkpoint saves and restores only eagerly.\n"
            + tr("Call it outside the tf.function. With sessions, use tf.train.Saver.")
        )


@export("train.Checkpoint", since="1.9")
class Checkpoint(Trackable):
    """Saves the variables of the objects that it is given, and restores them by their attributes' names.

    A variable that is made only after `restore` gets its value then.

    >>> import tempfile
    >>> saved, fresh = tf.Variable(7.0), tf.Variable(0.0)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = tf.train.Checkpoint(w=saved).save(f"{folder}/model")
    ...     status = tf.train.Checkpoint(w=fresh).restore(path).assert_consumed()
    >>> print(fresh.numpy(), path[-7:])
    7.0 model-1
    """

    def __init__(self, root: Any = None, **kwargs: Any) -> None:
        for name, value in (kwargs if root is None else {"root": root, **kwargs}).items():
            if not isinstance(value, Variable | Trackable | list | tuple | dict):
                raise ValueError(
                    f"`Checkpoint` was expecting {name} to be a trackable object, got {value!r}.\n"
                    + tr(
                        "It saves variables, and the modules, layers and optimizers that hold them. "
                        "Use a tf.Variable."
                    )
                )
        self._root = root
        self._save_counter: Variable | None = None
        vars(self).update(kwargs)

    def _tracked_children(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name not in ("_root", "_save_counter")}
        return {
            **objects.children_of(self._root),
            **own,
            "root": self._root,
            "save_counter": self._save_counter,
        }

    @property
    def save_counter(self) -> Variable:
        """How often `save` was called. It numbers the files, and is saved too."""
        if self._save_counter is None:
            self._save_counter = Variable(0, False, name="save_counter", dtype=dtypes.int64)
            self._track_new("save_counter", self._save_counter)
        return self._save_counter

    def write(self, file_prefix: PathLike, options: object = None) -> str:
        """Save under exactly this path, with no number and no entry in the folder's list."""
        _require_eager(options)
        archive.write(archive.file_of(file_prefix), objects.snapshot(self))
        return os.fspath(file_prefix)

    def save(self, file_prefix: PathLike, options: object = None) -> str:
        """Save under this path with the next number added, and give the whole path."""
        _require_eager(options)
        path = self.write(f"{os.fspath(file_prefix)}-{self.save_counter.assign_add(1).numpy()}")
        folders.record([path])
        return path

    def read(self, save_path: PathLike | None, options: object = None) -> LoadStatus:
        """Restore what `write` saved."""
        _require_eager(options)
        return LoadStatus(self, None if save_path is None else archive.read_checkpoint(save_path))

    def restore(self, save_path: PathLike | None, options: object = None) -> LoadStatus:
        """Restore what `save` saved. With None, as for a folder with no checkpoint yet, nothing changes."""
        status = self.read(save_path, options)
        self.save_counter  # noqa: B018 (Making it restores it.)
        return status


@export("train.CheckpointManager", since="1.15")
class CheckpointManager:
    """Saves a `Checkpoint` again and again in one folder, and deletes all but the newest `max_to_keep`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     manager = tf.train.CheckpointManager(tf.train.Checkpoint(w=tf.Variable(1.0)), folder, 2)
    ...     paths = [manager.save() for _ in range(3)]
    >>> print([path[-6:] for path in manager.checkpoints])
    ['ckpt-2', 'ckpt-3']
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        directory: PathLike,
        max_to_keep: int | None,
        keep_checkpoint_every_n_hours: float | None = None,
        checkpoint_name: str = "ckpt",
        step_counter: Variable | None = None,
        checkpoint_interval: int | None = None,
        init_fn: Callable[[], Any] | None = None,
        last_checkpoint_step: int | None = None,
    ) -> None:
        unsupported(
            "tf.train.CheckpointManager",
            keep_checkpoint_every_n_hours=keep_checkpoint_every_n_hours,
            checkpoint_interval=checkpoint_interval,  # The other two arguments matter only with this one.
        )
        if max_to_keep is not None and max_to_keep <= 0:
            raise ValueError(
                f"Expected a positive integer for `max_to_keep`, got {max_to_keep}.\n" + tr("None keeps all.")
            )
        self.checkpoint, self.directory = checkpoint, directory
        self._prefix = os.path.join(directory, checkpoint_name)
        self._most, self._init_fn = max_to_keep, init_fn
        state = folders.get_checkpoint_state(directory)
        self.checkpoints = state.all_model_checkpoint_paths if state else []
        self.latest_checkpoint = state.model_checkpoint_path if state else None

    def save(self, checkpoint_number: Any = None, check_interval: bool = True, options: object = None) -> str:
        """Save under the next number, or the given one, and give the path."""
        _require_eager(options)
        count = self.checkpoint.save_counter.assign_add(1)
        path = self.checkpoint.write(
            f"{self._prefix}-{int(count if checkpoint_number is None else checkpoint_number)}"
        )
        self.checkpoints = folders.keep_newest(self.checkpoints, path, self._most)
        self.latest_checkpoint = path
        return path

    def restore_or_initialize(self) -> str | None:
        """Restore the newest checkpoint and give its path, or else call `init_fn`."""
        if self.latest_checkpoint is not None:
            self.checkpoint.restore(self.latest_checkpoint)
        elif self._init_fn is not None:
            self._init_fn()
        return self.latest_checkpoint
