"""No explorer is left out of the course."""

import pytest

from tests.course.cells import CHAPTERS, cells_of
from tflite_edu.widgets.explorers import EXPLORERS

CODE = "\n".join(cell.source for chapter in CHAPTERS for cell in cells_of(chapter))


@pytest.mark.parametrize("name", EXPLORERS)
def test_some_chapter_shows_the_explorer(name):
    assert CODE.count(f"widgets.{name}(") > 0
