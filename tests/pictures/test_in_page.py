"""The book's page of pictures, built alone and run in a browser."""

import re

import pytest

from tests.site.browsing import Visitor, served
from tests.site.live.conftest import axe  # noqa: F401
from tests.site.live.reading import assert_accessible, cells, edit, expect, mark, press, reset_all, run
from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.site.build import build

pytestmark = [pytest.mark.browser, pytest.mark.slow]

# The pauses differ from run to run, and so do the redraws.
UNEVEN_CURVE = """import time
import tflite_edu.pictures as pic
with pic.curve() as losses:
    for step in range(30):
        time.sleep(time.time_ns() // 10**6 % 7 / 100)
        print(end=".")
        losses.add(30 - step)
pic.plot(pic.regions(lambda rows: rows[:, 0]), x_range=(-1, 1), y_range=(-1, 1))
"""


@pytest.fixture(scope="module")
def site(npm, tmp_path_factory):
    root = tmp_path_factory.mktemp("pictures")
    body = (_paths.BOOK / "pictures.md").read_text("utf-8").partition("# Pictures\n")[2]
    linked = dict.fromkeys(re.findall(r"\]\(([\w-]+)\.md", body), "")
    build(root / "site", write_book(root / "source", pictures=body, **linked), live=True)
    return root / "site"


@pytest.fixture(scope="module")
def visitor(browser, site):
    with served(site) as url, Visitor(browser, url) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def shared_page(visitor):
    return visitor.open("pictures.html")


@pytest.fixture
def page(shared_page):
    yield shared_page
    reset_all(shared_page)


def test_without_scripts_the_curve_is_complete(visitor):
    page = visitor.open("pictures.html", java_script_enabled=False)
    expect(page.get_by_role("img", name="Line loss")).to_have_count(1)
    expect(page.get_by_role("img", name="Line loss: 400 points")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pictures_fit_a_phone_and_are_accessible(visitor, axe, scheme):  # noqa: F811
    page = visitor.open("pictures.html", viewport={"width": 360, "height": 700}, color_scheme=scheme)
    assert page.evaluate(
        "[...document.querySelectorAll('.tfx-pic')].every((each) => each.scrollWidth <= each.clientWidth)"
    )
    assert_accessible(page, axe)


def test_the_page_draws_what_the_build_drew(page):
    built = page.locator(".tfx-pic").all_inner_texts()
    run(cells(page).last)
    expect(page.locator(".live-cell[data-state=done]")).to_have_count(len(built))
    assert page.locator(".tfx-pic").all_inner_texts() == built
    assert page.locator(".tfx-pic image").get_attribute("href").startswith("data:image/png")


def test_a_curve_grows_in_place_and_redraws_do_not_outdate_later_cells(page):
    upper, lower = cells(page).nth(0), cells(page).nth(1)
    edit(upper, UNEVEN_CURVE)
    run(lower, "1")
    for _ in range(2):
        press(upper, "Run")
        expect(upper.get_by_role("img", name="30 points")).to_have_count(0)
        expect(upper.get_by_role("img", name="Line loss")).to_have_count(1)
        expect(upper).to_have_attribute("data-state", "done")
        expect(upper.locator(".tfx-pic")).to_have_count(2)
        expect(upper.get_by_role("img", name="30 points")).to_be_visible()
        expect(mark(lower)).to_be_hidden()


def test_a_different_last_picture_does_outdate_later_cells(page):
    upper, lower = cells(page).nth(0), cells(page).nth(1)
    edit(upper, UNEVEN_CURVE.replace("30 - step", "time.time() % 1000").replace("range(30)", "range(3)"))
    run(lower, "1")
    run(upper)
    expect(mark(lower)).to_contain_text("a cell above has a new result")
