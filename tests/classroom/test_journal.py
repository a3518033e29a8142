import json

from tflite_edu.classroom.marking import journal
from tflite_edu.cli.main import main


def test_a_change_in_any_folder_of_the_package_has_the_class_marked_again(class_, monkeypatch, tmp_path):
    module = tmp_path / "package" / "a new layer" / "deep" / "module.py"
    module.parent.mkdir(parents=True)
    monkeypatch.setattr(journal, "_PACKAGE", tmp_path / "package")
    class_.hand_in("student")

    def marks_on_file(source):
        module.write_text(source)
        class_.grade()
        return len(list((class_.out / journal.FOLDER).glob("*.json")))

    first = marks_on_file("one")
    assert [marks_on_file("one"), marks_on_file("another")] == [first, first + 1]


def test_a_record_of_version_1_keeps_its_options_and_copies(class_, capsys):
    class_.hand_in("a")
    class_.grade("--due", "2001-01-01")
    path = class_.out / journal.FOLDER / "class.json"
    record = json.loads(path.read_bytes()) | {"version": 1}
    del record["last_run"], record["exercises"], record["times"], record["submissions"][0]["replaced"]
    del record["submissions"][0]["files"][0]["instant"], record["submissions"][0]["files"][0]["receipt"]
    path.write_text(json.dumps(record))
    (class_.out / journal.FOLDER / "results.json").unlink()
    assert main(["regrade", str(class_.out)]) == 1 and "once more" in capsys.readouterr().err
    (late := class_.folder / "b.py").write_text("def double(x): return x * 2")
    assert [(row["score"], row["late"]) for row in class_.grade(source=late).values()] == [
        ("15", "late"),
        ("1", "late"),
    ]
