"""Sheets, scripts and file names as each region's Windows saves them. The names are common ones."""

import sys
import zipfile

import pytest

from tests.classroom.conftest import RIGHT
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import cells, roster, sources, submissions

NAMES = {
    "gbk": ["张三", "李四", "王五"],
    "cp950": ["陳怡君", "林志明", "許家豪"],
    "cp932": ["佐藤 太郎", "鈴木 花子", "髙橋 さくら"],
    "cp949": ["김철수", "이영희", "박민준"],
    "cp1251": ["Иванов Иван", "Петрова Анна", "Смирнов Пётр"],
    "cp1252": ["José García", "Zoë Müller", "Søren O’Brien"],
}
# A heading, and a row. The more English there is around the names, the harder they are to recognise.
LAYOUTS = {
    "list": ("", "{name}"),
    "ids": ("name;id\r\n", "{name};2027000{number}"),
    "canvas": (
        "Student,ID,SIS Login ID,Section,Homework (8)\r\n",
        '"{name}",{number},s{number},Section One,',
    ),
    "moodle": (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\r\n",
        "Participant {number},{name},s{number}@example.org,Submitted for grading,,15.00,-",
    ),
}


def sheet(layout, names):
    heading, row = LAYOUTS[layout]
    return heading + "".join(row.format(name=name, number=at) + "\r\n" for at, name in enumerate(names, 1))


def read(folder, contents):
    """The names, and the notices."""
    (folder / "roster.csv").write_bytes(contents)
    notices = []
    return [person.name for person in roster.read(folder / "roster.csv", notices.append)], notices


@pytest.mark.parametrize("others", [0, 30])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", NAMES)
def test_a_short_roster_reads_right_and_the_guess_is_shown(tmp_path, encoding, layout, others):
    names = [*(f"Student Number {at}" for at in range(others)), *NAMES[encoding]]
    found, [notice] = read(tmp_path, sheet(layout, names).encode(encoding))
    assert found == names
    assert NAMES[encoding][0] in notice and "save it as CSV UTF-8" in notice


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_with_no_notice(tmp_path, encoding):
    for names in [*NAMES.values(), ["Student A", "Student B"]]:
        assert read(tmp_path, sheet("ids", names).encode(encoding)) == (names, [])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark(tmp_path, encoding):
    for names in [*NAMES.values(), ["Student A", "Student B"]]:
        assert read(tmp_path, sheet("ids", names).encode(encoding))[0] == names


@pytest.mark.parametrize("contents", ["A\r\nÖzlem Nuñez", "Student A\r\nZoë García\0\0"])
def test_a_file_too_short_to_tell_is_never_read_in_silence(tmp_path, contents):
    found, [notice] = read(tmp_path, contents.encode("cp1252"))
    assert found[-1] in notice and "save it as CSV UTF-8" in notice


@pytest.mark.parametrize("name", ["Zoë García", "Åsa Brown", "John O’Brien", "René"])
@pytest.mark.parametrize("ending", [b"", b"\r\n\x1a"])
def test_one_accented_name_is_western(tmp_path, name, ending):
    assert read(tmp_path, f"Student A\r\n{name}".encode("cp1252") + ending)[0] == ["Student A", name]


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"PK\x03\x04", "workbook"),
        (b"", "no students"),
    ],
)
def test_what_is_not_a_roster_is_refused(tmp_path, contents, complaint):
    with pytest.raises(ClassroomError, match=complaint):
        read(tmp_path, contents)


def test_the_guess_reaches_the_console_and_the_report(class_, capsys):
    class_.hand_in("陳怡君")
    (people := class_.folder / "roster.csv").write_bytes(sheet("ids", NAMES["cp950"]).encode("cp950"))
    assert class_.scores("--roster", people) == {"陳怡君": "15", "林志明": "", "許家豪": ""}
    for text in (capsys.readouterr().out, (class_.out / "report.html").read_text("utf-8")):
        assert "roster.csv is not UTF-8. It was read as big5hkscs" in text


@pytest.mark.parametrize("encoding", NAMES)
def test_a_scripts_comments_read_right(encoding):
    script = f"# {', '.join(NAMES[encoding])}\n" + "\n".join(RIGHT.values())
    assert "".join(cell.text for cell in cells.read("hw.py", script.encode(encoding))) == script


def test_text_after_a_large_picture_reads_right():
    notebook = '{"metadata": "%s", "cells": [{"source": "# 两倍"}]}' % ("A" * 2_000_000)
    assert [cell.text for cell in cells.read("hw.ipynb", notebook.encode())] == ["# 两倍"]


# A zip's names are in the console's code page, which outside East Asia is not that of the files' contents.
IN_ZIPS = {
    **{encoding: NAMES[encoding] for encoding in ("gbk", "cp950", "cp932", "cp949")},
    "cp866": NAMES["cp1251"],
    "cp437": NAMES["cp1252"][:2],
    "cp850": ["Søren Ángel", "João Müller"],
    "utf-8": NAMES["gbk"],
}


def students_in(place):
    with sources.opened(place) as found:
        return {each.student for each in submissions.by_student(found, ["hw1"])}


@pytest.mark.parametrize("encoding", IN_ZIPS)
def test_names_in_a_zip(tmp_path, encoding):
    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("Élève/hw1.ipynb", "")  # Marked as UTF-8.
        for name in IN_ZIPS[encoding]:
            archive.writestr(Unmarked(f"{name}/hw1.ipynb"), "")
    assert students_in(tmp_path / "class.zip") == {"Élève", *IN_ZIPS[encoding]}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name cannot hold such bytes")
@pytest.mark.parametrize("encoding", IN_ZIPS)
def test_names_that_were_unpacked_without_being_decoded(tmp_path, encoding):
    (tmp_path / "Élève.py").touch()
    for name in IN_ZIPS[encoding]:
        (tmp_path / f"{name}.py".encode(encoding).decode("utf-8", "surrogateescape")).touch()
    assert students_in(tmp_path) == {"Élève", *IN_ZIPS[encoding]}
