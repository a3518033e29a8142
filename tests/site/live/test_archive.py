"""A built book holds only the sets of exercises that it uses."""

import os
import subprocess
import sys
import zipfile
from pathlib import PurePosixPath

import nbformat
import pytest

from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.course import wheel
from tflite_edu.grading import catalog
from tflite_edu.site import manifest
from tflite_edu.site.live import READ_ONLY_VARIABLE, archive
from tflite_edu.site.notebooks import course_files

ARCHIVE = "_static/live/course.zip"
WHEEL = f"notebooks/{wheel.NAME}"


def shipped(site, name=ARCHIVE):
    with zipfile.ZipFile(site / name) as contents:
        return [PurePosixPath(each).stem for each in contents.namelist() if "/_course/exercises/" in each]


def test_only_the_set_of_the_samples_marker_is_shipped(live_site):
    assert shipped(live_site) == shipped(live_site, WHEEL) == ["clipping"]


def test_a_read_only_book_ships_no_set(site):
    assert shipped(site, WHEEL) == []


def test_no_other_file_of_the_site_names_an_unused_exercise(live_site):
    unused = [each.id.encode() for each in catalog.select(set(catalog.set_names()) - {"clipping"})]
    for name in manifest.files_in(live_site):
        if "/runtime/" not in name:
            contents = (live_site / name).read_bytes()
            assert [each for each in unused if each in contents] == [], name


def test_a_cell_that_names_an_exercise_uses_its_set():
    cells = ["hint('clipping.relu6')", 'open("shapes.py"); print("no_such.thing")', "tf.dtypes.float32"]
    assert archive.sets_used(cells) == {"clipping"}


def test_the_course_ships_every_set():
    notebooks = [text for name, text in course_files(_paths.BOOK).items() if name.endswith(".ipynb")]
    cells = [cell for text in notebooks for cell in nbformat.reads(text.decode(), 4).cells]
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    assert archive.sets_used(sources) == set(catalog.set_names())


@pytest.mark.slow
def test_a_build_over_an_older_one_leaves_none_of_its_sets(npm, tmp_path):
    source = write_book(tmp_path / "book", chapter="No exercises.")
    (tmp_path / "_config.yml").write_bytes(_paths.BOOK_CONFIG.read_bytes())
    site = tmp_path / "_build" / "html"
    (site / ARCHIVE).parent.mkdir(parents=True)
    (site / ARCHIVE).write_bytes(archive.course_archive(["clipping"]))
    manifest.write(site, [ARCHIVE])

    def build_in_place(read_only):
        command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", source]
        subprocess.run(command, check=True, env=os.environ | {READ_ONLY_VARIABLE: read_only})

    build_in_place("")
    assert shipped(site) == []
    build_in_place("1")
    assert not (site / ARCHIVE).exists()
