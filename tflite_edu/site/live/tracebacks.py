"""An error in a cell, laid out as the workspace's JupyterLab does: the reader's lines, not the engine's."""

import itertools
import linecache
import re
import traceback

from tflite_edu.common.words import full_width_advice
from tflite_edu.locale import N_, tr

_CELL = re.compile(r"<ipython-input-(\d+)>")
_LONGEST_MESSAGE = 10_000
_MOST_FRAMES = 12
_ON_OFFER = N_("The page has NumPy, mpmath and Python's own library.")
_ABSENT = {
    "tensorflow": N_("In this course, write `import tflite_edu as tf`."),
    "keras": N_("In this course, write `from tflite_edu import keras`."),
    "ml_dtypes": N_(
        "bfloat16 is not available in the page. Download this chapter as a notebook, or run "
        "`tflite-edu lab`, to use it."
    ),
    "matplotlib": N_(
        "matplotlib is not available in the page. Write `import tflite_edu.pictures as pic`, and then "
        "`pic.plot(x, y)` for a plot or `pic.show(x)` for a tensor or an image."
    ),
}


def cell_name(number: int) -> str:
    """IPython's spelling, by which the engine knows a notebook's cell."""
    return f"<ipython-input-{number}>"


def render(error: BaseException) -> str:
    parts, seen = [_one(error)], {id(error)}
    while (earlier := _cause(error)) and id(earlier) not in seen and _places(earlier) and len(seen) < 5:
        seen.add(id(earlier))
        parts[:0] = [_one(earlier), tr("While that error was being handled, another arose:")]
        error = earlier
    return "\n\n".join(parts)


def _cause(error: BaseException) -> BaseException | None:
    return error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _places(error: BaseException) -> list[tuple[str, int, str]]:
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1, "<module>"))
    return [place for place, _ in itertools.groupby(places) if _CELL.fullmatch(place[0])]


def _one(error: BaseException) -> str:
    excerpts = [_excerpt(*place) for place in _places(error)[-_MOST_FRAMES:]]
    heading = ["Traceback (most recent call last)"] if excerpts else []
    return "\n\n".join([*heading, *excerpts, _message(error)])


def _excerpt(name: str, line: int, function: str) -> str:
    title = _CELL.sub(r"Cell In[\1]", name) + f", line {line}"
    if function != "<module>":
        title += f", in {function}"
    lines = [
        f"{f'----> {number}' if number == line else number:>8} {text.rstrip()[:500]}"
        for number in range(max(1, line - 2), line + 2)
        if (text := linecache.getline(name, number))
    ]
    return "\n".join([title, *lines])


def _message(error: BaseException) -> str:
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error).strip()
    except Exception:
        text = "(its message could not be written)"
    lines = [": ".join(filter(None, [type(error).__name__, text])), *getattr(error, "__notes__", [])]
    if isinstance(error, ModuleNotFoundError):  # Pyodide's own note advises an installer that is not here.
        lines[1:] = [tr(_ABSENT.get(error.name or "", _ON_OFFER))]
    elif isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!")):
        lines.append(tr("IPython's % and ! commands work in JupyterLab, but not in the page."))
    elif isinstance(error, SyntaxError) and (advice := full_width_advice(text)):
        lines.append(advice)
    return "\n".join(map(str, lines))[:_LONGEST_MESSAGE]
