"""What the scripts need to know about a page: its cells, and its explorers with their controls."""

import hashlib
import json
from collections import Counter
from html.parser import HTMLParser

from docutils import nodes

from tflite_edu.widgets.explorers import respond

CANNOT_RUN = {"needs-matplotlib": "matplotlib", "needs-bfloat16": "bfloat16"}


def mark_cells(doctree: nodes.document) -> list[dict[str, object]]:
    """Give each code cell an id in the page, and describe it."""
    cells: list[dict[str, object]] = []
    seen: Counter[str] = Counter()
    for node in doctree.findall(nodes.container):
        if node.get("nb_element") != "cell_code":
            continue
        tags = node["cell_metadata"].get("tags", [])
        exercise = node["cell_metadata"].get("exercise")
        role = next((tag for tag in ("answer", "check") if exercise and tag in tags), None)
        source = "".join(
            part.astext()
            for part in node.findall(nodes.container)
            if part.get("nb_element") == "cell_code_source"
        )
        # An edit is stored under this key, so it must outlast changes to the rest of the chapter.
        key = f"{role}:{exercise}" if role else hashlib.sha256(source.encode()).hexdigest()[:12]
        seen[key] += 1
        node["ids"].append(f"live-cell-{len(cells) + 1}")
        cells.append(
            {
                "id": node["ids"][-1],
                "key": key if seen[key] == 1 else f"{key}-{seen[key]}",
                "source": source,
                "role": role,
                "exercise": exercise,
                "raises": "raises-exception" in tags,
                "obstacle": next((reason for tag, reason in CANNOT_RUN.items() if tag in tags), None),
            }
        )
    return cells


class _Explorers(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.live: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        if (name := found.get("data-explorer")) and (state := found.get("data-state")):
            self.live.append(respond(name, json.loads(state), {})[1])


def live_explorers(body: str) -> list[str]:
    """Each still picture again with its controls, which a reader then sees before Python has loaded."""
    parser = _Explorers()
    parser.feed(body)
    return parser.live
