"""A folder of checkpoints. Its file `checkpoint` lists them, in TensorFlow's text format."""

import codecs
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from tflite_edu.common import files
from tflite_edu.core.errors import NotFoundError
from tflite_edu.core.exports import export
from tflite_edu.core.values import dtypes
from tflite_edu.library.checkpoints import archive
from tflite_edu.library.checkpoints.archive import Arrays, PathLike
from tflite_edu.locale import tr

_LIST = "checkpoint"
_LINE = re.compile(rb'^(all_)?model_checkpoint_paths?: "(.*)"\s*$', re.MULTILINE)


class CheckpointState(NamedTuple):
    model_checkpoint_path: str
    all_model_checkpoint_paths: list[str]


def record(paths: list[str], latest_filename: str | None = None) -> None:
    """List these checkpoints, the oldest first, in the folder of the last."""
    folder = Path(paths[-1]).parent
    names = [os.path.relpath(path, folder).replace("\\", "/").replace('"', r"\"") for path in paths]
    lines = [
        f'model_checkpoint_path: "{names[-1]}"',
        *(f'all_model_checkpoint_paths: "{name}"' for name in names),
    ]
    files.write(folder / (latest_filename or _LIST), os.fsencode("\n".join(lines) + "\n"))


def keep_newest(
    paths: list[str], new: str, most: int | None, latest_filename: str | None = None
) -> list[str]:
    """Add a checkpoint to the list, and delete the oldest beyond `most`."""
    paths = [*(path for path in paths if os.path.abspath(path) != os.path.abspath(new)), new]
    kept = paths[-most:] if most else paths
    record(kept, latest_filename)  # First, so that the list never names a file that is gone.
    for old in paths[: -len(kept)]:
        archive.file_of(old).unlink(missing_ok=True)
    return kept


@export("train.get_checkpoint_state", probe=False)
def get_checkpoint_state(
    checkpoint_dir: PathLike, latest_filename: str | None = None
) -> CheckpointState | None:
    """The paths of the newest checkpoint in a folder and of all that are kept, or None.

    >>> print(tf.train.get_checkpoint_state("no such folder"))
    None
    """
    listing = Path(checkpoint_dir, latest_filename or _LIST)
    found = _LINE.findall(listing.read_bytes()) if listing.is_file() else []
    names: list[Any] = [codecs.escape_decode(name)[0] for _, name in found]
    paths = [os.path.join(checkpoint_dir, os.fsdecode(name)) for name in names]
    return CheckpointState(paths[0], paths[1:]) if paths else None


@export("train.latest_checkpoint")
def latest_checkpoint(checkpoint_dir: PathLike, latest_filename: str | None = None) -> str | None:
    """The path of the checkpoint that was last saved in a folder, or None.

    >>> print(tf.train.latest_checkpoint("no such folder"))
    None
    """
    state = get_checkpoint_state(checkpoint_dir, latest_filename)
    return state.model_checkpoint_path if state and archive.exists(state.model_checkpoint_path) else None


def _contents(path: PathLike) -> Arrays:
    prefix = latest_checkpoint(path) if os.path.isdir(path) else path
    if prefix is None:
        raise ValueError(
            f"Couldn't find 'checkpoint' file or checkpoints in {path}\n" + tr("None was saved there.")
        )
    return archive.read_checkpoint(prefix)


@export("train.list_variables", since="1.6")
def list_variables(ckpt_dir_or_file: PathLike) -> list[tuple[str, list[int]]]:
    """The name and the shape of each value in a checkpoint, or in the newest of a folder.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = tf.train.Checkpoint(w=tf.Variable([1.0, 2.0])).write(f"{folder}/model")
    ...     print(tf.train.list_variables(path)[-1])
    ('w/.ATTRIBUTES/VARIABLE_VALUE', [2])
    """
    return sorted(load_checkpoint(ckpt_dir_or_file).get_variable_to_shape_map().items())


@export("train.load_variable", since="1.6")
def load_variable(ckpt_dir_or_file: PathLike, name: str) -> Any:
    """One value of a checkpoint, as a NumPy array.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = tf.train.Checkpoint(w=tf.Variable([1.0, 2.0])).write(f"{folder}/model")
    ...     print(tf.train.load_variable(path, "w/.ATTRIBUTES/VARIABLE_VALUE"))
    [1. 2.]
    """
    return load_checkpoint(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))


class CheckpointReader:
    """What `tf.train.load_checkpoint` gives."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: list(array.shape) for name, array in self._arrays.items()}

    def get_variable_to_dtype_map(self) -> dict[str, dtypes.DType]:
        return {name: dtypes.of_array(array) for name, array in self._arrays.items()}

    def has_tensor(self, name: str) -> bool:
        return name in self._arrays

    def get_tensor(self, name: str) -> Any:
        return value_of(self._arrays, name).copy()[()]


@export("train.load_checkpoint", since="1.6")
def load_checkpoint(ckpt_dir_or_file: PathLike) -> CheckpointReader:
    """Open a checkpoint, or the newest of a folder, to look at its values without a model.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = tf.train.Checkpoint(w=tf.Variable([1.0, 2.0])).write(f"{folder}/model")
    ...     print(tf.train.load_checkpoint(path).get_tensor("w/.ATTRIBUTES/VARIABLE_VALUE"))
    [1. 2.]
    """
    return CheckpointReader(_contents(ckpt_dir_or_file))


def value_of(arrays: Arrays, name: str) -> Any:
    if name not in arrays:
        raise NotFoundError(
            None, None, f"Key {name} not found in checkpoint\n" + tr("It has {}.", sorted(arrays)[:20])
        )
    return arrays[name]
