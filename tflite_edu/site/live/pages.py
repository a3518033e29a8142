"""What the scripts need to know about a page: its cells, and its explorers with their controls."""

import json
from html.parser import HTMLParser

from docutils import nodes

from tflite_edu.course import cell_ids
from tflite_edu.practice import boxes
from tflite_edu.widgets.explorers import respond

CANNOT_RUN = {"needs-matplotlib": "matplotlib", "needs-bfloat16": "bfloat16"}


def mark_cells(doctree: nodes.document) -> list[dict[str, object]]:
    """Give each code cell an id in the page, and describe it. Its edits are stored under its `key`."""
    found = [node for node in doctree.findall(nodes.container) if node.get("nb_element") == "cell_code"]
    keys = cell_ids.numbered(cell_ids.code_name(node["cell_metadata"], _source(node)) for node in found)
    cells: list[dict[str, object]] = []
    for number, (node, key) in enumerate(zip(found, keys), 1):
        metadata = node["cell_metadata"]
        tags = metadata.get("tags", [])
        node["ids"].append(f"live-cell-{number}")
        cells.append(
            {
                "id": node["ids"][-1],
                "key": key,
                "source": _source(node),
                "role": cell_ids.role(metadata),
                "exercise": metadata.get("exercise"),
                "raises": "raises-exception" in tags,
                "obstacle": next((reason for tag, reason in CANNOT_RUN.items() if tag in tags), None),
            }
        )
    return cells


def _source(cell: nodes.container) -> str:
    parts = cell.findall(nodes.container)
    return "".join(part.astext() for part in parts if part.get("nb_element") == "cell_code_source")


class _Explorers(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.live: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        if (name := found.get("data-explorer")) and (state := found.get("data-state")):
            self.live.append(respond(name, json.loads(state), {})[1])
        elif (name := found.get("data-practice")) and (state := found.get("data-state")):
            self.live.append(boxes.respond(name, json.loads(state), {})[1])


def live_explorers(body: str) -> list[str]:
    """Each still picture or question again with its controls, which a reader sees before Python loads."""
    parser = _Explorers()
    parser.feed(body)
    return parser.live
