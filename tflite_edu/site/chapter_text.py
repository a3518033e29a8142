"""What the site and the notebooks both add to a page's own text."""

from pathlib import Path

from tflite_edu.course import glossary, routes, toc
from tflite_edu.grading import chapters
from tflite_edu.site.edition import links


class Expander:
    """Adds the exercises, the routes, and the links to the glossary. Takes out links to dropped pages."""

    def __init__(self, book: Path) -> None:
        self._routes, self._terms = routes.read(book), glossary.read(book)
        self._pages = toc.pages(book) if self._routes else []
        self._dropped, self._replaced = links.read_dropped(book)

    def expand(self, page: toc.Page) -> str:
        text = chapters.expand(page.text)
        if self._terms and self._is_chapter(page):
            text = glossary.link(page.name, text, self._terms)
        if self._dropped or self._replaced:  # Last, so that no word of such a link leads to the glossary.
            text = links.without(text, self._dropped, {} if page.name in self._replaced else self._replaced)
        return routes.expand(toc.Page(page.name, text), self._routes, self._pages)

    def _is_chapter(self, page: toc.Page) -> bool:
        if self._routes:
            return any(page.name in route.chapters for route in self._routes)
        return "{code-cell}" in page.text
