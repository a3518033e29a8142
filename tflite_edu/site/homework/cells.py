"""What each of a handout's cells becomes on the page. static/layout.js draws these descriptions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field

from nbformat import NotebookNode

from tflite_edu.course import cell_ids
from tflite_edu.locale import N_, tr
from tflite_edu.site.homework import markdown

# By tag, the code that a student runs but does not edit, and what its button says.
_LOCKED = {"check": N_("Check my answer"), "questions": N_("Show my questions"), "setup": N_("Run")}


@dataclass
class PageCell:
    kind: str  # text, written, code or hidden
    key: str  # Edits are stored under it, so it must not depend on the cell's position.
    source: str = ""
    position: int | None = None  # In the handout.
    role: str | None = None  # answer, check, student or scratch
    exercise: str | None = None
    label: str = ""  # The heading of an answer's question.
    html: str = ""
    locked: bool = False
    action: str = field(default_factory=lambda: tr("Run"))


def title(cells: Sequence[NotebookNode]) -> str:
    texts = (cell.source for cell in cells if cell.cell_type == "markdown")
    return markdown.heading(next(texts, ""))


def describe(cells: Sequence[NotebookNode]) -> list[dict[str, object]]:
    found = [*_page_cells(cells), PageCell("code", "scratch", role="scratch", label=tr("Scratch code"))]
    keys = cell_ids.numbered(each.key.replace("~", "-") for each in found)  # `~` marks a second version.
    return [
        asdict(each) | {"id": f"live-cell-{number}", "key": key}
        for number, (each, key) in enumerate(zip(found, keys), 1)
    ]


def _page_cells(cells: Sequence[NotebookNode]) -> Iterator[PageCell]:
    heading = ""
    for position, cell in enumerate(cells):
        tags = cell.metadata.get("tags", [])
        if "setup" in tags and cell.metadata.get("cellView") == "form":  # It installs the package.
            continue
        role = "student" if "student" in tags else cell_ids.role(cell.metadata)
        key = cell_ids.identity(cell)
        shown = PageCell("code", key, cell.source, position, role, cell.metadata.get("exercise"))
        if role == "answer":
            shown.label = heading or str(shown.exercise)
        elif role == "student":
            shown.label = tr("Your student id")

        if cell.cell_type != "code" and role == "answer":
            shown.kind = "written"
        elif cell.cell_type != "code":
            shown.kind, shown.html = "text", markdown.to_html(cell.source)
            heading = markdown.heading(cell.source) or heading
        elif tag := next((tag for tag in _LOCKED if tag in tags), None):
            shown.locked, shown.action = True, tr(_LOCKED[tag])
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                shown.kind = "hidden"
            elif tag == "setup":
                shown.html = markdown.to_html(f"````python\n{cell.source}\n````")
        yield shown
