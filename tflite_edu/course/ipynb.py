"""Write cells as a notebook file."""

from collections.abc import Sequence

import nbformat
from nbformat import NotebookNode

from tflite_edu.course import cell_ids


def dumps(cells: Sequence[NotebookNode], kernel_title: str = "Python 3") -> bytes:
    """A cell's id comes from what it is, so that adding a cell changes no other id, and git can merge."""
    # No id may look like `cell-3`, which first_edition.py takes for a position.
    ids = cell_ids.numbered(cell_ids.fingerprint(cell_ids.identity(cell)) for cell in cells)
    for cell, cell_id in zip(cells, ids):
        cell.id = cell_id
    kernel = {"name": "python3", "display_name": kernel_title, "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = nbformat.v4.new_notebook(cells=list(cells), metadata=metadata, nbformat_minor=5)
    return (nbformat.writes(notebook) + "\n").encode()
