"""Sort the files that were handed in by student."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from tflite_edu.classroom.intake import layout, platforms
from tflite_edu.classroom.intake.layout import Folders, Layout, StudentEntry
from tflite_edu.classroom.intake.platforms import Upload
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.tables import key
from tflite_edu.common.words import listed

_COPY = re.compile(r" ?\(\d{1,3}\)$")  # What a browser adds to a name that is taken.
_VERSION = re.compile(
    r"( ?\(\d{1,3}\)|[ _-]{1,3}(v\d{1,2}|copy\d?|final|fixed|late|new|old|revised)){1,4}$", re.IGNORECASE
)


@dataclass(frozen=True)
class Submission:
    student: str  # Unique in the class, after `named`.
    name: str
    platform: str = ""  # "canvas", "moodle" or "anonymous", whose `id` this is.
    id: str = ""
    files: tuple[SubmittedFile, ...] = ()
    section: str = ""
    group: str = ""  # If this is a member's share of a group's work.
    flags: tuple[str, ...] = ()  # What had to be guessed about whose it is.
    person: Person | None = None  # On the roster.
    replaced: tuple[SubmittedFile, ...] = ()  # Earlier files, which count only if these are late.

    def flagged(self, flag: str) -> "Submission":
        return replace(self, flags=tuple(dict.fromkeys((*self.flags, flag))))

    def with_files_of(self, other: "Submission") -> "Submission":
        return replace(
            self,
            files=self.files + other.files,
            replaced=self.replaced + other.replaced,
            flags=tuple(dict.fromkeys(self.flags + other.flags)),
        )


def by_student(
    files: list[SubmittedFile],
    titles: Collection[str],
    people: Sequence[Person] = (),
    folders: Folders = "auto",
    notify: Callable[[str], None] = print,
) -> list[Submission]:
    """`titles` are the names of the assignment and of its exercises."""
    known = {name for person in people for name in [*person.spellings, *map(key, person.aliases)] if name}
    entries = Layout(titles, known, folders).entries(files)
    if folders == "auto" and (sections := sorted({entry.section for entry in entries} - {""})):
        notify(
            f"These folders were read as sections, with several students in each: {listed(sections)}. "
            "If each is one student's, pass --folders students."
        )
    work = [entry.name for entry in entries if entry.holds_work]
    uploads = platforms.uploads([entry.name for entry in entries], work, people)
    found: dict[tuple[str, ...], Submission] = {}
    for entry in entries:
        each = _from_platform(entry, uploads[entry.name]) if entry.name in uploads else _plain(entry, known)
        owner = (each.platform, each.id) if each.id else (each.platform, each.name, each.section)
        found[owner] = found[owner].with_files_of(each) if owner in found else each
    return named(_with_doubts(list(found.values()), titles))


def _plain(entry: StudentEntry, known: Collection[str]) -> Submission:
    name = entry.stem
    if key(name) not in known and key(original := _COPY.sub("", name)) in known:
        name = original
    return Submission(name, name, files=tuple(entry.files), section=entry.section)


def _from_platform(entry: StudentEntry, upload: Upload) -> Submission:
    own_name = "" if entry.is_folder else upload.own_name
    files = [
        replace(file, attachment=upload.attachment, late=upload.late, own_name=own_name)
        for file in entry.files
    ]
    name = upload.name or upload.id
    found = Submission(name, name, upload.platform, upload.id, tuple(files), entry.section)
    if upload.is_guess:
        return found.flagged(
            f"{upload.id} was taken for the Canvas id in {entry.name}; --gradebook would settle it"
        )
    return found


def _with_doubts(found: list[Submission], titles: Collection[str]) -> list[Submission]:
    """Of the names that a person gave, and not a platform."""
    bare = {each.name: key(_VERSION.sub("", each.name)) for each in found}
    alike = Counter(bare[each.name] for each in found if not each.platform)

    def checked(each: Submission) -> Submission:
        if bare[each.name] in map(key, [*titles, "untitled"]):
            return each.flagged("its name does not say whose it is; name the file after the student")
        if alike[bare[each.name]] > 1 and layout.personal_part(each.name, titles):
            return each.flagged(
                "another submission has much the same name; if both are one student's, put them in one folder"
            )
        return each

    return [each if each.platform else checked(each) for each in found]


def named(submissions: Sequence[Submission]) -> list[Submission]:
    """In order, and each with a `student` of its own. Namesakes get their id or section in brackets."""
    namesakes = Counter(each.name for each in submissions)
    taken: dict[str, Submission] = {}
    for each in submissions:
        detail = each.id or each.section or each.group
        student = f"{each.name} ({detail})" if detail and namesakes[each.name] > 1 else each.name
        while student in taken:
            student += " (again)"
        taken[student] = replace(each, student=student)
    return [taken[student] for student in sorted(taken, key=lambda student: (student.casefold(), student))]
