import os
from pathlib import Path

import pytest

from tests.site.browsing import Visitor, served
from tests.site.live.sample import write_sample
from tflite_edu.site.build import build
from tflite_edu.site.live import runtime


@pytest.fixture(scope="session")
def axe(npm, tmp_path_factory):
    modules = runtime.npm_install(Path(__file__).with_name("axe"), tmp_path_factory.mktemp("axe"))
    return (modules / "axe-core" / "axe.min.js").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def live_site(npm, tmp_path_factory):
    root = tmp_path_factory.mktemp("live")
    build(root / "my böok", write_sample(root / "source"), live=True)
    return root / "my böok"


@pytest.fixture(scope="session")
def live_url(live_site):
    with served(live_site) as url:
        yield url


@pytest.fixture
def visitor(browser, live_url):
    with Visitor(browser, live_url) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def shared_page(browser, live_url):
    """One page for a whole file of tests, so that Python starts once."""
    with Visitor(browser, live_url) as visitor:
        yield visitor.open("chapter.html")


@pytest.fixture(scope="session")
def course(npm, tmp_path_factory):
    """The whole course, live. TFLITE_EDU_SITE may name a build of it, which saves making one."""
    if built := os.environ.get("TFLITE_EDU_SITE"):
        return Path(built).resolve()
    site = tmp_path_factory.mktemp("course") / "site"
    build(site, live=True, languages=["en", "zh"])
    return site


@pytest.fixture
def visit(browser, course):
    with served(course) as url, Visitor(browser, url) as visitor:
        yield visitor.open
