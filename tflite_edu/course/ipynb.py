"""Write cells as a notebook file."""

from collections.abc import Sequence

import nbformat
from nbformat import NotebookNode

from tflite_edu.course import cell_ids


def dumps(cells: Sequence[NotebookNode], kernel_title: str = "Python 3") -> bytes:
    """The cells get numbered ids, so that the same cells always give the same bytes."""
    for number, cell in enumerate(cells):
        # A chapter's must not look like those of first_edition.py, which would then name the wrong cells.
        cell.id = f"chapter-{number}" if cell_ids.MARK in cell.metadata else f"cell-{number}"
    kernel = {"name": "python3", "display_name": kernel_title, "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = nbformat.v4.new_notebook(cells=list(cells), metadata=metadata, nbformat_minor=5)
    return (nbformat.writes(notebook) + "\n").encode()
