import sys
import zipfile

import pytest

from tflite_edu.classroom.errors import ClassroomError, Ungradable
from tflite_edu.classroom.intake import sources, submissions
from tflite_edu.classroom.marking import file_choice


class Legacy(zipfile.ZipInfo):
    """An entry as Chinese Windows writes it."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("gbk"), self.flag_bits


def zipped(folder, names, entry=zipfile.ZipInfo, contents=b"x"):
    with zipfile.ZipFile(folder / "download.zip", "w") as archive:
        for name in names:
            archive.writestr(entry(name), contents, zipfile.ZIP_DEFLATED)
    return folder / "download.zip"


def found(place):
    """Each student's id, and the name and lateness of their newest piece of work."""
    with sources.opened(place) as files:
        return {
            each.student: (each.id, newest.path.name, newest.late)
            for each in submissions.by_student(files, ["hw1"])
            for newest in file_choice.newest_first([file for file in each.files if file.looks_like_work])[:1]
        }


def test_canvas(tmp_path):
    names = ["astudent_11_501_hw1.ipynb", "astudent_LATE_11_640_hw1-1.ipynb", "astudent_11_700_notes.pdf"]
    names += ["twin_12_502_my_2_3_hw.py", "twin_13_503_hw1.ipynb", "LATE_anon_Ab3_504_hw1.ipynb"]
    assert found(zipped(tmp_path, [*names, "__MACOSX/._twin_13_503_hw1.ipynb", ".DS_Store"])) == {
        "astudent": ("11", names[1], True),
        "twin (12)": ("12", names[3], False),
        "twin (13)": ("13", names[4], False),
        "anon_Ab3": ("Ab3", names[5], True),
    }


@pytest.mark.parametrize("entry", [zipfile.ZipInfo, Legacy])
@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(tmp_path, joint, entry):
    names = [f"{who}_assignsubmission_file{joint}作业.ipynb" for who in ["张三_7", "Student B_8"]]
    assert {student: facts[0] for student, facts in found(zipped(tmp_path, names, entry)).items()} == {
        "张三": "7",
        "Student B": "8",
    }


def test_a_zipped_folder_with_a_folder_for_some_students(tmp_path):
    names = ["a.ipynb", "a.py", "b/hw1.ipynb", "b/hw1 (2).ipynb", "b/.ipynb_checkpoints/hw1-9.ipynb"]
    names += ["c_2027_01_final.py"]
    assert found(zipped(tmp_path, [f"class/{name}" for name in names])) == {
        "a": ("", "a.ipynb", False),
        "b": ("", "hw1 (2).ipynb", False),
        "c_2027_01_final": ("", names[-1], False),
    }


def test_dated_names_are_not_taken_for_one_canvas_student(tmp_path):
    assert list(found(zipped(tmp_path, ["a_2027_01_hw.py", "b_2027_01_hw.py"]))) == [
        "a_2027_01_hw",
        "b_2027_01_hw",
    ]


@pytest.mark.parametrize("name", ["../a.py", "b/../../a.py", "/a.py", "..\\a.py", "C:\\a.py"])
def test_a_zip_that_escapes_is_refused(tmp_path, name):
    with pytest.raises(ClassroomError, match="points outside"):
        found(zipped(tmp_path, ["fine.py", name]))


def test_sizes_are_limited(tmp_path, monkeypatch):
    archive = zipped(tmp_path, ["a.py", "b.py"], contents=bytes(2**21))
    monkeypatch.setattr(sources, "LARGEST_FILE", 2**20)
    with sources.opened(archive) as files, pytest.raises(Ungradable, match="larger than 1 MB"):
        files[0].read()
    monkeypatch.setattr(sources, "LARGEST_ZIP", 3 * 2**20)
    with pytest.raises(ClassroomError, match="unpacks to 4 MB.*limit is 3 MB"):
        found(archive)


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs special rights there")
def test_a_link_to_the_solution_is_not_followed(class_):
    (class_.submissions / "link.ipynb").symlink_to(class_.assignment / "instructor" / "solution.ipynb")
    assert class_.scores() == {"link": ""}
