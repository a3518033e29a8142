"""`tf.logging` as 1.x had it: a thin layer over Python's logger named "tensorflow"."""

from typing import TYPE_CHECKING, Any

from tflite_edu.core.exports import export, export_constant

if TYPE_CHECKING:
    from logging import Logger

DEBUG, INFO, WARN, ERROR, FATAL = 10, 20, 30, 40, 50  # Python's own levels.
for _level in ("DEBUG", "INFO", "WARN", "ERROR", "FATAL"):
    export_constant(__name__, _level, v1=[f"logging.{_level}"])


@export("get_logger", since="1.15")
def get_logger() -> "Logger":
    """The logger behind `tf.logging`. The engine itself logs nothing.

    >>> tf.get_logger().name
    'tensorflow'
    """
    import logging  # Here, because it would add a tenth to the engine's import.

    logger = logging.getLogger("tensorflow")
    if not logger.hasHandlers():
        logger.addHandler(logging.StreamHandler())
        logger.handlers[0].setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    return logger


@export(v1=["logging.set_verbosity"])
def set_verbosity(v: int | str) -> None:
    """Show only the messages of this level and above."""
    get_logger().setLevel(v)


@export(v1=["logging.get_verbosity"])
def get_verbosity() -> int:
    """The lowest level that is shown."""
    return get_logger().getEffectiveLevel()


@export(v1=["logging.debug"])
def debug(msg: Any, *args: Any) -> None:
    get_logger().debug(msg, *args)


@export(v1=["logging.info"])
def info(msg: Any, *args: Any) -> None:
    get_logger().info(msg, *args)


@export(v1=["logging.warn", "logging.warning"])
def warning(msg: Any, *args: Any) -> None:
    get_logger().warning(msg, *args)


@export(v1=["logging.error"])
def error(msg: Any, *args: Any) -> None:
    get_logger().error(msg, *args)
