import pytest
from playwright.sync_api import expect

from tests.site.browsing import Visitor

pytestmark = pytest.mark.browser


@pytest.fixture
def visit(browser, site_url):
    with Visitor(browser, site_url) as visitor:
        yield visitor.open


def test_explorers_are_readable_without_javascript_and_show_no_controls(visit):
    page = visit("chapter.html", java_script_enabled=False)
    expect(page.get_by_text("[3, 1] and [4] broadcast to [3, 4].")).to_be_visible()
    expect(page.locator("[data-explorer]").get_by_text("must be either of the same shape")).to_be_visible()
    expect(page.get_by_text("Point at a result")).to_be_hidden()
    assert page.locator("[data-explorer] :is(input, button, select)").count() == 0


def test_a_still_picture_answers_the_pointer_and_the_keyboard(visit):
    explorer = visit("chapter.html").locator("[data-explorer=broadcasting]")
    explorer.get_by_role("gridcell", name="12").hover()
    expect(explorer.locator(".tfx-cell.tfx-lit")).to_have_text(["10", "2", "12"])
    explorer.get_by_role("gridcell", name="12").press("ArrowDown")
    explorer.page.keyboard.press("ArrowLeft")
    expect(explorer.locator(".tfx-says")).to_have_text("(a + b)[1, 0] = a[1, 0] + b[0] = 20 + 1 = 21")
    assert explorer.page.url.endswith("chapter.html")


def test_a_page_fits_a_phone_in_the_dark(visit):
    page = visit("chapter.html", viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for explorer in page.locator("[data-explorer]").all():
        assert explorer.evaluate("each => each.scrollWidth <= each.clientWidth")
        expect(explorer).to_have_css("color-scheme", "dark")
    expect(page.locator(".cell_output img")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_search_finds_a_chapter(visit):
    expect(visit("search.html?q=square").locator("#search-results a")).to_have_text(["chapter"])


def test_the_menu_opens_on_a_phone(visit):
    page = visit("index.html", viewport={"width": 360, "height": 700})
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("dialog").get_by_role("link", name="chapter").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("chapter")
