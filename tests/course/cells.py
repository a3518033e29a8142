"""Read a chapter's cells, and run them as a notebook would, on this engine or on TensorFlow."""

import ast
import contextlib
import io
import linecache
import re
import warnings
from dataclasses import dataclass

import jupytext

from tflite_edu import _paths

CHAPTERS = sorted(page.stem for page in _paths.BOOK.glob("*.md") if "{code-cell}" in page.read_text("utf-8"))


@dataclass
class Cell:
    file: str
    source: str
    tags: list


def cells_of(chapter, engine_only=True):
    notebook = jupytext.reads((_paths.BOOK / f"{chapter}.md").read_text("utf-8"), fmt="md:myst")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    cells = [
        Cell(f"<{chapter}, cell {number}>", cell.source, cell.metadata.get("tags", []))
        for number, cell in enumerate(code, 1)
    ]
    return [cell for cell in cells if engine_only or "engine-only" not in cell.tags]


def run(cells, package="tflite_edu"):
    """For each cell, what it showed, and the error that ended it. Only the import is changed."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    scope = {"__name__": "__main__"}
    outcomes = []
    for cell in cells:
        source = re.sub(r"\bimport tflite_edu\b", f"import {package}", cell.source)
        # AutoGraph reads a function's source, as it could in a notebook.
        linecache.cache[cell.file] = (len(source), None, source.splitlines(keepends=True), cell.file)
        shown, raised, message = io.StringIO(), None, ""
        try:
            with contextlib.redirect_stdout(shown), warnings.catch_warnings(action="ignore"):
                _execute(source, cell.file, scope)
        except Exception as error:
            raised, message = type(error).__name__, str(error)
        outcomes.append({"shown": shown.getvalue(), "raised": raised, "message": message})
    plt.close("all")
    return outcomes


def _execute(source, file, scope):
    tree = ast.parse(source)
    displays = tree.body and isinstance(tree.body[-1], ast.Expr) and not source.rstrip().endswith(";")
    last = tree.body.pop() if displays else None
    exec(compile(tree, file, "exec"), scope)
    if last and (value := eval(compile(ast.Expression(last.value), file, "eval"), scope)) is not None:
        print(repr(value))
