"""The folder of a homework page. test_homework_page.py uses the page itself."""

import io
import json
import re
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tflite_edu import _paths
from tflite_edu.cli.main import main
from tflite_edu.common.errors import UserError
from tflite_edu.grading import catalog
from tflite_edu.site import homework, manifest
from tflite_edu.site.homework import markdown
from tflite_edu.site.live import runtime


def notebook(*cells):
    return nbformat.writes(new_notebook(cells=list(cells))).encode()


def described(page):
    text = (page / "index.html").read_text("utf-8")
    return json.loads(re.search(r'id="live-book">(.*?)</script>', text, re.DOTALL)[1])


def unpacked(name, contents):
    yield name, contents
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            for member in archive.namelist():
                yield from unpacked(f"{name}/{member}", archive.read(member))


def test_no_file_holds_a_solution_the_seed_or_a_set(npm, tmp_path):
    folder, page = tmp_path / "hw1", tmp_path / "page"
    assert main(["assign", "clipping.relu6", "clipping.safe_log", "--out", str(folder)]) == 0
    homework.write((folder / "student" / "hw1.ipynb").read_bytes(), "hw1", page)

    record = (folder / "instructor" / "assignment.json").read_text("utf-8")
    solved = nbformat.read(folder / "instructor" / "solution.ipynb", 4).cells
    secrets = [re.search(r'"([0-9a-f]{32})"', record)[1], *catalog.find("clipping.relu6").hints]
    secrets += [
        cell.source.strip().split("\n")[-1].strip()
        for cell in solved
        if "answer" in cell.metadata.get("tags", [])
    ]
    for path in _paths.EXERCISES.glob("*.py"):
        secrets += re.findall(r"^class \w+\((?:Write|Repair|Predict)\):", path.read_text("utf-8"), re.M)[:1]
    assert len(secrets) > 30
    wanted = re.compile(b"|".join(re.escape(secret.encode()) for secret in secrets))

    files = dict(
        each for name in manifest.files_in(page) for each in unpacked(name, (page / name).read_bytes())
    )
    assert "static/live/course.zip/tflite_edu/grading/selfcheck.py" in files
    assert [name for name in files if "exercises/" in name] == []
    assert {name: found[0] for name, contents in files.items() if (found := wanted.search(contents))} == {}

    kinds = [(cell["kind"], cell["role"]) for cell in described(page)["cells"] if cell["kind"] != "text"]
    pair = [("code", "answer"), ("code", "check")]
    assert kinds == [("code", None), ("hidden", None), *pair, *pair, ("code", "scratch")]


def test_writing_again_replaces_only_the_pages_own_files(npm, tmp_path):
    page = tmp_path / "page"
    page.mkdir()
    (page / "CNAME").write_text("mine")
    (page / "static").mkdir()
    own = ["static/homework/homework.js", "static/old.js"]
    (page / own[1]).write_text("old")
    manifest.write(page, own)

    ran = new_code_cell("1", execution_count=3, outputs=[new_output("stream", text="stale")])
    homework.write(notebook(new_markdown_cell("# A `</title></script>` b"), ran), "hw", page)
    assert (page / "CNAME").read_text() == "mine" and not (page / own[1]).exists()
    assert "<title>A &lt;/title&gt;&lt;/script&gt; b</title>" in (page / "index.html").read_text("utf-8")
    cell = described(page)["notebook"]["cells"][1]
    assert (cell["execution_count"], cell["outputs"]) == (None, [])


@pytest.mark.parametrize("is_a_book", [False, True])
def test_a_folder_that_holds_something_else_is_left_alone(npm, tmp_path, is_a_book):
    (tmp_path / "index.html").write_text("mine")
    if is_a_book:
        manifest.write(tmp_path, ["index.html"])
    with pytest.raises(UserError, match="not a homework page"):
        homework.write(notebook(), "hw", tmp_path)
    assert manifest.files_in(tmp_path) == {"index.html"} and (tmp_path / "index.html").read_text() == "mine"


def test_what_is_not_a_notebook_writes_nothing(npm, tmp_path):
    with pytest.raises(UserError, match="not a notebook"):
        homework.write(b"print(1)", "hw", tmp_path / "page")
    assert not (tmp_path / "page").exists()


def test_without_npm_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="homework page.*Install Node.js") as raised:
        homework.prepare()
    assert "--read-only" not in str(raised.value)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(homework, "_NEEDED", ("pygments", "no_such_package"))
    with pytest.raises(UserError, match=r"needs no_such_package\..*`book` extra"):
        homework.prepare()


def test_formulas_are_drawn_and_prices_and_code_are_not():
    html = markdown.to_html("It costs $5 or $6.\n\n$x^2$ and `$y$`\n\n$$\n\\frac{a}{b}\n$$\n\n$a_$")
    assert "It costs $5 or $6." in html and "<code>$y$</code>" in html
    assert "<msup>" in html and "<mfrac>" in html
    assert "<code>a_</code>" in html


def test_a_chinese_assignment_has_a_chinese_page(npm, tmp_path):
    folder = tmp_path / "hw1"
    assert main(["assign", "clipping.relu6", "--out", str(folder), "--language", "zh", "--page"]) == 0
    page = folder / "student" / "page"
    text = (page / "index.html").read_text("utf-8")
    assert '<html lang="zh">' in text and 'id="messages"' in text and "<b>下载不等于提交。</b>" in text
    assert all((page / path).is_file() for path in re.findall(r'href="(static/.*?)"', text))
    assert {"运行", "检查我的答案"} == {cell["action"] for cell in described(page)["cells"]}
    assert "zh.zip" in described(page)["downloads"] and (page / "static" / "words.js").is_file()
    with zipfile.ZipFile(page / "static" / "live" / "zh.zip") as archive:
        assert not any("exercises" in name for name in archive.namelist())  # Those hold the hints.
