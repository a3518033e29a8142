"""A course folder is started, read, and refused with the line at fault."""

import re
import sys

import pytest

from tests.site.edition.folders import append, choose, put, start
from tflite_edu.cli.main import main
from tflite_edu.course import glossary, toc
from tflite_edu.site.chapter_text import Expander
from tflite_edu.site.edition import EditionError, contents, links
from tflite_edu.site.edition.assembly import assembled

pytestmark = pytest.mark.usefixtures("outside_any_workspace")


@pytest.fixture
def course(tmp_path):
    return start(tmp_path / "my 课程")


def refusal(course):
    with pytest.raises(EditionError) as caught, assembled(course):
        pass
    return str(caught.value)


def test_the_new_folder_works_and_offers_every_page(tmp_path):
    assert main(["edition", "new", "--title", 'ML: "one" $x']) == 0
    with assembled(tmp_path / "new") as edition:
        assert edition.outline.title == 'ML: "one" $x'
        assert "temperatures" in toc.page_names(edition.book) and edition.left_out() == []
    path = tmp_path / "new" / "edition.yml"
    path.write_text(path.read_text("utf-8").replace("  #- ", "  - "), "utf-8")
    names = [each.page.name for each in contents.read(path.parent).pages if not each.is_own]
    assert names == list(contents.our_pages())


@pytest.mark.slow
def test_the_sample_sets_are_sound_and_the_private_one_can_be_assigned(course):
    homework = str(course / "private/homework.py")
    assert main(["exercises", "--verify", str(course / "exercises/temperatures.py"), homework]) == 0
    assert main(["assign", homework, "--out", str(course / "private/hw1")]) == 0


def test_nothing_is_overwritten(course, capsys):
    before = (course / "edition.yml").read_bytes()
    assert main(["edition", str(course)]) == main(["edition", str(course / "edition.yml")]) == 1
    assert "is not empty" in capsys.readouterr().err
    assert (course / "edition.yml").read_bytes() == before


TOP = "version: 1\ntitle: T\nchapters:\n  - clipping\n"


@pytest.mark.parametrize(
    "text, expected",
    [
        ("", "line 1: the file needs"),
        ("new: 1\nversion: 2\n", "line 2: this is for a newer"),
        (TOP.replace("version: 1\n", ""), "line 1: `version: 1` is missing"),
        (TOP.replace("T", "ML: one"), "line 2: .*quotes"),
        (TOP.replace("T", '"T'), "line 2: "),
        (TOP.replace("T", "[]"), "line 2: the title must be"),
        (TOP + "titel: U\n", "line 5: .*Did you mean title"),
        (TOP + "title: U\n", "line 5: .*twice"),
        (TOP.replace("- clipping", "#- clipping"), "line 3: .*at least one"),
        (TOP + "  - cliping\n", "line 5: .*Did you mean clipping"),
        (TOP + "  - temperatures\n", "line 5: .*Did you mean chapters/temperatures.md"),
        (TOP + "   - keras\n", "line 4: .*indented like"),
        (TOP + "\t- keras\n", "line 5: .*spaces"),
        (TOP + "  - clipping\n", "line 5: line 4 already lists"),
        (TOP + "  - chapters/Clipping.md\n", "line 5: line 4 already lists"),
        (TOP + "  - chapters/index.md\n", "line 5: the welcome page"),
        (TOP + "  - chapters/search.md\n", "line 5: .*Rename"),
        (TOP + "  - chapters/../private/a.md\n", "line 5: a chapter of yours is"),
        (TOP + "  - private/homework.py\n", "line 5: nothing in private/"),
        (TOP + "  - chapters/a.ipynb\n", "line 5: .*jupytext"),
        (TOP + "  - part:\n", "line 5: a part's title"),
    ],
)
def test_a_fault_in_the_file_names_its_line(course, text, expected):
    put(course, "edition.yml", text)
    put(course, "chapters/Clipping.md", "# Mine")
    assert re.search(f"edition.yml, {expected}", refusal(course))


@pytest.mark.parametrize(
    "line, expected",
    [
        ("<!-- exercises: homework -->", "homework is a private set"),
        ("<!-- exercises: homework.readings_by_day -->", "homework is a private set"),
        ("<!-- exercises: ../private/homework.py -->", "homework is a private set"),
        ('```{code-cell}\ncheck("homework.readings_by_day")\n```', "homework is a private set"),
        ("<!-- exercises: exercises/temperatures.py -->", "no folder and no .py"),
        ("<!-- exercises: absent -->", "no set 'absent'"),
        ("<!-- exercises: temperatures.absent -->", "no exercise"),
        ("<!-- exercises: clipping -->", "one of our sets is named clipping too"),
        ("[it](../private/homework.py)", "is in private/"),
        ("```{literalinclude} ../private/homework.py\n```", "is in private/"),
        ("[it](../edition.yml)", "outside chapters/"),
        ("[it](hw1/instructor/solution.ipynb)", "belongs to an assignment"),
        ('```{code-cell}\nglob("hw1/*")\n```', "belongs to an assignment"),
        ("[it](graded/grades.csv)", "belongs to an assignment or to its grades"),
        ("[it](progress.json)", "rename progress.json"),
        ("[it](cliping.md)", "the link to cliping.md is broken"),
    ],
)
def test_a_fault_in_a_chapter_names_its_line(course, line, expected):
    for name in ("hw1/instructor/assignment.json", "hw1/instructor/solution.ipynb", "progress.json"):
        put(course, f"chapters/{name}", "")
    for name in (
        "chapters/graded/grades.csv",
        "chapters/graded/.journal/index.json",
        "exercises/clipping.py",
    ):
        put(course, name, "")
    number = append(course, line) + line.startswith("```{code-cell}")
    assert re.search(f"temperatures.md, line {number}: .*{re.escape(expected)}", refusal(course))


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs special rights there")
def test_a_set_that_is_a_link_to_a_private_one_is_refused(course):
    (course / "exercises/open.py").symlink_to(course / "private/homework.py")
    append(course, "<!-- exercises: open -->")
    assert "link to a file outside" in refusal(course)


def test_a_page_that_cannot_become_a_notebook_is_explained(course):
    put(course, "chapters/temperatures.md", "# T\n\n```{code-cell}\n1\n```\n")
    assert "line 3: a page with cells must start with" in refusal(course)
    (course / "chapters/temperatures.md").write_bytes("# T\n\n温度".encode("gbk"))
    assert "line 3: this is not UTF-8" in refusal(course)


def test_only_links_to_dropped_pages_become_text():
    text = (
        '[a `b[0]`](x.md#c "T") [](./x) {doc}`x` {doc}`d <x>` [e](y.md) [f](z.md#g) [h](z.md) `[i](x.md)`\n'
    )
    boxes = "```{note}\n[j](x.md)\n```\n[k](x.md)\n```python\n[l](x.md)\n```\n"
    assert links.without(text + boxes, {"x": "X"}, {"z": "Z"}) == (
        "a `b[0]` X X d [e](y.md) f [h](z.md) `[i](x.md)`\n```{note}\nj\n```\nk\n```python\n[l](x.md)\n```\n"
    )


def test_any_of_our_pages_can_be_kept_without_the_others(course):
    ours = {name: page.title for name, page in contents.our_pages().items()}
    for page in contents.our_pages().values():
        text = links.without(page.text, ours, {"index": "Welcome"})
        assert not re.search(r"\]\([^):]*\.md", text), page.name
        assert links.split(text)[1].split() == links.split(page.text)[1].split(), page.name


def test_the_glossary_keeps_every_term_and_the_reference_its_pages(course):
    choose(course, "glossary", "part: Empty", "part: Later", "variables", "reference")
    with assembled(course) as edition:
        terms = glossary.read(edition.book)
        assert len(terms) == contents.our_pages()["glossary"].text.count("\n### ")
        shown = Expander(edition.book).expand(toc.pages(edition.book)[1])
        assert set(re.findall(r" See (\S+)$", shown, re.M)) == {"[Variables](variables.md)."}
        assert " See Gradients" not in shown
        assert [page.part for page in toc.pages(edition.book)] == ["", "", "Later", "Later"]
        assert (edition.book / "reference/complex.md").is_file()


def test_a_chapter_with_our_name_takes_the_place_of_ours(course):
    put(course, "chapters/practice.md", "# My practice")
    choose(course, "clipping", "chapters/practice.md")
    with assembled(course) as edition:
        _, clipping, practice = toc.pages(edition.book)
    assert "](practice.md)" in clipping.text and practice.title == "My practice"
