"""The book as notebooks, for a workspace and for download. This needs the `lab` or the `book` extra."""

from pathlib import Path

from tflite_edu import locale
from tflite_edu.course import notebooks, toc
from tflite_edu.site.chapter_text import Expander
from tflite_edu.site.reference import pages as reference


def course_files(book: Path, wheel_url: str = "") -> dict[str, bytes]:
    """Every file of a fresh workspace by its relative path, with the welcome page first."""
    expander = Expander(book)
    pages, english = [], []
    for page in toc.pages(book):
        text, original = expander.beside_the_english(toc.Page(page.name, reference.expand(page.text)))
        if locale.language() != locale.ENGLISH and reference.MARKER.search(page.text):
            with locale.using(locale.ENGLISH):  # The generated part has a language too.
                original = Expander(book).expand(toc.Page(page.name, reference.expand(page.text)))
        pages.append(toc.Page(page.name, text))
        english.append(toc.Page(page.name, original))
    course = notebooks.from_pages(pages, wheel_url, english)
    for name, contents in toc.assets(book).items():
        course.setdefault(name, contents)
    return course
