"""Turn the book's chapters into the notebooks of a workspace."""

import posixpath
import re

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from tflite_edu import locale
from tflite_edu.course import cell_ids, glossary, install_cell, ipynb, plain_markdown, predictions
from tflite_edu.course.edited_notebook import SET_UP
from tflite_edu.course.lab import KERNEL_TITLE
from tflite_edu.course.toc import Page
from tflite_edu.locale import N_, tr

_PROGRESS_HEADING = N_(
    "## Your progress\n\nRun this cell whenever you want to see which exercises you have solved."
)
_WHEEL_SOURCE = N_("The book has a link to it at the top of each chapter.")
_PROGRESS_CELL = "from tflite_edu.grading import progress\n\nprogress()"


def from_pages(pages: list[Page], wheel_url: str = "", english: list[Page] | None = None) -> dict[str, bytes]:
    """Each page's notebook by its relative path, in the order of the pages.

    A translated cell takes the name of its `english` one, so that an edit finds it in either language.
    """
    notebooks = {}
    for page, original in zip(pages, english or pages):
        cells = named = _cells(page, pages, wheel_url)
        if english and locale.language() != locale.ENGLISH:
            with locale.using(locale.ENGLISH):
                named = _cells(original, english, wheel_url)
        _mark(page, cells, _names(named))
        notebooks[f"{page.name}.ipynb"] = ipynb.dumps(cells, KERNEL_TITLE)
    return notebooks


def _cells(page: Page, pages: list[Page], wheel_url: str) -> list[NotebookNode]:
    cells = jupytext.reads(page.text, fmt="md:myst").cells
    asked = predictions.describe(page, cells)
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = plain_markdown.convert(_with_notebook_links(cell.source, page, pages))

    position = pages.index(page)
    if position == 0:
        cells += [new_markdown_cell(tr(_PROGRESS_HEADING)), new_code_cell(_PROGRESS_CELL)]
    links = []
    if position > 1:
        links.append(tr("Previous: {}", _link(page, pages[position - 1])))
    if position > 0:
        links.append(_link(page, pages[0], tr("Contents")))
    if position + 1 < len(pages):
        links.append(tr("Next: {}", _link(page, pages[position + 1])))
    cells.append(new_markdown_cell("***\n\n" + " · ".join(links)))
    if any(cell.cell_type == "code" for cell in cells):
        cells.insert(0, install_cell.make(wheel_url, tr(_WHEEL_SOURCE), also=["matplotlib"]))
        cells[0].metadata.id = SET_UP
        if asked:
            cells[0].source += f"\n\n{predictions.set_up_code(asked)}"
    return cells


def _names(cells: list[NotebookNode]) -> list[str]:
    return cell_ids.numbered(
        cell_ids.code_name(cell.metadata, cell.source)
        if cell.cell_type == "code"
        else cell_ids.text_name(cell.source)
        for cell in cells
    )


def _mark(page: Page, cells: list[NotebookNode], names: list[str]) -> None:
    """Let each cell say which it is, and what it was, wherever the notebook goes."""
    for cell, name in zip(cells, names, strict=True):
        mark = cell_ids.CellMark(f"{page.name}#{name}", cell_ids.fingerprint(cell.source.strip()))
        cell.metadata[cell_ids.MARK] = mark._asdict()
        cell.metadata.pop("id", None)  # Colab has its own use for that key.


def _path(page: Page, other: Page) -> str:
    """The other page's notebook, as seen from this one's."""
    return posixpath.relpath(f"/{other.name}.ipynb", posixpath.dirname(f"/{page.name}"))


def _link(page: Page, other: Page, text: str = "") -> str:
    return f"[{text or other.title}]({_path(page, other)})"


def _with_notebook_links(text: str, page: Page, pages: list[Page]) -> str:
    """Point each of MyST's ways of naming a page, or a label on another page, at that page's notebook."""
    by_name = {other.name: other for other in pages}
    labels = {label: other for other in pages if other is not page for label in other.labels}

    def target(reference: str) -> Page | None:
        path = posixpath.join(posixpath.dirname(page.name), reference.partition("#")[0].removesuffix(".md"))
        return by_name.get(posixpath.normpath(path).lstrip("/")) or labels.get(reference.lstrip("#"))

    def link(found: re.Match[str]) -> str:
        other = target(found["target"]) if found["target"] else None
        return _link(page, other, (found["text"] or "").strip()) if other else found[0]

    def card(found: re.Match[str]) -> str:
        other = target(found[1])
        return f":link: {_path(page, other)}" if other else found[0]

    def contents(_: re.Match[str]) -> str:
        return "\n".join(f"{number}. {_link(page, other)}" for number, other in enumerate(pages[1:], 1))

    text = re.sub(r"\{(?:doc|ref)\}`(?:(?P<text>[^`<]*)<)?(?P<target>[^`<>]+)>?`", link, text)
    text = re.sub(r"(?<!!)\[(?P<text>[^\[\]]*)\]\((?P<target>[^()\s]+)\)", link, text)
    text = re.sub(rf"(\]\([./]*{glossary.PAGE})\.md#", r"\1.ipynb#", text)
    text = re.sub(r"^:link: (\S+)\n:link-type: (?:doc|ref)$", card, text, flags=re.M)
    return re.sub(r"^(```|:::)\{tableofcontents\}\s*\1", contents, text, flags=re.M)
