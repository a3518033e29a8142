"""The routes through a book: for each kind of reader, the chapters to take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from tflite_edu import locale
from tflite_edu.common.errors import UserError
from tflite_edu.course.toc import Page
from tflite_edu.locale import tr

FILE = "_routes.yml"
_MARKER = re.compile(r"<!-- route: (\S+) -->")


@dataclass(frozen=True)
class Route:
    name: str
    title: str
    chapters: tuple[str, ...]


def read(book: Path) -> list[Route]:
    """The default route comes first. A book without the file has no routes."""
    if not (book / FILE).is_file():
        return []
    import yaml  # Not at the top: the live page imports this module, and has neither yaml nor a book.

    listed = yaml.safe_load((book / FILE).read_bytes())
    return [
        Route(name, locale.label(route["title"]), tuple(route["chapters"])) for name, route in listed.items()
    ]


def find(routes: Sequence[Route], name: str) -> Route:
    for route in routes:
        if route.name == name:
            return route
    known = ", ".join(route.name for route in routes)
    raise UserError(
        tr("there is no route {!r}. The routes are: {}", name, known)
        if known
        else tr("there is no route {!r}. This course has none", name)
    )


def expand(page: Page, routes: Sequence[Route], pages: Sequence[Page]) -> str:
    """The page's text, with the chapters of each route that it marks, and with the way on from it."""
    links = {each.name: f"[{each.title}]({each.name}.md)" for each in pages}

    def listing(marker: re.Match[str]) -> str:
        chapters = find(routes, marker[1]).chapters
        parts = groupby((each for each in pages if each.name in chapters), lambda each: each.part)
        rows = [
            f"| {locale.label(part)} | {' · '.join(links[each.name] for each in group)} |"
            for part, group in parts
        ]
        return "\n".join([tr("| Part | Chapters |"), "| --- | --- |", *rows])

    onward = {
        each.title: dict(pairwise(each.chapters)).get(page.name)
        for each in routes
        if page.name in each.chapters
    }
    text = _MARKER.sub(listing, page.text)
    if set(onward.values()) <= {dict(pairwise(links)).get(page.name)}:
        return text  # The book's own "next" is right for every route.
    ways = [
        tr("- {}: {}", title, links[name] if name else tr("this is its last page"))
        for title, name in onward.items()
    ]
    opening = "```{admonition} " + tr("The next page of your route")
    return "\n".join([text, opening, ":class: routes", "", *ways, "```", ""])
