"""Tell a student's own folder from a section's, which holds the work of several students."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from tflite_edu.classroom.intake import platforms
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.tables import key

Folders = Literal["auto", "students", "sections"]
# What a folder is, or, where it does not tell, how many names in it could be other people's.
_Kind = Literal["student", "section", "several names", "one name"]

# What people call a piece of work, or a version of it.
_WORK = """answers? assignment attempt backup code copy draft exercises? files? final first fixed helpers?
    homework hw init lab last latest lib main my new notebooks? notes of old part project q question
    resubmission rev revised scratch script second solutions? src submission submit task tests? try untitled
    updated utils? v version week work 作业 副本 最终版?"""
_WORK_WORD = re.compile(rf"(?:{'|'.join(_WORK.split())})*\d{{0,2}}")
_SECTION = re.compile(
    r"(section|sec|group|class|lab|tutorial|tut|cohort|period|room|late)[\W_]*(\d\w?|\d\d|(?<=[\W_])\w)?|.*班",
    re.IGNORECASE,
)
_SUFFIXES = re.compile(r"(\.(ipynb|py))?\.\w+$", re.IGNORECASE)


@dataclass(frozen=True)
class StudentEntry:
    """A file or a folder that belongs to one student."""

    section: str
    name: str
    is_folder: bool
    files: list[SubmittedFile]

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else _SUFFIXES.sub("", self.name) or self.name

    @property
    def holds_work(self) -> bool:
        return any(file.looks_like_work for file in self.files)


def personal_part(stem: str, titles: Collection[str]) -> str:
    """What is left of a name, as a key, without the assignment's `titles` and the usual words for work."""
    stem = re.sub(r"\d{4}-\d\d-\d\d", " ", stem)
    for title in titles:
        if letters := key(title):
            spaced = r"[\W_]*".join(map(re.escape, letters))
            stem = re.sub(rf"(?<![^\W_]){spaced}(?![^\W\d_])", " ", stem, flags=re.IGNORECASE)
    words = map(key, re.split(r"[\W_]+", stem))
    return "".join(word for word in words if len(word) > 40 or not _WORK_WORD.fullmatch(word))


@dataclass(frozen=True)
class Layout:
    titles: Collection[str]  # The names of the assignment and of its exercises.
    known: Collection[str]  # Keys of every name and id on the roster.
    folders: Folders = "auto"

    def entries(self, files: list[SubmittedFile]) -> list[StudentEntry]:
        return list(self._walk(_entries(self._unwrapped(files), "")))

    def _unwrapped(self, files: list[SubmittedFile]) -> list[SubmittedFile]:
        """Without the folder that comes from zipping a folder, unless it is a lone student's own."""
        while len(top := _entries(files, "")) == 1 and top[0].is_folder and not self._is_lone_student(top[0]):
            files = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in files]
        return files

    def _is_lone_student(self, folder: StudentEntry) -> bool:
        inner = [each for each in _inside(folder) if each.holds_work]
        if self.folders == "students" and not any(each.is_folder for each in inner):
            return True
        is_personal = personal_part(folder.name, [*self.titles, "submissions"]) and not _SECTION.fullmatch(
            folder.name
        )
        return self._kind(folder) == "student" and bool(is_personal or len(inner) == 1)

    def _walk(self, entries: list[StudentEntry]) -> Iterator[StudentEntry]:
        sections = self._sections_among(entries)
        for entry in entries:
            if entry.is_folder and entry.name in sections:
                yield from self._walk(_inside(entry))
            else:
                yield entry

    def _sections_among(self, entries: list[StudentEntry]) -> set[str]:
        """A folder that does not tell what it is, is what its neighbours are."""
        folders = [each for each in entries if each.is_folder]
        if self.folders != "auto":
            is_wanted = self.folders == "sections" and not any(each.section for each in entries)
            return {each.name for each in folders if is_wanted and self._names_in(each)}
        kinds = {each.name: self._kind(each) for each in folders}
        counts = Counter(
            kinds[each.name] if each.is_folder else "file" for each in entries if each.holds_work
        )
        accepted = {"section"}
        if counts["section"] + counts["several names"] > counts["student"] + counts["file"]:
            accepted |= {"several names"} if counts["student"] else {"several names", "one name"}
        return {name for name, kind in kinds.items() if kind in accepted}

    def _names_in(self, folder: StudentEntry) -> list[str]:
        """Those of the work in it that could be another person's."""
        own = [key(word) for word in re.split(r"[\W_]+", folder.name) if len(word) > 2]
        if _SECTION.fullmatch(folder.name):
            own = []
        parts = [personal_part(each.stem, self.titles) for each in _inside(folder) if each.holds_work]
        return [part for part in parts if part and not any(word in part for word in own)]

    def _kind(self, folder: StudentEntry) -> _Kind:
        work = [each for each in _inside(folder) if each.holds_work]
        names = self._names_in(folder)
        if platforms.is_moodle(folder.name) or key(folder.name) in self.known:
            return "student"
        if any(platforms.is_moodle(each.name) or key(each.stem) in self.known for each in work):
            return "section" if names or len(work) > 1 else "student"
        if names and (_SECTION.fullmatch(folder.name) or any(name in self.known for name in names)):
            return "section"
        if 2 * len(set(names)) <= len(work):
            return "student"
        return "several names" if len(set(names)) > 1 else "one name"


def _inside(folder: StudentEntry) -> list[StudentEntry]:
    return _entries(folder.files, str(PurePosixPath(folder.section, folder.name)))


def _entries(files: Sequence[SubmittedFile], section: str) -> list[StudentEntry]:
    depth = len(PurePosixPath(section).parts)
    found: dict[tuple[str, bool], list[SubmittedFile]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.path):
        found[file.path.parts[depth], len(file.path.parts) > depth + 1].append(file)
    return [StudentEntry(section, name, is_folder, inner) for (name, is_folder), inner in found.items()]
