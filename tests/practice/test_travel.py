"""Practice travels with an export, and a merge loses nothing."""

import json
import random

import pytest

from tflite_edu.common.errors import UserError
from tflite_edu.course import travel
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.course.progress import ProgressFile
from tflite_edu.course.work import Work


def random_log(seed):
    rng = random.Random(seed)
    names = rng.sample(["gather", "dtypes", "slicing", "a#b", "a#c", "a#d"], 4)
    answers = {
        name: {rng.randrange(40) * 36_000_000: rng.random() < 0.8 for _ in range(rng.randint(1, 6))}
        for name in names
    }
    return PracticeLog(answers, {name: {"time": seed, "code": "代码"} for name in names if "#" in name})


def carry(source, target):
    file = source / "work.json"
    file.write_text(json.dumps(travel.export(source)[0].to_json()))
    return travel.merge(target, travel.read(file)).new_answers


def test_two_workspaces_end_with_all_of_both_and_a_second_import_adds_nothing(tmp_path):
    folders = [tmp_path / name for name in "ab"]
    for seed, folder in enumerate(folders):
        (folder / ".tflite-edu").mkdir(parents=True)
        travel.merge(folder, Work(practice=random_log(seed)))
    assert carry(*folders) > 0 and carry(*folders[::-1]) > 0
    assert carry(*folders) == carry(*folders[::-1]) == 0
    first, second = (ProgressFile(folder).read_practice() for folder in folders)
    assert first == second
    for log in map(random_log, (0, 1)):
        assert all(answers.keys() <= first.answers[name].keys() for name, answers in log.answers.items())
    assert first.cards == random_log(0).cards | random_log(1).cards


@pytest.mark.parametrize(
    "log",
    [
        [],
        {"version": 1},
        {"version": 2},
        {"version": 1, "answers": {"gather": {"soon": True}}, "cards": {}},
        {"version": 1, "answers": {"gather": {"1": 1}}, "cards": {}},
        {"version": 1, "answers": {}, "cards": {"a#b": {}}},
    ],
)
def test_damaged_or_newer_practice_is_not_imported(log, tmp_path):
    (file := tmp_path / "work.json").write_text(json.dumps({"version": 1, "exercises": {}, "practice": log}))
    with pytest.raises(UserError, match="practice"):
        travel.read(file)
