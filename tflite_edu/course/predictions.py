"""Find a chapter's predictions: a question, the cell that answers it, and the explanation below that."""

import re
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode

from tflite_edu.common.errors import UserError
from tflite_edu.course.toc import Page

KEY = "predict"  # In a cell's metadata.
_QUESTION = re.compile(r"^(```+|:::+)\{admonition\} Predict\n(?::.*\n)*((?s:.*?))\n\1\s*\Z", re.MULTILINE)
_EXPLANATION = re.compile(r"\s*(```+|:::+)\{dropdown\} Why\n((?s:.*?))\n\1$", re.MULTILINE)


class PredictionError(UserError):
    """A prediction is not written as docs/writing.md describes."""


def describe(page: Page, cells: Sequence[NotebookNode]) -> list[dict[str, Any]]:
    """Each prediction, as `practice.ask_first` takes it. Its cell's metadata gets the same description."""
    found = []
    texts = ["", *(cell.source if cell.cell_type == "markdown" else "" for cell in cells), ""]
    for before, cell, after in zip(texts, cells, texts[2:]):
        if KEY not in cell.metadata:
            continue
        question, explanation = _QUESTION.search(before), _EXPLANATION.match(after)
        name = f"{page.name}#{cell.metadata.get('id', '')}"
        if "id" not in cell.metadata or "hide-output" in cell.metadata.get("tags", []):
            raise PredictionError(f"{name}: a cell with `{KEY}` needs an id, and no hide-output tag")
        if not (question and explanation):
            raise PredictionError(
                f"{name}: a cell with `{KEY}` stands between a Predict box and a dropdown with the title Why"
            )
        cell.metadata[KEY] = {
            "name": name,
            "chapter": page.title,
            "question": question[2].strip(),
            "code": cell.source.strip(),
            "cases": cell.metadata[KEY],
            "explanation": explanation[2].strip(),
        }
        found.append(cell.metadata[KEY])
    return found


def set_up_code(predictions: Sequence[dict[str, Any]]) -> str:
    """Code after which any IPython kernel asks these predictions."""
    lines = "".join(f"    {each!r},\n" for each in predictions)
    return f"from tflite_edu.practice import ask_first as _ask_first\n\n_ask_first([\n{lines}])"
