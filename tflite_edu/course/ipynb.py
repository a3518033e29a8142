"""Write cells as a notebook file."""

from collections.abc import Sequence

import nbformat
from nbformat import NotebookNode


def dumps(cells: Sequence[NotebookNode], kernel_title: str = "Python 3") -> bytes:
    """The cells get numbered ids, so that the same cells always give the same bytes."""
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": kernel_title, "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = nbformat.v4.new_notebook(cells=list(cells), metadata=metadata, nbformat_minor=5)
    return (nbformat.writes(notebook) + "\n").encode()
