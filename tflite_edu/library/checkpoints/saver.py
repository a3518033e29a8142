"""1.x's `Saver`, which finds each variable again by its name."""

import os
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.errors import InvalidArgumentError, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import GraphKeys, get_default_graph
from tflite_edu.core.graph.session import Session
from tflite_edu.core.values.operators import Operand
from tflite_edu.library.checkpoints import archive, folders, objects
from tflite_edu.library.checkpoints.archive import PathLike
from tflite_edu.locale import N_, tr


@export(v1=["train.Saver"], instead=N_("In 2.x, use tf.train.Checkpoint."))
class Saver:
    """Saves the values that variables have in a session. It knows only those that were made before it.

    >>> import tempfile
    >>> with tf.Graph().as_default(), tempfile.TemporaryDirectory() as folder:
    ...     count = tf.Variable(7, name="count")
    ...     saver = tf.compat.v1.train.Saver()
    ...     with tf.compat.v1.Session() as sess:
    ...         sess.run(count.initializer)
    ...         path = saver.save(sess, f"{folder}/model")
    ...     with tf.compat.v1.Session() as sess:
    ...         saver.restore(sess, path)
    ...         print(sess.run(count))
    7
    """

    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        saver_def: object = None,
        builder: object = None,
        defer_build: bool = False,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
        filename: str | None = None,
    ) -> None:
        unsupported(
            "tf.train.Saver",
            reshape=reshape,
            sharded=sharded,
            keep_checkpoint_every_n_hours=keep_checkpoint_every_n_hours != 10000,
            saver_def=saver_def,
            builder=builder,
            defer_build=defer_build,
            write_version=write_version != 2,
            filename=filename,
        )
        if var_list is None and executing_eagerly():
            raise RuntimeError(
                "When eager execution is enabled, `var_list` must specify the variables to save\n"
                + tr("There is no graph to ask for them. In 2.x, use tf.train.Checkpoint.")
            )
        if var_list is None:
            var_list = get_default_graph().get_collection(GraphKeys.GLOBAL_VARIABLES)
        if not (var_list or allow_empty):
            raise ValueError("No variables to save\n" + tr("Make the Saver after the variables."))
        self._variables = dict(var_list) if isinstance(var_list, dict) else _by_name(var_list)
        self._most, self._digits = max_to_keep, 8 if pad_step_number else 1
        self.last_checkpoints: list[str] = []

    def save(
        self,
        sess: Session,
        save_path: PathLike,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
    ) -> str:
        """Save the values, but never the graph, and give the path. `global_step` is added to it."""
        path = os.fspath(save_path)
        if global_step is not None:
            step = _fetch(sess, global_step) if isinstance(global_step, Operand) else global_step
            path += f"-{int(step):0{self._digits}d}"
        values = {name: objects.stored(_fetch(sess, x)) for name, x in self._variables.items()}
        archive.write(archive.file_of(path), values)
        if write_state:
            self.last_checkpoints = folders.keep_newest(
                self.last_checkpoints, path, self._most, latest_filename
            )
        return path

    def restore(self, sess: Session, save_path: PathLike | None) -> None:
        """Give the variables their saved values. They need no initializer then."""
        if save_path is None or not archive.exists(save_path):
            raise ValueError(
                f"The passed save_path is not a valid checkpoint: {save_path}\n"
                + tr("Give the path that `save` returned, or tf.train.latest_checkpoint(folder).")
            )
        arrays = archive.read_checkpoint(save_path)
        for name, variable in self._variables.items():
            try:
                objects.check_fits(variable, folders.value_of(arrays, name), name)
            except ValueError as error:
                raise InvalidArgumentError(None, None, f"Assign requires shapes to match. {error}") from None
        for name, variable in self._variables.items():
            if variable._lives_in_a_plain_graph():
                variable.load(arrays[name], sess)
            else:
                variable.assign(arrays[name])


def _by_name(variables: Any) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for variable in variables:
        if named.setdefault(name := variable.name.removesuffix(":0"), variable) is not variable:
            raise ValueError(
                f"At least two variables have the same name: {name}\n"
                + tr("Give a dict, with a key for each.")
            )
    return named


def _fetch(sess: Session, value: Any) -> Any:
    return sess.run(value) if value._lives_in_a_plain_graph() else value.numpy()
