"""The whole course as published."""

import os
import re

import pytest

from tests.site.live.reading import assert_accessible, broken_links, cells, expect, move, run
from tests.site.live.test_python import CHAPTERS
from tflite_edu import _paths
from tflite_edu.course import routes
from tflite_edu.grading import catalog

BUILT = os.environ.get("TFLITE_EDU_SITE")
PAGES = [name.replace(".ipynb", ".html") for name in CHAPTERS if name != "index.ipynb"]


@(pytest.mark.browser if BUILT else pytest.mark.slow)
def test_no_link_is_broken(course):
    assert broken_links(course) == []


@pytest.mark.browser
@(pytest.mark.browser if BUILT else pytest.mark.slow)
def test_the_menu_counts_and_marks_the_chosen_route(visit):
    def total(route):
        return sum(len(each.exercises) for each in catalog.by_chapter() if each.name in route.chapters)

    default, old, _ = routes.read(_paths.BOOK)
    page = visit("index.html")
    summary, link = page.locator(".live-summary"), page.locator("nav.bd-links a[href='clipping.html']")
    expect(summary).to_contain_text(f"0 of {total(default)} exercises")
    expect(link).to_have_class(re.compile("live-off-route"))
    page.get_by_role("combobox", name="Route").select_option(old.title)
    page.reload()
    expect(summary).to_contain_text(f"0 of {total(old)} exercises")
    expect(link).not_to_have_class(re.compile("live-off-route"))


@pytest.mark.browser
@(pytest.mark.browser if BUILT else pytest.mark.slow)
@pytest.mark.parametrize(
    ("query", "name"), [("broadcasting", "arithmetic-and-broadcasting"), ("gradient", "gradients")]
)
def test_search_leads_with_the_subjects_chapter_and_quotes_its_text(visit, query, name):
    first = visit(f"search.html?q={query}").locator("#search-results li").first
    expect(first.locator("a")).to_have_attribute("href", f"{name}.html")
    expect(first.locator(".context")).to_contain_text(query, ignore_case=True)
    expect(first.locator(".context")).not_to_contain_text(re.compile("Contents|Download"))


@pytest.mark.slow
@pytest.mark.browser
@pytest.mark.parametrize("name", PAGES)
def test_a_chapter_prints_what_it_did_in_the_build_and_its_explorers_respond(visit, name):
    page = visit(name)
    for explorer in page.locator("[data-explorer]").all():
        move(explorer)
    printed = page.locator(".live-cell:not(.tag_machine-dependent) :is(.output.stream pre, .tfx-printed)")
    built = printed.all_text_contents()
    run(cells(page).last)
    assert "".join(printed.all_text_contents()).split() == "".join(built).split()
    assert page.locator(".live-cell[data-state=failed]:not(.tag_raises-exception)").all_inner_texts() == []
    assert page.locator(".live-cell[data-state=idle]:not(.tag_check)").count() == 0


@pytest.mark.slow
@pytest.mark.browser
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
@pytest.mark.parametrize("name", ["index.html", "search.html", "reference/arithmetic.html", *PAGES])
def test_a_page_fits_and_has_no_serious_accessibility_finding(visit, axe, name, scheme, width):
    page = visit(name, color_scheme=scheme, viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert_accessible(page, axe)
