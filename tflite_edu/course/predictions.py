"""Find a chapter's predictions: a question, the cell that answers it, and the explanation below that."""

import re
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode

from tflite_edu import locale
from tflite_edu.common.errors import UserError
from tflite_edu.course.toc import Page

KEY = "predict"  # In a cell's metadata.
_QUESTION = r"(?m)^(```+|:::+)\{admonition\} TITLE\n(?::.*\n)*((?s:.*?))\n\1\s*\Z"
_EXPLANATION = r"(?m)\s*(```+|:::+)\{dropdown\} TITLE\n((?s:.*?))\n\1$"


class PredictionError(UserError):
    """A prediction is not written as docs/writing.md describes."""


def describe(page: Page, cells: Sequence[NotebookNode]) -> list[dict[str, Any]]:
    """Each prediction, as `practice.ask_first` takes it. Its cell's metadata gets the same description."""
    found = []
    asks, explains = _box(_QUESTION, "Predict", page), _box(_EXPLANATION, "Why", page)
    texts = ["", *(cell.source if cell.cell_type == "markdown" else "" for cell in cells), ""]
    for before, cell, after in zip(texts, cells, texts[2:]):
        if KEY not in cell.metadata:
            continue
        question, explanation = asks.search(before), explains.match(after)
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


def _box(pattern: str, title: str, page: Page) -> re.Pattern[str]:
    titles = {title, locale.translated(title, f"book/{page.name}"), locale.tr(title)}
    return re.compile(pattern.replace("TITLE", f"(?:{'|'.join(map(re.escape, titles))})"))


def set_up_code(predictions: Sequence[dict[str, Any]]) -> str:
    """Code after which any IPython kernel asks these predictions."""
    lines = "".join(f"    {each!r},\n" for each in predictions)
    return f"from tflite_edu.practice import ask_first as _ask_first\n\n_ask_first([\n{lines}])"
