"""A site in two languages, as a reader uses it."""

import re

import pytest

from tests.site.browsing import Visitor, served
from tests.site.live.conftest import axe  # noqa: F401
from tests.site.live.reading import assert_accessible, broken_links, cells, edit, expect, press
from tflite_edu.site.build import build

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(npm, small_book, tmp_path_factory):
    out = tmp_path_factory.mktemp("both") / "site"
    build(out, small_book, live=True, languages=["en", "zh"])
    return out


@pytest.fixture
def visitor(browser, site):
    with served(site) as url, Visitor(browser, url) as visitor:
        yield visitor


def test_it_has_the_same_pages_and_sections_and_one_runtime(site):
    def sections(path):
        return re.findall(r'<section[^>]* id="([^"]+)"', path.read_text("utf-8"))

    for path in site.glob("*.html"):
        assert sections(site / "zh" / path.name) == sections(path), path.name
    assert not list((site / "zh").rglob("*.wasm")) and not list((site / "zh").rglob("*.whl"))
    assert broken_links(site) == []


@pytest.mark.slow
def test_the_switch_keeps_the_place_the_edits_and_the_progress(visitor):
    page = visitor.open("clipping.html")
    answer = cells(page).filter(has_text="def relu6")
    edit(answer, "def relu6(x):\n    return tf.maximum(x, 0)")
    page.evaluate("document.getElementById('between-0-and-6').scrollIntoView({ behavior: 'instant' })")
    box = page.get_by_role("link", name="中文").bounding_box()  # Playwright's own click would scroll first.
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(page).to_have_url(re.compile("/zh/clipping.html#between-0-and-6$"))
    expect(answer).to_contain_text("tf.maximum(x, 0)")

    check = cells(page).filter(has_text='check("clipping.relu6")')
    press(check, "运行")
    expect(check.locator(".tfe-why")).to_contain_text(re.compile("[\u4e00-\u9fff]{4}"))
    edit(answer, "def relu6(x):\n    return tf.clip_by_value(x, 0, 6)")
    press(check, "运行")
    expect(check.locator(".tfe-panel.tfe-right")).to_be_visible()

    page.get_by_role("link", name="English").click()
    expect(page.locator(".live-summary")).to_contain_text("1 of")
    expect(answer).to_contain_text("tf.clip_by_value(x, 0, 6)")


@pytest.mark.parametrize("query", ["天气", "clip_by_value", "广播 minimum"])
def test_search_finds_chinese_words_and_op_names(visitor, query):
    page = visitor.open(f"zh/search.html?q={query}")
    expect(page.locator("#search-results a[href^='clipping.html']").first).to_be_visible()


def test_search_does_not_find_what_no_page_says(visitor):
    page = visitor.open("zh/search.html?q=裁缝")
    expect(page.locator(".search-summary")).to_contain_text("没有")


@pytest.mark.slow
def test_it_is_accessible_and_fits_a_phone(visitor, axe):  # noqa: F811
    page = visitor.open("zh/clipping.html", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert_accessible(page, axe)
