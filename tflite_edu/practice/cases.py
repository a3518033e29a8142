"""Find the true answers to a prediction's cases, by running them where its cell has just run."""

import contextlib
import io
import re
from collections.abc import Mapping
from typing import Any

from tflite_edu.locale import N_, tr
from tflite_edu.practice.judging import KINDS, Ask, error_text, subject, truth_of
from tflite_edu.practice.reading import ERROR, read

WORKS, YES, NO = N_("it works"), N_("yes"), N_("no")
_KINDS = (*KINDS, "works")
_KEYS = {*_KINDS, "label", "options", "why"}
# These come from a slip in the case, or from a cell above that has not run. They are never the lesson.
_SLIPS = (NameError, SyntaxError, ImportError, AttributeError)


class CaseError(Exception):
    """A case cannot be asked."""


class _OutputLine(str):
    """A part of the cell's output. It is read as a typed answer is."""


def ask(case: Mapping[str, Any], namespace: Mapping[str, Any], code: str, printed: str) -> Ask:
    kinds = [kind for kind in _KINDS if kind in case] if isinstance(case, Mapping) else []
    if len(kinds) != 1 or set(case) - _KEYS:
        raise CaseError(f"{case!r} needs one of {', '.join(_KINDS)}, and may have label, options and why")
    [kind] = kinds
    expression, options = str(case[kind]), _options(kind, case)
    result, error = _evaluate(expression, {**namespace, "printed": lambda which: _line(printed, which)})
    # A cell that teaches an error catches one. Any other error is an accident, and not the answer.
    if error and not re.search(r"^\s*except\b", code, re.MULTILINE):
        raise CaseError(tr("the cell catches no error, but `{}` raises {}", expression, error))
    try:
        if error:
            truth = ERROR
        elif kind == "works":
            truth = ERROR if isinstance(result, _OutputLine) and "error" in result.lower() else WORKS
        elif kind == "choice":
            truth = _option(result, "options" in case)
        else:
            truth = str(result) if isinstance(result, _OutputLine) else truth_of(kind, result)
            read(kind, truth)
    except (AttributeError, TypeError, ValueError) as problem:
        raise CaseError(f"`{expression}` gives no {kind} that can be typed: {problem}") from None
    if options and truth not in options:
        raise CaseError(f"`{expression}` gives {error or truth!r}, which is not among {options}")
    label = str(case.get("label", f"`{expression}`" if options else subject(kind, expression)))
    why = str(case.get("why", ""))
    return Ask("choice" if options else kind, label, truth, error, options, why)


def _options(kind: str, case: Mapping[str, Any]) -> list[str]:
    if kind != "choice":
        return [WORKS, ERROR] if kind == "works" else []
    options = case.get("options", [YES, NO])
    if not isinstance(options, list) or len(options) < 2 or any(isinstance(each, bool) for each in options):
        raise CaseError(f"the options {options!r} are not two or more texts. Put yes and no in quotes")
    return [str(each) for each in options]


def _option(result: Any, has_own_options: bool) -> str:
    if has_own_options and isinstance(result, str):
        return str(result)
    written = truth_of("value", result)
    return {"True": YES, "False": NO}.get(written, written)


def _evaluate(expression: str, namespace: dict[str, Any]) -> tuple[Any, str]:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return eval(expression, namespace), ""  # The author's code, never the learner's.
    except CaseError:
        raise
    except _SLIPS as slip:
        raise CaseError(tr("`{}` raises {}: {}", expression, type(slip).__name__, slip)) from None
    except Exception as error:
        return None, error_text(error)


def _line(printed: str, which: int | str) -> _OutputLine:
    """A line by its number, from 1, or the rest of the first line that starts with these words."""
    for number, line in enumerate(printed.splitlines(), 1):
        if which == number:
            return _OutputLine(line.strip())
        if isinstance(which, str) and line.startswith(which):
            return _OutputLine(line.removeprefix(which).strip())
    raise CaseError(f"the cell printed no line {which!r}")
