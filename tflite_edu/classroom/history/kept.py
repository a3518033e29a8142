"""Keep copies of what was handed in, so that a later run on a few files still grades the whole class."""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

from tflite_edu.classroom.errors import ClassroomError, Ungradable
from tflite_edu.classroom.intake import cells, matching, sources, submissions
from tflite_edu.classroom.intake.reasons import Reason
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import key
from tflite_edu.classroom.intake.worksheet import Receipt
from tflite_edu.classroom.marking import journal
from tflite_edu.common import files
from tflite_edu.common.words import counted, listed

_FOLDER = Path(journal.FOLDER, "files")
_FACTS = ("name", "platform", "id", "section")


@dataclass(frozen=True)
class ClassList:
    people: Sequence[Person]
    grouped: Sequence[Person]  # The list that names the groups.
    titles: Collection[str]  # The names of the assignment and of its exercises.

    def match(self, sent: Sequence[Submission]) -> dict[int, Submission]:
        return matching.surely(self.people, sent, self.titles)

    def strangers(self, sent: Sequence[Submission]) -> list[Submission]:
        """Those that no platform vouches for, and that are not known to be a student's or a group's."""
        known = {each.student for each in self.match(sent).values()}
        groups = {key(group) for person in self.grouped for group in person.groups}
        unknown = [each for each in sent if each.student not in known and key(each.name) not in groups]
        return [each for each in unknown if self.people and not each.platform]


def store(out: Path, source: str, sent: Sequence[Submission]) -> list[dict[str, Any]]:
    """Copy the files, and describe them for the record."""
    stored = []
    for each in sent:
        present = [_stored(out, source, file) for file in each.files]
        replaced = _first_sightings([_stored(out, source, file) for file in each.replaced], present)
        facts = {fact: getattr(each, fact) for fact in _FACTS}
        stored.append(facts | {"flags": each.flags, "files": present, "replaced": replaced})
    return stored


def _first_sightings(
    replaced: Sequence[dict[str, Any]], present: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Each file once, as it first came: copying or downloading it again may have given it a later date."""
    first: dict[str, dict[str, Any]] = {}
    for file in sorted(replaced, key=lambda file: not Receipt(*file["receipt"]).has_a_time):  # It is surer.
        if "copy" in file:
            first.setdefault(file["copy"], file)
    return [file for file in first.values() if file not in present]


def _stored(out: Path, source: str, file: SubmittedFile) -> dict[str, Any]:
    facts = {
        "path": str(file.path),
        "modified": file.modified and file.modified.isoformat(),
        "attachment": file.attachment,
        "late": file.late,
        "own_name": file.own_name,
        "source": file.kept_from or source,
        "instant": file.instant and file.instant.isoformat(),
        "receipt": list(file.receipt),
    }
    try:
        data = file.read()
    except Ungradable as problem:
        return facts | {"problem": str(problem)}
    if not (file.is_zip or cells.may_hold_code(file.path.name, data)):
        return facts | {"problem": Reason.NOT_CODE.value}
    if not (copy := out / _FOLDER / hashlib.sha256(data).hexdigest()).exists():
        files.write(copy, data)
    return facts | {"copy": copy.name}


def remove_unused(out: Path, stored: Sequence[dict[str, Any]]) -> None:
    used = {file.get("copy") for each in stored for file in each["files"] + each["replaced"]}
    for path in (out / _FOLDER).glob("*"):
        if path.name not in used:
            path.unlink()


def restore(out: Path, stored: Sequence[dict[str, Any]]) -> list[Submission]:
    def file_from(facts: dict[str, Any]) -> SubmittedFile:
        return SubmittedFile(
            PurePosixPath(facts["path"]),
            facts["modified"] and datetime.fromisoformat(facts["modified"]),
            functools.partial(_read, out / _FOLDER / facts["copy"])
            if "copy" in facts
            else sources.unreadable(facts["problem"]),
            facts["attachment"],
            facts["late"],
            facts["own_name"],
            facts["source"],
            datetime.fromisoformat(facts["instant"]) if facts.get("instant") else None,
            tuple(facts.get("receipt", ())),
        )

    return submissions.named(
        [
            Submission(
                "",
                **{fact: each[fact] for fact in _FACTS},
                files=tuple(map(file_from, each["files"])),
                flags=tuple(each["flags"]),
                replaced=tuple(map(file_from, each.get("replaced", ()))),
            )
            for each in stored
        ]
    )


def as_sent(earlier: Sequence[Submission], source: str) -> list[Submission]:
    """What that folder or zip held, from the copies."""
    found = []
    for each in earlier:
        if files := tuple(replace(file, kept_from="") for file in each.files if file.kept_from == source):
            found.append(replace(each, files=files, replaced=()))
    return found


def _read(copy: Path) -> bytes:
    try:
        return copy.read_bytes()
    except FileNotFoundError:
        raise Ungradable(Reason.COPY_IS_GONE) from None


def merged(
    sent: Sequence[Submission],
    earlier: Sequence[Submission],
    source: str,
    class_list: ClassList,
    notify: Callable[[str], None],
) -> list[Submission]:
    """This run's submissions, with the earlier ones that they do not replace."""
    now = {each.student: each for each in sent}
    successors, paths = _successors(sent, earlier, class_list), _paths(sent)
    from_here = [each for each in earlier if any(file.kept_from == source for file in each.files)]
    still_here = {
        each.student
        for each in from_here
        if each.student in successors or any(str(file.path) in paths for file in each.files)
    }
    # Another batch, such as resubmissions, may have come under the same name. All its files are new.
    has_old_files = bool(_versions(from_here) & _versions(sent))
    is_same_batch = has_old_files and _were_taken_out(
        len(from_here) - len(still_here), len(from_here), source
    )
    kept, removed = [], []
    for each in earlier:
        is_replaced = is_same_batch or each.student in still_here
        rest = replace(
            each, files=tuple(file for file in each.files if not (is_replaced and file.kept_from == source))
        )
        if successor := successors.get(each.student):
            new = now[successor]
            now[successor] = replace(
                each if rest.files and each.id and not new.id else new,
                files=new.files + rest.files,
                replaced=each.replaced + tuple(file for file in each.files if file not in rest.files),
            )
        elif rest.files:
            kept.append(rest)
        elif each.student not in still_here:
            removed.append(each.student)
    strangers = [each for each in class_list.strangers([*now.values(), *kept]) if each in kept]
    if renamed := _renamed(strangers, sent):
        kept = [each for each in kept if each.student not in renamed]
        pairs = listed([f"{old} (now {new})" for old, new in renamed.items()], most=len(renamed))
        notify(f"No longer graded under their old names, as the same files are here under new ones: {pairs}.")
    if kept:
        notify(
            f"Kept from earlier runs: {counted(len(kept), 'submission')} that this folder lacks. "
            "To grade this folder alone, pass --forget submissions."
        )
    _say_removed(removed, notify)
    arrivals = [
        each if each.student in successors.values() else _with_doubt(each, kept) for each in now.values()
    ]
    return submissions.named([*arrivals, *kept])


def _renamed(strangers: Sequence[Submission], sent: Sequence[Submission]) -> dict[str, str]:
    """By an earlier submission's student, the one in this run who has all the same files."""
    present = {each.student: _digests(each) for each in sent} if strangers else {}
    found = {}
    for each in strangers:
        own = _digests(each)
        if holders := [student for student, theirs in present.items() if own and own <= theirs]:
            found[each.student] = " or ".join(holders[:5])
    return found


def _digests(submission: Submission) -> set[bytes]:
    found = set()
    for file in submission.files:
        with contextlib.suppress(Ungradable):
            found.add(hashlib.sha256(file.read()).digest())
    return found


def _with_doubt(arrival: Submission, kept: Sequence[Submission]) -> Submission:
    """A new student may be an earlier one, whose section or id this batch does not give."""
    alike = [each for each in kept if key(each.name) == key(arrival.name) and not (each.id and arrival.id)]
    if not alike:
        return arrival
    return arrival.flagged(
        f"it has its own row, but may be newer work of {listed([each.student for each in alike])}; "
        "if so, put it with their first file, and grade that folder with --forget submissions"
    )


def _were_taken_out(absent: int, everyone: int, source: str) -> bool:
    """On purpose, as a few files are from a folder. Otherwise this is a part of the class."""
    return Path(source).is_dir() and absent <= max(1, everyone // 10) and 2 * absent < everyone


def check_unrecorded(
    sent: Sequence[Submission], graded: dict[str, str], source: str, notify: Callable[[str], None]
) -> None:
    """For a folder from before copies were kept, of which only each student's file name is known."""
    students, paths = {each.student for each in sent}, _paths(sent)
    absent = [student for student, path in graded.items() if student not in students and path not in paths]
    if absent and not _were_taken_out(len(absent), len(graded), source):
        raise ClassroomError(
            f"the earlier grades of {listed(absent)} would be lost, as their files are not here. "
            "Grade the whole class once more, and then this folder; or pass --forget submissions"
        )
    _say_removed(absent, notify)


def _say_removed(students: Sequence[str], notify: Callable[[str], None]) -> None:
    if students:
        notify(f"No longer graded, as their files have been taken out: {listed(students)}.")


def _paths(sent: Sequence[Submission]) -> Collection[str]:
    return {str(file.path) for each in sent for file in each.files}


def _versions(sent: Sequence[Submission]) -> set[tuple[str, datetime | None]]:
    return {(file.path.name, file.modified) for each in sent for file in each.files}


def _successors(
    sent: Sequence[Submission], earlier: Sequence[Submission], class_list: ClassList
) -> dict[str, str]:
    """By an earlier submission's student, the one in this run who is the same person."""
    ours, theirs = class_list.match(sent), class_list.match(earlier)
    found = {theirs[row].student: ours[row].student for row in ours.keys() & theirs.keys()}
    rules: list[Callable[[Submission], object]] = [
        lambda each: (each.platform, each.id or (each.name, each.section)),
        lambda each: key(each.name) or each.name,
    ]
    for rule in rules:
        new = _alone([each for each in sent if each.student not in found.values()], rule)
        old = _alone([each for each in earlier if each.student not in found], rule)
        for value in new.keys() & old.keys():
            if not _are_namesakes(new[value], old[value]):
                found[old[value].student] = new[value].student
    return found


def _alone(group: Sequence[Submission], rule: Callable[[Submission], object]) -> dict[object, Submission]:
    """By a value that no other has."""
    by_value: dict[object, list[Submission]] = {}
    for each in group:
        by_value.setdefault(rule(each), []).append(each)
    return {value: found[0] for value, found in by_value.items() if len(found) == 1}


def _are_namesakes(first: Submission, second: Submission) -> bool:
    if first.id and second.id and first.platform == second.platform:
        return first.id != second.id
    return bool(first.section and second.section and first.section != second.section)
