import csv
import json
import os
import time
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from tests.needs import missing
from tflite_edu.classroom.byhand.sitting import MarkingSitting
from tflite_edu.classroom.running import sandbox
from tflite_edu.cli.main import main

PRIVATE = str(Path(__file__).with_name("private.py"))
ESSAYS = str(Path(__file__).with_name("essays.py"))
# The points are 1, 2, 4 and 8, so a score tells which exercises were right.
RIGHT = {
    "double": "def double(x):\n    return x * 2",
    "row_sums": "def row_sums(x):\n    return tf.reduce_sum(x, 1)",
    "magnitude": "def magnitude(x):\n    return tf.where(x < 0, -x, x)",
    "guess": 'guess = {"turned": [3, 2], "whole": tf.int32}',
}
ESSAYS_RIGHT = {
    "total": "def total(x):\n    return tf.reduce_sum(x, axis=-1)",
    "why": "Shapes are aligned from the right.",
}


def cell(text, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": text}


def read_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Class:
    """The tests' assignment, with one test's submissions and output."""

    def __init__(self, assignment, folder):
        self.assignment, self.folder = assignment, folder
        self.submissions, self.out = folder / "handed in", folder / "the grades"
        self.submissions.mkdir()

    def notebook(self, **answers):
        """The handout, answered rightly except as given."""
        document = json.loads((self.assignment / "student" / f"{self.assignment.name}.ipynb").read_bytes())
        for each in document["cells"]:
            if "answer" in each["metadata"].get("tags", []):
                each["source"] = (RIGHT | ESSAYS_RIGHT | answers)[
                    each["metadata"]["exercise"].partition(".")[2]
                ]
        return document

    def hand_in(self, name, contents=None, days_old=0, **answers):
        contents = self.notebook(**answers) if contents is None else contents
        contents = json.dumps(contents, indent=1) if isinstance(contents, dict) else contents
        path = self.submissions / (name if "." in name else f"{name}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        if days_old:
            os.utime(path, (time.time() - 86400 * days_old,) * 2)
        return path

    def sheet(self, text, name="sheet.csv"):
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def override(self, *rows):
        (self.out / "overrides.csv").write_text("\n".join(["student,exercise,score,comment", *rows]), "utf-8")

    def uploaded(self, column):
        return [row[column] for row in read_rows(self.out / "gradebook.csv")]

    def command(self, *options, source=None):
        return list(
            map(str, ["grade", self.assignment, source or self.submissions, "--out", self.out, *options])
        )

    def grade(self, *options, source=None):
        assert main(self.command("--jobs", 1, *options, source=source)) == 0
        return {row["student"]: row for row in read_rows(self.out / "grades.csv")}

    def regrade(self, *options):
        assert main(list(map(str, ["regrade", self.out, "--jobs", 1, *options]))) == 0
        return {row["student"]: row for row in read_rows(self.out / "grades.csv")}

    def refusal(self, capsys, *options):
        capsys.readouterr()
        assert main(self.command(*options)) == 1
        return capsys.readouterr().err

    def scores(self, *options, source=None):
        return {student: row["score"] for student, row in self.grade(*options, source=source).items()}

    def feedback(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text("utf-8").partition("<body>")[2]


@pytest.fixture(scope="session")
def assignment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a course") / "hw1"
    assert main(["assign", PRIVATE, "--out", str(folder), "--gradescope", "--nbgrader"]) == 0
    return folder


@pytest.fixture
def class_(assignment, tmp_path):
    return Class(assignment, tmp_path)


@pytest.fixture(scope="session")
def essay_assignment(tmp_path_factory):
    """4 points of code and 6 of words."""
    folder = tmp_path_factory.mktemp("essays") / "hw1"
    assert main(["assign", ESSAYS, "--out", str(folder), "--gradescope", "--nbgrader"]) == 0
    return folder


@pytest.fixture
def essays(essay_assignment, tmp_path):
    return Class(essay_assignment, tmp_path)


def mark(out, marker, text, items=(), adjust=0, comment="", exercise="essays.why"):
    """As the page marks the one answer that holds this text."""
    sitting = MarkingSitting(out, marker)
    view = sitting.view(exercise)
    (answer,) = [each for each in view["answers"] if text in each["text"]]
    value = {"items": sorted(items), "adjust": adjust, "comment": comment, "seen": answer["share"]}
    change = {"exercise": exercise, "kind": "mark", "subject": answer["key"], "replaces": answer["replaces"]}
    sitting.save(change | {"value": value | {"out_of": view["question"]["points"]}})


def change_item(out, marker, name, points, exercise="essays.why"):
    sitting = MarkingSitting(out, marker)
    (entries,) = [each["entries"] for each in sitting.view(exercise)["rubric"] if each["name"] == name]
    change = {"exercise": exercise, "kind": "item", "subject": name, "replaces": [e["id"] for e in entries]}
    sitting.save(change | {"value": entries[-1]["value"] | {"points": points}})


def download(path, entries, date=(2027, 6, 1, 12, 0, 0)):
    """A platform's zip, in which every file has the date of the download."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in entries.items():
            text = json.dumps(contents) if isinstance(contents, dict) else contents
            archive.writestr(zipfile.ZipInfo(name, date), text)
    return path


def dated(path, when):
    os.utime(path, (datetime.fromisoformat(when).timestamp(),) * 2)


@pytest.fixture(scope="session")
def bubblewrap():
    if obstacle := sandbox.find([]).obstacle:
        missing(obstacle)
