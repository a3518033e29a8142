"""The settings and the built site of 1d93870, and the work that its page kept, open whole."""

import json
import re
from urllib.parse import urlsplit

import pytest

from tests.released.conftest import STORED
from tests.site.browsing import Visitor, served
from tests.site.live.reading import cells, expect
from tests.site.live.test_progress import export, import_file
from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.site import manifest
from tflite_edu.site.build import build

EXPORT = STORED / "page" / "export.json"


@pytest.fixture(scope="module")
def site(npm, tmp_path_factory):
    """Today's clipping chapter, without its links to other chapters, built with the release's settings."""
    root = tmp_path_factory.mktemp("released")
    source = write_book(root / "source", clipping="")
    text = (_paths.BOOK / "clipping.md").read_text("utf-8")
    (source / "clipping.md").write_text(re.sub(r"\[([^\]]*)\]\([\w/-]+\.md[^)]*\)", r"\1", text), "utf-8")
    build(root / "site", source, STORED / "book" / "_config.yml", live=True)
    return root / "site"


@pytest.fixture
def visitor(browser, site):
    with served(site) as url, Visitor(browser, url) as visitor:
        yield visitor


def assert_shows_the_stored_work(page):
    expect(cells(page).first).to_contain_text("tf.constant([1.0, 9.0])")
    expect(page.locator(".live-cell.tag_answer").first).to_contain_text("# 我的答案")
    expect(page.get_by_role("heading", name="Between 0 and 6 solved")).to_be_visible()
    assert export(page) == json.loads(EXPORT.read_bytes())


def test_the_settings_still_build_pages_and_notebooks(site):
    assert 'href="notebooks/clipping.ipynb"' in (site / "clipping.html").read_text("utf-8")
    assert (site / "notebooks" / "clipping.ipynb").is_file()


def test_a_new_build_replaces_the_files_of_the_old_one(site, stored):
    old = stored("book")
    (old / "clipping.html").write_text("old")
    (old / "matrices.html").write_text("old")
    manifest.publish(site, old)
    assert (old / "clipping.html").read_bytes() == (site / "clipping.html").read_bytes()
    assert not (old / "matrices.html").exists() and (old / "_config.yml").exists()


@pytest.mark.browser
def test_local_storage(visitor):
    [(key, text)] = json.loads((STORED / "page" / "local-storage.json").read_bytes()).items()
    key = key.removesuffix("/") + urlsplit(visitor.url).path  # It was recorded at the root of its host.
    page = visitor.open("index.html")
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])
    page.goto(visitor.url + "clipping.html")
    assert_shows_the_stored_work(page)


@pytest.mark.browser
def test_an_export_is_imported(visitor):
    page = visitor.open("clipping.html")
    import_file(page, EXPORT.read_bytes())
    assert_shows_the_stored_work(page)
