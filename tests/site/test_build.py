import html
import re
import subprocess
import sys

import pytest

from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.site import SiteError, manifest
from tflite_edu.site.build import build


@pytest.fixture
def page(site):
    return (site / "chapter.html").read_text(encoding="utf-8")


def cell(code, tags=""):
    return f"```{{code-cell}}\n:tags: [{tags}]\n{code}\n```\n\n"


def test_cells_are_run_and_their_output_stays_text(page):
    assert "&lt;i&gt;printed&lt;/i&gt; tf.Tensor(42, shape=(), dtype=int32)" in page


def test_a_slow_line_stays_one_line(page):
    assert "one line" in page


def test_an_expected_error_is_its_class_and_message(page):
    blocks = re.findall(r'class="output traceback.*?<pre>(.*?)</pre>', page, re.DOTALL)
    shapes, missing = (html.unescape(re.sub("<.*?>", "", block)) for block in blocks)
    assert shapes.startswith("InvalidArgumentError: ") and "Incompatible shapes: [3] vs. [2]" in shapes
    assert "Traceback" not in shapes and ".py" not in shapes
    assert missing.startswith("ImportError: cannot import name 'no_such_name'")


def test_no_file_of_the_site_names_a_path_of_this_machine(site):
    paths = [str(path).encode() for path in (_paths.COURSE / "tflite_edu", site.parent, sys.executable)]
    for name in manifest.files_in(site):
        content = (site / name).read_bytes()
        assert not [path for path in [*paths, b"tflite-edu-book-"] if path in content], name


def test_the_exercise_marker_becomes_cells(page):
    assert "tag_answer" in page and "tag_check" in page
    assert "still the starter" not in page


def test_formulas_are_mathml(page):
    assert "<msqrt>" in page and "<mfrac>" in page
    assert "mathjax.org" not in page and "tex-mml" not in page


def test_the_build_writes_nothing_beside_the_chapters(site):
    names = {path.name for path in (site.parent / "source").iterdir()}
    assert names == {"_static", "_toc.yml", "index.md", "chapter.md"}


def test_the_site_lists_all_its_files(site):
    assert manifest.read(site) == manifest.files_in(site) >= {"index.html", "chapter.html"}


@pytest.mark.slow
def test_a_failing_cell_fails_the_build_and_keeps_the_old_site(tmp_path, capfd):
    out = tmp_path / "site"
    out.mkdir()
    (out / "index.html").write_text("old")
    manifest.write(out, ["index.html"])
    with pytest.raises(SiteError, match="did not build"):
        build(out, write_book(tmp_path / "source", broken=cell("1 / 0")))
    errors = capfd.readouterr().err
    assert "broken.md" in errors and "ZeroDivisionError" in errors
    assert manifest.files_in(out) == {"index.html"} and (out / "index.html").read_text() == "old"


FAULTS = {
    "warns": (
        cell("import warnings; warnings.warn_explicit('careful', Warning, 'a', 1)"),
        "stderr was found",
    ),
    "calm": (cell("1 + 1", "raises-exception"), "tagged raises-exception, but shows no error"),
    "path": (cell("import tflite_edu; tflite_edu.__file__"), "shows a path of the machine"),
    "id": (2 * "```{code-cell}\n:id: twin\n1\n```\n\n", "two cells have the id twin"),
    "link": ("[gone](nowhere.md)", "nowhere.md"),
    "formula": (r"$\nosuchcommand x$", "unknown command"),
    "exercises": ("<!-- exercises: no-such-set -->", "no set of exercises named"),
    "remote": ("![a picture](https://pictures.invalid/a.png)", "from another host"),
}


def test_every_fault_is_reported_in_one_build(tmp_path, capfd):
    source = write_book(tmp_path / "source", faulty="\n\n".join(text for text, _ in FAULTS.values()))
    with pytest.raises(SiteError):
        build(tmp_path / "site", source)
    errors = capfd.readouterr().err
    assert [name for name, (_, report) in FAULTS.items() if report not in errors] == []
    assert not (tmp_path / "site").exists()


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_alone_fails_the_build(tmp_path, fault, capfd):
    with pytest.raises(SiteError):
        build(tmp_path / "site", write_book(tmp_path / "source", faulty=FAULTS[fault][0]))
    errors = capfd.readouterr().err
    assert errors.count("WARNING") == 1 and FAULTS[fault][1] in errors


@pytest.mark.slow
def test_plain_jupyter_book_is_as_strict_and_spares_other_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TFLITE_EDU_READ_ONLY", "1")
    source = write_book(tmp_path / "book", faulty=FAULTS["link"][0])
    (tmp_path / "_config.yml").write_bytes(_paths.BOOK_CONFIG.read_bytes())
    out = tmp_path / "_build" / "html"
    out.mkdir(parents=True)
    (out / "CNAME").write_text("mine")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", str(source)]
    result = subprocess.run(command, capture_output=True)
    assert result.returncode != 0 and b"nowhere.md" in result.stderr
    assert "index.html" in manifest.read(out) and "CNAME" not in manifest.read(out)
