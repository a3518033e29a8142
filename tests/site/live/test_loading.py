import json

import pytest

from tests.site.live.reading import (
    assert_accessible,
    broken_links,
    cells,
    expect,
    notices,
    press,
    run,
    wait_for_python,
)
from tflite_edu import _paths
from tflite_edu.site import manifest

pytestmark = pytest.mark.browser


def test_without_javascript_the_page_has_its_outputs_and_no_dead_controls(visitor):
    page = visitor.open("chapter.html", java_script_enabled=False)
    expect(page.get_by_text("built 42")).to_be_visible()
    expect(page.get_by_role("link", name="Download as a notebook")).to_be_visible()
    assert page.locator("article :is(button, input)").count() == 0


@pytest.mark.slow
def test_python_loads_quietly_while_the_reader_reads(visitor):
    page = visitor.open("chapter.html", save_data=False)
    expect(notices(page)).to_be_empty()
    wait_for_python(page)
    asked = len(visitor.requests)
    expect(run(cells(page).first, "6 * 7")).to_have_text("42")
    assert len(visitor.requests) == asked


def test_where_data_is_to_be_saved_python_waits_for_intent(visitor):
    page = visitor.open("chapter.html")
    assert page.locator(".cm-content[contenteditable=true]").count() == 7
    page.get_by_role("slider").first.hover()
    cells(page).first.locator(".cm-content").click()
    assert page.workers == [] and not [url for url in visitor.requests if "pyodide" in url or ".zip" in url]
    with page.expect_worker():
        page.keyboard.type("#")
    press(cells(page).first, "Run")
    expect(notices(page).get_by_role("progressbar", name="Loading Python")).to_be_visible()


@pytest.mark.slow
def test_a_failed_load_says_why_and_can_be_retried(visitor):
    page = visitor.open("chapter.html")
    cell = cells(page).nth(2)
    failures = {
        "worker.js": (lambda route: route.abort(), "could not be fetched"),
        "pyodide.asm.js": (lambda route: route.abort(), "pyodide.asm.js"),
        "pyodide.asm.wasm": (lambda route: route.fulfill(body="<p>Log in to the Wi-Fi"), "is damaged"),
        "packages.zip": (lambda route: route.fulfill(status=503), "answered 503"),
    }
    for name, (failure, reason) in failures.items():
        page.context.route(f"**/{name}*", failure)
        expect(run(cell)).to_have_text("built 42")
        expect(notices(page)).to_contain_text(reason)
        page.context.unroute(f"**/{name}*")
    visitor.problems[:] = [each for each in visitor.problems if "Failed to load resource" not in each]
    press(notices(page), "Retry")
    expect(cell).to_have_attribute("data-state", "done")
    expect(notices(page)).to_be_empty()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
@pytest.mark.slow
def test_pages_fit_and_have_no_serious_accessibility_finding(visitor, axe, scheme, width):
    page = visitor.open("chapter.html", color_scheme=scheme, viewport={"width": width, "height": 800})
    if scheme == "dark":
        run(cells(page).nth(5), "def relu6(x): return x")
        run(cells(page).last)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert_accessible(page, axe)
    page.goto(visitor.url + "explorers.html")
    assert_accessible(page, axe)


def test_no_link_is_broken(live_site):
    assert broken_links(live_site) == []


def test_the_link_check_notices_a_missing_page_or_heading(tmp_path):
    (tmp_path / "a.html").write_text('<a id="x" href="#x"><a href="#y"><a href="b.html">', encoding="utf-8")
    assert sorted(broken_links(tmp_path)) == ["a.html: #y", "a.html: b.html"]


def test_the_site_ships_the_licences_and_lists_its_files(live_site):
    licences = {path.stem: path.stat().st_size for path in live_site.glob("_static/live/runtime/licences/*")}
    assert {"pyodide", "python", "numpy", "mpmath", "codemirror-view", "dompurify"} <= set(licences)
    assert min(licences.values()) > 500
    assert manifest.read(live_site) == manifest.files_in(live_site)


def test_no_lock_file_names_a_registry():
    locks = [*_paths.COURSE.glob("t*/**/package-lock.json")]
    assert locks
    for lock in locks:
        packages = [each for name, each in json.loads(lock.read_bytes())["packages"].items() if name]
        assert all("integrity" in each and "resolved" not in each for each in packages)
