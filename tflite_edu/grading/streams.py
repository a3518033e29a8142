"""Keep what an answer writes to standard error out of the cell's output."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import TextIO

_STDERR = 2


@contextlib.contextmanager
def divert_stderr(target: TextIO) -> Iterator[None]:
    """Send what Python code writes to standard error to `target`.

    This replaces the stream's `write`, not `sys.stderr`, because a logging handler keeps the stream that it
    was made with. An older handler would escape, and one made in the block would never be heard again.
    """
    attributes = getattr(sys.stderr, "__dict__", None)
    if attributes is None:
        with contextlib.redirect_stderr(target):
            yield
        return
    outer = attributes.get("write")
    attributes["write"] = target.write
    try:
        yield
    finally:
        attributes.pop("write", None)
        if outer:
            attributes["write"] = outer


@contextlib.contextmanager
def discard_stderr() -> Iterator[None]:
    """Drop all of standard error. Jupyter also shows what C code and other programs write to it."""
    with open(os.devnull, "w", encoding="utf-8", errors="replace") as nowhere, contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # A program without a console may have no such descriptor.
            original = os.dup(_STDERR)
            undo.callback(os.close, original)
            undo.callback(os.dup2, original, _STDERR)
            _flush()
            os.dup2(nowhere.fileno(), _STDERR)
            undo.callback(_flush)
        with divert_stderr(nowhere):
            yield


def _flush() -> None:
    if sys.__stderr__ and not sys.__stderr__.closed:
        sys.__stderr__.flush()
