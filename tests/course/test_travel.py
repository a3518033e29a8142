"""`export`, `import` and `lab --update` carry a learner's work, and lose none of it."""

import json
import random

import nbformat
import pytest

from tests.site.tiny import write_book
from tflite_edu import _paths
from tflite_edu.cli.main import main
from tflite_edu.course import travel
from tflite_edu.course.progress import ProgressFile

pytestmark = pytest.mark.usefixtures("outside_any_workspace")
RELU6 = "clipping.relu6"
ANSWER = f"one#answer:{RELU6}"
EXERCISE = f"<!-- exercises: {RELU6} -->"


def code(name, source):
    return f"```{{code-cell}}\n:id: {name}\n\n{source}\n```\n\n"


@pytest.fixture
def publish(tmp_path_factory, monkeypatch):
    def publish(**chapters):
        monkeypatch.setattr(_paths, "BOOK", write_book(tmp_path_factory.mktemp("book"), **chapters))

    publish(one=f"Text.\n\n{code('a', 'a = 1')}{code('b', 'b = 2')}{EXERCISE}", two=code("c", "c = 3"))
    return publish


@pytest.fixture
def home(publish, tmp_path):
    assert main(["lab", "my 课程", "--no-start"]) == 0
    return tmp_path / "my 课程"


@pytest.fixture
def school(publish, tmp_path):
    assert main(["lab", "school", "--no-start"]) == 0
    return tmp_path / "school"


def notebook(folder, page="one"):
    found = nbformat.read(folder / f"{page}.ipynb", 4)
    nbformat.validate(found)
    return found


def position(cells, key):
    return [cell.metadata.get("tflite_edu", {}).get("cell") for cell in cells].index(key)


def source(folder, key, offset=0):
    cells = notebook(folder, key.partition("#")[0]).cells
    return cells[position(cells, key) + offset].source


def edit(folder, key, text, add=None):
    """With `add`, the text goes in a new cell of that kind, after the cell named."""
    page = key.partition("#")[0]
    found = notebook(folder, page)
    at = position(found.cells, key)
    if add:
        found.cells.insert(at + 1, getattr(nbformat.v4, f"new_{add}_cell")(text))
    else:
        found.cells[at].source = text
    nbformat.write(found, folder / f"{page}.ipynb")


def exported(folder):
    path = folder.with_name("carried.json")
    path.unlink(missing_ok=True)
    assert main(["export", str(folder), "--out", str(path)]) == 0
    return path


def edits(folder):
    return json.loads(exported(folder).read_bytes())["edits"]


def bring(path, folder):
    return main(["import", str(path), str(folder)])


def write_export(path, edits, exercises=None):
    path.write_text(json.dumps({"version": 1, "exercises": exercises or {}, "edits": edits}), "utf-8")
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_untouched_workspace_has_no_edits(home):
    assert edits(home) == {}


def test_answers_edits_and_additions_land_in_their_places(home, school):
    edit(home, ANSWER, "def relu6(x): ...  # 我的答案")
    edit(home, "one#a", "a = 10")
    edit(home, "one#a", "Why 10?", add="markdown")
    edit(home, "one#a", "print(a)", add="code")
    edit(home, "two#c", "")
    assert bring(exported(home), school) == 0
    for page in ("one", "two"):
        here, there = (
            [(each.cell_type, each.source) for each in notebook(folder, page).cells]
            for folder in (home, school)
        )
        assert here == there


def texts(folder):
    return [(each.cell_type, each.source) for each in notebook(folder).cells]


@pytest.mark.parametrize("seed", range(3))
def test_equal_additions_anywhere_all_arrive_in_their_places_and_only_once(home, school, seed):
    rng, found = random.Random(seed), notebook(home)
    for _ in range(12):
        make = rng.choice([nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell])
        found.cells.insert(rng.randint(1, len(found.cells)), make(rng.choice(["a", "b"])))
    nbformat.write(found, home / "one.ipynb")
    for _ in range(2):
        bring(exported(home), school)
        assert texts(school) == texts(home)


def test_an_addition_whose_cell_has_gone_is_added_once(home, tmp_path):
    path = write_export(tmp_path / "page.json", {"one#gone~code+1-1": "mine"})
    for _ in range(2):
        bring(path, home)
    assert list(edits(home).values()) == ["mine"]


def test_an_answer_written_in_a_new_cell_in_place_of_the_given_one_is_the_answer(home):
    edit(home, ANSWER, "print(relu6(1))", add="code")
    edit(home, ANSWER, "def relu6(x): ...", add="code")
    found = notebook(home)
    del found.cells[position(found.cells, ANSWER)]
    nbformat.write(found, home / "one.ipynb")
    assert edits(home) == {ANSWER: "def relu6(x): ...", f"{ANSWER}~code-1": "print(relu6(1))"}


def test_a_chapter_without_its_metadata_is_refused(tmp_path, capsys):
    main(["lab", "course", "--no-start"])
    found = notebook(tmp_path / "course", "clipping")
    for cell in found.cells:
        cell.metadata = {}
    nbformat.write(found, tmp_path / "stripped.ipynb")
    assert bring(tmp_path / "stripped.ipynb", tmp_path / "course") == 1
    assert "removed its cells' metadata" in capsys.readouterr().err


def test_progress_only_goes_forward_and_unknown_keys_stay(home, tmp_path):
    ours = {RELU6: {"solved": True, "attempts": 1, "due": "Monday"}, "later.one": {"hints": 1}}
    (home / "progress.json").write_text(json.dumps({"version": 1, "exercises": ours, "streak": [3]}))
    theirs = {RELU6: {"solved": False, "attempts": 4}, "clipping.safe_log": {"solved": True}}
    bring(write_export(tmp_path / "page.json", {}, theirs), home)
    with ProgressFile(home).editing(RELU6) as entry:
        entry.hints = 2
    saved = json.loads((home / "progress.json").read_bytes())
    expected = {"solved": True, "attempts": 4, "hints": 2, "solution_seen": False, "due": "Monday"}
    assert saved["exercises"][RELU6] == expected and saved["streak"] == [3]
    assert saved["exercises"]["clipping.safe_log"]["solved"] and saved["exercises"]["later.one"]["hints"] == 1


def test_where_both_changed_a_cell_both_versions_are_kept_and_travel_on(home, school, capsys):
    theirs = 'text = """\n```\n"""'
    edit(home, ANSWER, theirs)
    edit(school, ANSWER, "mine")
    before = (school / "one.ipynb").read_bytes()
    bring(exported(home), school)
    assert f"Both sides changed the answer to {RELU6}" in capsys.readouterr().out
    assert source(school, ANSWER) == "mine" and theirs in source(school, ANSWER, 1)
    assert list(contents(school / "backups").values()) == [before]
    assert edits(school) == {ANSWER: "mine", f"{ANSWER}~other-1": theirs}


@pytest.mark.parametrize("seed", range(4))
def test_after_going_both_ways_each_side_has_every_text_and_more_imports_change_nothing(home, school, seed):
    rng, keys, written = random.Random(seed), [ANSWER, "one#a", "one#b", "two#c"], set()
    for folder in (home, school):
        for number, key in enumerate(rng.sample(keys, 3)):
            written.add(text := f"{folder.name} {number}")
            edit(folder, key, text, add=rng.choice([None, None, "code", "markdown"]))
    for ours, theirs in [(home, school), (school, home)]:
        bring(exported(theirs), ours)
    before = contents(home) | contents(school)
    for ours, theirs in [(home, school), (school, home), (home, home)]:
        bring(exported(theirs), ours)
        assert sorted(edits(ours).values()) == sorted(written)
    assert contents(home) | contents(school) == before


def test_a_notebook_is_imported_as_colab_saves_it(home, school, tmp_path):
    edit(home, "one#b", "b = 20")
    saved = json.loads((home / "one.ipynb").read_bytes()) | {"nbformat_minor": 0}
    for number, cell in enumerate(saved["cells"]):
        cell["metadata"]["id"] = f"Xy{number}"
        del cell["id"]
    (path := tmp_path / "Copy of one (1).ipynb").write_text(json.dumps(saved), "utf-8-sig")
    bring(path, school)
    assert edits(school) == {"one#b": "b = 20"}


def test_a_pasted_copy_of_a_cell_is_an_addition(home):
    found = notebook(home)
    at = position(found.cells, "one#a")
    found.cells.insert(at + 1, nbformat.v4.new_code_cell("a = 5", metadata=found.cells[at].metadata))
    nbformat.write(found, home / "one.ipynb")
    assert edits(home) == {"one#a~code-1": "a = 5"}


def test_edits_follow_their_cells_into_a_new_edition(home, publish, capsys):
    for key in ("one#a", "one#b", ANSWER):
        edit(home, key, f"# {key}")
    publish(one=f"New text.\n\n{code('new', 'n = 0')}{code('a', 'a = 100')}{EXERCISE}")
    assert main(["lab", str(home), "--no-start", "--update"]) == 0
    assert "no place for 1 cell" in capsys.readouterr().out
    assert [source(home, key) for key in ("one#new", "one#a", ANSWER)] == ["n = 0", "# one#a", f"# {ANSWER}"]
    assert "# one#b" in notebook(home).cells[-1].source
    assert set(edits(home)) == {"one#a", "one#b", ANSWER}
    main(["lab", str(home), "--no-start"])
    assert "Kept your" not in capsys.readouterr().out


@pytest.mark.parametrize("also_edited", [[], ["two#c"]])
def test_an_update_takes_an_answer_to_the_chapter_that_now_has_its_exercise(home, publish, also_edited):
    for key in (ANSWER, *also_edited):
        edit(home, key, "# mine")
    publish(one=code("a", "a = 1"), two=code("c", "c = 3") + EXERCISE)
    assert main(["lab", str(home), "--no-start", "--update"]) == 0
    assert edits(home) == dict.fromkeys([f"two#answer:{RELU6}", *also_edited], "# mine")
    assert source(home, f"two#answer:{RELU6}") == "# mine"


def test_an_interrupted_update_loses_no_answer_on_its_way_to_a_later_chapter(home, publish, monkeypatch):
    for key in (ANSWER, "two#c"):
        edit(home, key, "# mine")
    publish(one=code("a", "a = 1"), two=code("c", "c = 3") + EXERCISE)
    replace = travel.workspace.replace

    def interrupted(*arguments):
        replace(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(travel.workspace, "replace", interrupted)
        assert main(["lab", str(home), "--no-start", "--update"]) == 130
    assert main(["lab", str(home), "--no-start", "--update"]) == 0
    assert edits(home) == {f"two#answer:{RELU6}": "# mine", "two#c": "# mine"}


def test_an_answer_follows_its_exercise_and_a_lost_chapters_edits_wait(publish, tmp_path, capsys):
    publish(two=code("c", "c = 3") + EXERCISE)
    folder = tmp_path / "new"
    assert bring(write_export(tmp_path / "page.json", {ANSWER: "mine", "one#a": "a = 10"}), folder) == 0
    assert "no notebook of the chapter 'one'" in capsys.readouterr().out
    assert edits(folder) == {f"two#answer:{RELU6}": "mine", "one#a": "a = 10"}


def test_a_key_is_never_a_path(home, tmp_path):
    bring(write_export(tmp_path / "page.json", {"../outside#a": "x"}), home)
    assert not list(tmp_path.glob("outside*")) and edits(home) == {"../outside#a": "x"}


def test_an_export_replaces_no_file_and_names_what_it_leaves_out(home, tmp_path, capsys):
    (home / "two.ipynb").write_text("{")
    (home / "one-Copy1.ipynb").write_bytes((home / "one.ipynb").read_bytes())
    assert [main(["export", str(home)]) for _ in range(2)] == [0, 0]
    assert len(list(tmp_path.glob("tflite-edu-work*.json"))) == 2
    assert main(["export", str(home), "--out", str(home / "one.ipynb")]) == 1
    said = capsys.readouterr()
    assert "Left out two.ipynb" in said.out and "Left out one-Copy1.ipynb" in said.out
    assert "already there" in said.err


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "neither an export nor a notebook"),
        ("[" * 100_000, "neither an export nor a notebook"),
        ('{"version": 2}', "newer tflite-edu"),
        ('{"version": 1, "exercises": {"a": 1}}', "is not valid"),
        ('{"version": 1, "exercises": {}, "edits": {"a": 1}}', "edits are not text"),
        ('{"cells": 3}', "not a notebook"),
        ('{"cells": []}', "not one of the course's chapters"),
        (" " * (travel.LARGEST_FILE + 1), "larger than 20 MB"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_reason(home, tmp_path, capsys, text, reason):
    before = contents(home)
    (tmp_path / "bad.json").write_text(text)
    assert bring(tmp_path / "bad.json", home) == 1
    assert reason in capsys.readouterr().err and contents(home) == before
