"""A program that was written against a release keeps working."""

import importlib
import json
from pathlib import Path

import pytest

from tests.released import surface

RECORDS = sorted(Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(scope="module", params=RECORDS, ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_bytes())


def still_callable(then, now):
    """Whether every call that fitted the old parameters means the same with the new ones."""
    by_position = [each for each in then if not each.startswith((":", "**"))]
    added_are_optional = all("=" in each or each.startswith("*") for each in now if each not in then)
    return now[: len(by_position)] == by_position and set(then) <= set(now) and added_are_optional


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["x", "axis=0", ":name=None"], True),
        (["x", "axis=0", "more=1", ":name=None"], True),
        (["x", "more=1", "axis=0", ":name=None"], False),
        (["x", "axis=-1", ":name=None"], False),
        (["x", "axis=0"], False),
        (["x", "axis=0", ":name=None", ":needed"], False),
    ],
)
def test_the_comparison_of_parameters(now, fits):
    assert still_callable(["x", "axis=0", ":name=None"], now) == fits


def test_names_members_and_parameters(released):
    then, now = released["signatures"], surface.signatures()
    assert [name for name in then if name not in now] == []
    changed = {name: now[name] for name in then if not still_callable(then[name] or [], now[name] or [])}
    assert changed == {}


def test_modules_can_be_imported_by_name(released):
    assert [importlib.import_module(name).__name__ for name in released["importable"]] == released[
        "importable"
    ]


@pytest.mark.parametrize("release", surface.RELEASES)
def test_each_release_of_tensorflow_keeps_its_names(released, release):
    assert set(released["releases"][release].split()) - set(surface.names_in(release)) == set()


def test_flags(released):
    assert set(released["flags"]) - set(surface.flags()) == set()


def test_exercise_ids(released):
    assert set(released["exercises"]) - set(surface.exercise_ids()) == set()
