"""Catch what an answer prints, and describe the error that ends it."""

import ast
import contextlib
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import Any

from tflite_edu import Tensor, Variable
from tflite_edu.grading import streams, trace

_LONGEST_TEXT = 2000
_VAGUE_ERRORS = {"object", "BaseException", "Exception", "OpError"}


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _LONGEST_TEXT - self.tell())])
        return len(text)


@contextlib.contextmanager
def captured(outcome: dict[str, Any], homes: list[dict[str, Any]]) -> Iterator[None]:
    """Put both in `outcome`. The answer's own code is that whose globals are among `homes`."""
    printed = _Printed()
    try:
        with (
            contextlib.redirect_stdout(printed),
            streams.divert_stderr(printed),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    except (Exception, SystemExit) as error:
        outcome["error"] = {
            "classes": [cls.__name__ for cls in type(error).__mro__ if cls.__name__ not in _VAGUE_ERRORS]
            or [type(error).__name__],
            "message": _message(error),
            "line": "",
        }
        places = zip(traceback.walk_tb(error.__traceback__), traceback.extract_tb(error.__traceback__))
        if own := [(frame, at) for (frame, _), at in places if any(frame.f_globals is h for h in homes)]:
            outcome["error"] |= _place(*own[-1])
    outcome["printed"] = printed.getvalue()


def _message(error: BaseException) -> str:
    try:
        return str(error).strip()[:_LONGEST_TEXT]
    except Exception:  # The learner made the error, and made it wrongly.
        return ""


def _place(frame: FrameType, at: traceback.FrameSummary) -> dict[str, object]:
    """The line, the part of it that failed, and the tensors which that part names."""
    line = linecache.getline(at.filename, at.lineno or 0)
    try:
        part = line.encode()[at.colno : at.end_colno].decode() if at.lineno == at.end_lineno else ""
        names = [node.id for node in ast.walk(ast.parse(part)) if isinstance(node, ast.Name)]
    except (SyntaxError, ValueError):  # Such as the head of a loop, or code that AutoGraph has rewritten.
        part, names = "", []
    values = {name: frame.f_locals.get(name) for name in names}
    tensors = {name: trace.described(x) for name, x in values.items() if isinstance(x, Tensor | Variable)}
    return {"line": line.strip(), "part": part, "tensors": tensors}
