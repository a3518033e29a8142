"""The whole course as published in Chinese."""

import html
import re

import pytest

from tests.site.live.conftest import axe, course, visit  # noqa: F401
from tests.site.live.reading import SETTLED, assert_accessible, cells, expect, move, press
from tests.site.live.test_course import PAGES

pytestmark = [pytest.mark.slow, pytest.mark.browser]
CHINESE = re.compile("[\u4e00-\u9fff]")


def code_and_output(path):
    """Of each cell. An engine's error is in the page's language from its second line."""
    found = []
    for cell in path.read_text("utf-8").split('<div class="cell ')[1:]:
        code = re.search(r'class="highlight-ipython3.*?<pre>(.*?)</pre>', cell, re.DOTALL)
        printed = re.findall(r'class="output stream.*?<pre>(.*?)</pre>', cell, re.DOTALL)
        text = html.unescape(re.sub(r"0x\w+|<[^>]*>", "", "".join(printed)))
        found.append((code and code[1], "" if "machine-dependent" in cell.partition(">")[0] else text))
    return found


@pytest.mark.parametrize("name", PAGES)
def test_the_cells_and_what_they_print_are_the_same(course, name):  # noqa: F811
    english, chinese = code_and_output(course / name), code_and_output(course / "zh" / name)
    assert [code for code, _ in chinese] == [code for code, _ in english]
    for (_, ours), (_, theirs) in zip(english, chinese):
        for line, translated in zip(ours.splitlines(), theirs.splitlines(), strict=True):
            assert translated == line or CHINESE.search(translated)


@pytest.mark.parametrize("name", ["gradients.html", "tf-function.html", "explorers.html"])
def test_a_chapter_runs_in_the_page_as_it_was_built(visit, name):  # noqa: F811
    page = visit(f"zh/{name}")
    for explorer in page.locator("[data-explorer]").all():
        move(explorer)
        expect(explorer).to_contain_text(CHINESE)
    press(cells(page).last, "运行")
    expect(cells(page).last).to_have_attribute("data-state", SETTLED)
    assert page.locator(".live-cell[data-state=failed]:not(.tag_raises-exception)").all_inner_texts() == []


@pytest.mark.parametrize("name", ["index.html", "explorers.html", "practice.html", "playground.html"])
def test_a_page_fits_a_phone_and_is_accessible(visit, axe, name):  # noqa: F811
    page = visit(f"zh/{name}", viewport={"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert_accessible(page, axe)
