"""`tf.logging` as 1.x had it: a thin layer over Python's logger named "tensorflow"."""

import logging
from logging import DEBUG, ERROR, FATAL, INFO, WARN
from typing import Any

__all__ = [
    "DEBUG",
    "ERROR",
    "FATAL",
    "INFO",
    "WARN",
    "debug",
    "error",
    "get_verbosity",
    "info",
    "set_verbosity",
    "warn",
    "warning",
]


def get_logger() -> logging.Logger:
    """The logger behind `tf.logging`. The engine itself logs nothing.

    >>> tf.get_logger().name
    'tensorflow'
    """
    logger = logging.getLogger("tensorflow")
    if not logger.hasHandlers():
        logger.addHandler(logging.StreamHandler())
        logger.handlers[0].setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    return logger


def set_verbosity(v: int | str) -> None:
    """Show only the messages of this level and above."""
    get_logger().setLevel(v)


def get_verbosity() -> int:
    """The lowest level that is shown."""
    return get_logger().getEffectiveLevel()


def debug(msg: Any, *args: Any) -> None:
    get_logger().debug(msg, *args)


def info(msg: Any, *args: Any) -> None:
    get_logger().info(msg, *args)


def warning(msg: Any, *args: Any) -> None:
    get_logger().warning(msg, *args)


def error(msg: Any, *args: Any) -> None:
    get_logger().error(msg, *args)


warn = warning
