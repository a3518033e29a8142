"""An edition's website. Each build takes seconds, so none of these runs by default."""

import zipfile

import pytest

from tests.site.browsing import Visitor, served
from tests.site.edition.folders import append, fill, leaks, start
from tests.site.live.reading import broken_links, cells, expect, run
from tflite_edu.cli.main import main
from tflite_edu.course import wheel

TITLE = "Tensors <b>& 张量"


@pytest.fixture(scope="module")
def site(npm, tmp_path_factory):
    chapters = ["chapters/temperatures.md", "part: Look it up", "articles", "glossary"]
    course = fill(start(tmp_path_factory.mktemp("edition") / "my 课程", *chapters, title=TITLE))
    assert main(["book", "build", "--edition", str(course)]) == 0
    return course / "_build" / "html"


@pytest.mark.browser
def test_the_site_is_whole_and_holds_nothing_private(site):
    assert broken_links(site) == [] and leaks(site) == []
    assert "Read 12,15,9" in (site / "temperatures.html").read_text("utf-8")
    names = zipfile.ZipFile(site / "notebooks" / wheel.NAME).namelist()
    assert [name.rpartition("/")[2] for name in names if "/exercises/" in name] == ["temperatures.py"]
    zipped = zipfile.ZipFile(site / "notebooks/temperatures-files.zip")
    assert zipped.namelist() == ["data/week.csv", "pictures/dot.svg"]


@pytest.mark.browser
@pytest.mark.slow
def test_the_page_checks_the_instructors_exercise_and_reads_their_data(browser, site):
    with served(site) as url, Visitor(browser, url) as visitor:
        page = visitor.open("temperatures.html")
        expect(page.locator(".logo__title").first).to_have_text(TITLE)
        run(page.locator(".live-cell.tag_answer"), "def to_kelvin(celsius): return celsius + 273.15")
        run(page.locator(".live-cell.tag_check"))
        expect(page.locator(".live-summary")).to_contain_text("1 of 1 exercise solved")
        expect(run(cells(page).last, 'print(len(open("data/week.csv").read()))')).to_have_text("7")


@pytest.mark.slow
def test_a_missing_picture_fails_the_build_and_names_the_instructors_file(tmp_path, capfd):
    course = start(tmp_path / "course")
    append(course, "\n![Gone](gone.png)\n")
    assert main(["book", "build", "--read-only", "--edition", str(course)]) == 1
    errors = capfd.readouterr().err
    assert str(course / "chapters" / "temperatures.md") in errors and "gone.png" in errors
    assert "tflite-edu-edition-" not in errors and not (course / "_build").exists()
