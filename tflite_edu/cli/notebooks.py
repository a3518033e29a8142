"""Turn the book's chapters into the notebooks of a workspace."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import yaml

from tflite_edu.grading import chapters
from tflite_edu.site.reference import pages as reference

KERNEL = {"name": "python3", "display_name": "Python 3 (tflite-edu)", "language": "python"}

_PROGRESS_HEADING = (
    "## Your progress\n\nRun this cell whenever you want to see which exercises you have solved."
)
_PROGRESS_CELL = "from tflite_edu.grading import progress\n\nprogress()"


@dataclass(frozen=True)
class Page:
    name: str  # As in the table of contents: relative to the book, without a suffix.
    text: str

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.text, re.MULTILINE)
        return heading[1].strip() if heading else self.name

    def path_to(self, other: "Page") -> str:
        return posixpath.relpath(f"/{other.name}.ipynb", posixpath.dirname(f"/{self.name}"))

    def link_to(self, other: "Page", text: str = "") -> str:
        return f"[{text or other.title}]({self.path_to(other)})"


def course_files(book: Path) -> dict[str, bytes]:
    """Every file of a fresh workspace by its relative path, with the welcome page first."""
    toc = yaml.safe_load((book / "_toc.yml").read_text("utf-8"))
    names = [name.removesuffix(".md") for name in _listed(toc)]
    pages = [Page(name, (book / f"{name}.md").read_text("utf-8")) for name in names]
    course = {f"{page.name}.ipynb": _notebook(page, pages) for page in pages}
    for path in sorted(book.rglob("*")):  # Pictures and data that the chapters use.
        relative = path.relative_to(book)
        if path.is_file() and path.suffix != ".md" and not any(part[0] in "_." for part in relative.parts):
            course.setdefault(relative.as_posix(), path.read_bytes())
    return course


def _listed(toc: Any) -> Iterator[str]:
    if isinstance(toc, dict):
        yield from (toc[key] for key in ("root", "file") if key in toc)
        toc = list(toc.values())
    if isinstance(toc, list):
        for entry in toc:
            yield from _listed(entry)


def _notebook(page: Page, pages: list[Page]) -> bytes:
    notebook = jupytext.reads(reference.expand(chapters.expand(page.text)), fmt="md:myst")
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _with_notebook_links(cell.source, page, pages)

    position = pages.index(page)
    if position == 0:
        notebook.cells += [
            nbformat.v4.new_markdown_cell(_PROGRESS_HEADING),
            nbformat.v4.new_code_cell(_PROGRESS_CELL),
        ]
    links = [f"Previous: {page.link_to(pages[position - 1])}"] if position > 1 else []
    links += [page.link_to(pages[0], "Contents")] if position else []
    links += [f"Next: {page.link_to(following)}" for following in pages[position + 1 : position + 2]]
    notebook.cells.append(nbformat.v4.new_markdown_cell("***\n\n" + " · ".join(links)))

    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL, "language_info": {"name": "python"}})
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return (nbformat.writes(notebook) + "\n").encode()


def _with_notebook_links(text: str, page: Page, pages: list[Page]) -> str:
    """Point each of MyST's ways of naming a page, or a label on another page, at that page's notebook."""
    by_name = {other.name: other for other in pages}
    labels = {
        label: other
        for other in pages
        if other != page
        for label in re.findall(r"^\((\S+)\)=", other.text, re.M)
    }

    def target(reference: str) -> Page | None:
        path = posixpath.join(posixpath.dirname(page.name), reference.partition("#")[0].removesuffix(".md"))
        return by_name.get(posixpath.normpath(path).lstrip("/")) or labels.get(reference.lstrip("#"))

    def link(found: re.Match[str]) -> str:
        other = target(found["target"]) if found["target"] else None
        return page.link_to(other, (found["text"] or "").strip()) if other else found[0]

    def card(found: re.Match[str]) -> str:
        other = target(found[1])
        return f":link: {page.path_to(other)}" if other else found[0]

    contents = "\n".join(f"{number}. {page.link_to(other)}" for number, other in enumerate(pages[1:], 1))
    text = re.sub(r"\{(?:doc|ref)\}`(?:(?P<text>[^`<]*)<)?(?P<target>[^`<>]+)>?`", link, text)
    text = re.sub(r"(?<!!)\[(?P<text>[^\[\]]*)\]\((?P<target>[^()\s]+)\)", link, text)
    text = re.sub(r"^:link: (\S+)\n:link-type: (?:doc|ref)$", card, text, flags=re.M)
    return re.sub(r"^(```|:::)\{tableofcontents\}\s*\1", lambda _: contents, text, flags=re.M)
