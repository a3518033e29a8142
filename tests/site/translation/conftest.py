import re
import shutil

import pytest

from tests.site.tiny import write_book
from tflite_edu import _paths


@pytest.fixture(scope="session")
def small_book(tmp_path_factory):
    """The real chapter on clipping and the real glossary, with an empty page for each that they link to."""
    real = ["clipping", "glossary"]
    texts = "".join((_paths.BOOK / f"{name}.md").read_text("utf-8") for name in real)
    linked = dict.fromkeys([*real, *re.findall(r"\]\(([\w-]+)\.md", texts)], "")
    book = write_book(tmp_path_factory.mktemp("small"), **linked)
    for name in real:
        shutil.copyfile(_paths.BOOK / f"{name}.md", book / f"{name}.md")
    return book
