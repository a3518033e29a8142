"""Write a small book that builds in seconds."""

import shutil

from tflite_edu import _paths

NOTEBOOK = """---
jupytext:
  text_representation: {extension: .md, format_name: myst}
kernelspec: {name: python3, display_name: Python 3, language: python}
---
"""


def write_book(folder, **chapters):
    """Each keyword is a chapter. Only one with a code cell starts a kernel."""
    shutil.copytree(_paths.BOOK / "_static", folder / "_static")
    listed = "".join(f"  - file: {name}\n" for name in chapters)
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: index\nchapters:\n{listed}", encoding="utf-8")
    (folder / "index.md").write_text("# Welcome\n", encoding="utf-8")
    for name, body in chapters.items():
        header = NOTEBOOK if "{code-cell}" in body else ""
        (folder / f"{name}.md").write_text(f"{header}# {name}\n\n{body}", encoding="utf-8")
    return folder
