from tflite_edu.classroom.marking import journal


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
