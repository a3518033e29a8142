"""What the site and the notebooks both add to a page's own text."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tflite_edu import locale
from tflite_edu.course import glossary, passages, routes, toc
from tflite_edu.grading import chapters
from tflite_edu.site.edition import links


def _translated(page: toc.Page) -> toc.Page:
    return toc.Page(page.name, passages.translated(page.name, page.text), page.part)


class Expander:
    """Adds the exercises, the routes, and the links to the glossary. Takes out links to dropped pages.

    It speaks the language that was current when it was made.
    """

    def __init__(self, book: Path) -> None:
        self._routes, self._terms = routes.read(book), glossary.read(book)
        self._pages = [_translated(page) for page in toc.pages(book)] if self._routes else []
        self._dropped, self._replaced = links.read_dropped(book)
        self._english = None
        if locale.language() != locale.ENGLISH:
            with locale.using(locale.ENGLISH):
                self._english = Expander(book)

    def expand(self, page: toc.Page) -> str:
        return self.beside_the_english(page)[0]

    def beside_the_english(self, page: toc.Page) -> tuple[str, str]:
        """The two have the same headings and cells, in the same order."""
        if self._english is None:
            text = self._expanded(page, lambda text: glossary.link(page.name, text, self._terms))
            return text, text
        with locale.using(locale.ENGLISH):
            english = self._english.expand(page)
        link = partial(glossary.link_in_chinese, page.name, english=english, terms=self._terms)
        return self._expanded(_translated(page), link), english

    def _expanded(self, page: toc.Page, link_terms: Callable[[str], str]) -> str:
        text = chapters.expand(page.text)
        if self._terms and self._is_chapter(page):
            text = link_terms(text)
        if page.name == glossary.PAGE and page.name not in self._replaced:
            text = links.glossary_without(text, self._dropped)  # Not sooner, or no translation would match.
        if self._dropped or self._replaced:  # Last, so that no word of such a link leads to the glossary.
            text = links.without(text, self._dropped, {} if page.name in self._replaced else self._replaced)
        return routes.expand(toc.Page(page.name, text), self._routes, self._pages)

    def _is_chapter(self, page: toc.Page) -> bool:
        if self._routes:
            return any(page.name in route.chapters for route in self._routes)
        return "{code-cell}" in page.text
