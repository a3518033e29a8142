"""Faults that Sphinx would let through. Each is a warning, and a warning fails the build."""

import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from tflite_edu.course import predictions
from tflite_edu.site.errors import LOCAL_PATH

_log = logging.getLogger(__name__)


def check_cells(app: Sphinx, doctree: nodes.document) -> None:
    for cell in doctree.findall(nodes.container):
        if cell.get("nb_element") == "cell_code_output" and LOCAL_PATH.search(cell.astext()):
            _log.warning("this cell's output shows a path of the machine that built it", location=cell)
        if cell.get("nb_element") == "cell_code" and "tag_raises-exception" in cell["classes"]:
            blocks = cell.findall(nodes.literal_block)
            if not any("traceback" in block["classes"] for block in blocks):
                _log.warning("this cell is tagged raises-exception, but shows no error", location=cell)


def check_cell_ids(app: Sphinx, doctree: nodes.document) -> None:
    """Readers' edits are stored under these."""
    seen = set()
    for cell in doctree.findall(nodes.container):
        if (name := cell.get("cell_metadata", {}).get("id")) is None:
            continue
        if not (isinstance(name, str) and re.fullmatch(r"[\w-]+", name)):
            _log.warning(
                "a cell's id is letters, digits, - and _, in quotes if it looks like a number", location=cell
            )
        elif name in seen:
            _log.warning(f"two cells have the id {name}", location=cell)
        seen.add(str(name))


def check_predictions(app: Sphinx, doctree: nodes.document) -> None:
    """Only printed text is held back. Any other output would show before the reader has answered."""
    for cell in doctree.findall(nodes.container):
        if predictions.KEY not in cell.get("cell_metadata", {}):
            continue
        areas = (
            part for part in cell.findall(nodes.container) if part.get("nb_element") == "cell_code_output"
        )
        if ['data-practice="prediction"' in output.astext() for area in areas for output in area] != [True]:
            _log.warning("this cell has a prediction, but it fails or does more than print", location=cell)


class _Requests(HTMLParser):
    """Collects the addresses that a browser fetches unasked. Links are the reader's choice."""

    def __init__(self) -> None:
        super().__init__()
        self.addresses: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        names = ["src", "data", "poster"]
        if tag == "link" and found.get("rel") != "canonical":
            names.append("href")
        self.addresses += filter(None, map(found.get, names))


def check_hosts(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    for docname in sorted(app.env.found_docs):
        requests = _Requests()
        page = Path(app.outdir, f"{docname}.html")
        requests.feed(page.read_text(encoding="utf-8") if page.exists() else "")
        for address in requests.addresses:
            if urlsplit(address).netloc:
                _log.warning(f"this page loads {address} from another host", location=docname)
                app.statuscode = 1  # Sphinx has already counted its warnings.
