"""`assign --force` keeps what the instructor has set."""

import json
import shutil
from pathlib import Path

import pytest

from tests.grading.test_format import GOOD
from tflite_edu.classroom import assignment as stored
from tflite_edu.cli.main import main

RELEASED = Path(__file__).parents[1] / "released" / "1d93870" / "class" / "hw1"
TWO = ["clipping.relu6", "clipping.safe_log"]
CHOSEN = ["--title", "Week 2", "--time-limit", "3", "--memory-limit", "500", "--points", "relu6=0"]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "hw1"


def assign(folder, *arguments):
    assert main(["assign", *map(str, arguments), "--out", str(folder), "--force"]) == 0
    loaded = stored.load(folder)
    return loaded.title, loaded.time_limit, loaded.memory_limit, list(loaded.points.values())


def kept(capsys):
    lines = capsys.readouterr().out.splitlines()
    return [line.removeprefix("Kept").strip() for line in lines if line.startswith("Kept")]


def test_the_title_limits_and_points_are_kept_and_named(folder, capsys):
    assign(folder, *TWO, *CHOSEN)
    assert kept(capsys) == []
    for _ in range(2):
        assert assign(folder, *TWO) == ("Week 2", 3, 500, [0, 1])
        assert kept(capsys) == [
            'the title "Week 2"',
            "the time limit of 3 seconds",
            "the memory limit of 500 MB",
            "0 points for clipping.relu6",
        ]
    handout = (folder / "student" / "hw1.ipynb").read_text("utf-8")
    assert "# Week 2" in handout and "1 point in all" in handout


@pytest.mark.parametrize("label", ["relu6", "clipping.relu6"])
def test_what_is_given_again_replaces_what_was_stored(folder, capsys, label):
    assign(folder, *TWO, *CHOSEN)
    again = ["--title", "New", "--time-limit", "10", "--points", f"{label}=1"]
    assert assign(folder, *TWO, *again) == ("New", 10, 500, [1, 1])
    assert kept(capsys) == ["the memory limit of 500 MB"]


def test_an_exercise_that_is_left_out_is_named_with_its_points(folder, capsys):
    assign(folder, *TWO, "--points", "relu6=7")
    assert assign(folder, TWO[1]) == ("hw1", 10, 1024, [1])
    printed = capsys.readouterr().out
    assert "clipping.relu6, whose points were 7" in printed and "Kept" not in printed


@pytest.mark.parametrize(("options", "points"), [([], 6), (["--points", "negate=2"], 2)])
def test_the_authors_new_points_count_unless_the_instructor_chose(folder, tmp_path, options, points):
    path = tmp_path / "mine.py"
    path.write_text(GOOD, "utf-8")
    assign(folder, path, *options)
    path.write_text(GOOD.replace("    hints =", "    points = 6\n    hints ="), "utf-8")
    assert assign(folder, path)[-1] == [points]


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("def (")])
def test_without_the_old_copy_all_stored_points_are_kept(folder, capsys, damage):
    assign(folder, *TWO, "--points", "relu6=7")
    damage(stored.source_path(folder, "clipping"))
    assert assign(folder, *TWO)[-1] == [7, 1]
    assert kept(capsys) == ["7 points for clipping.relu6", "1 point for clipping.safe_log"]


def test_a_damaged_setting_does_not_cost_the_others(folder):
    assign(folder, *TWO, *CHOSEN)
    record = json.loads((folder / stored.RECORD).read_bytes())
    record |= {"time_limit": "soon", "points": {TWO[0]: -1, TWO[1]: 4}}
    (folder / stored.RECORD).write_text(json.dumps(record), "utf-8")
    assert assign(folder, *TWO) == ("Week 2", 10, 500, [1, 4])


def test_an_assignment_of_the_first_release_keeps_its_settings(folder, capsys):
    shutil.copytree(RELEASED, folder)
    assert assign(folder, "clipping") == ("Week 1", 20, 1024, [2.5, 1, 2, 2, 2, 2, 3])
    assert kept(capsys) == [
        'the title "Week 1"',
        "the time limit of 20 seconds",
        "2.5 points for clipping.relu6",
    ]
    now, then = (json.loads((each / stored.RECORD).read_bytes()) for each in (folder, RELEASED))
    assert now == then
