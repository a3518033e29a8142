"""Tell which rows of several assignments are one student's.

Names change with the platform and the roster, and Moodle numbers the class anew for each assignment.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake.matching import alias_key
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.tables import key
from tflite_edu.classroom.term.sheets import GradedAssignment, SheetRow


@dataclass(eq=False)
class TermStudent:
    name: str
    known_as: list[Person]
    rows: dict[str, SheetRow] = field(default_factory=dict)  # By assignment.
    may_be: list[str] = field(default_factory=list)  # Others whose work may be this student's.

    def keys(self, rule: Callable[[Person], Iterable[str]]) -> set[str]:
        return {each for person in self.known_as for each in rule(person) if each}


def _canvas_id(person: Person) -> list[str]:
    return [person.id] if person.platform == "canvas" else []


def _emails(person: Person) -> list[str]:
    return [alias.casefold() for alias in person.aliases if "@" in alias]


def lasting_aliases(person: Person) -> list[str]:
    """Without Moodle's label, such as "Participant 7", which is one assignment's."""
    label = re.compile(rf"[^@]*\D{re.escape(person.id)}" if person.platform == "moodle" else "")
    return [alias for alias in person.aliases if alias != person.name and not label.fullmatch(alias)]


def _logins(person: Person) -> list[str]:
    """A short number may be one list's own."""
    return [each for each in map(alias_key, lasting_aliases(person)) if len(each) > 4 or each.isalpha()]


def _names(person: Person) -> list[str]:
    return [person.name] if not key(person.name) else person.spellings


def _any(person: Person) -> list[str]:
    """A file may be named after a login."""
    return [*_logins(person), *_names(person), alias_key(person.name)]


def link(sheets: Sequence[GradedAssignment], roster: Sequence[Person]) -> list[TermStudent]:
    """The roster's students come first, under its names. Where two could be meant, neither is linked."""
    students = [TermStudent(person.name, [person]) for person in roster]
    for sheet in sheets:
        new = [TermStudent(row.student, [row.person], {sheet.name: row}) for row in sheet.rows]
        for rule in (_canvas_id, _emails, _logins, lambda person: [person.name], _names, _any):
            free = [each for each in students if sheet.name not in each.rows]
            for student, row in _pairs(free, new, rule):
                student.rows |= row.rows
                student.known_as += row.known_as
                new.remove(row)
        if students and len(new) == len(sheet.rows) > 1:
            raise ClassroomError(
                f"nobody in {sheet.folder} is among the other students. If it was marked blind, grade a "
                "download that has the names, with --forget submissions; otherwise pass --roster"
            )
        students += new
    _tell_apart(students)
    _note_doubts(students)
    return students


def _pairs(
    known: Sequence[TermStudent], new: Sequence[TermStudent], rule: Callable[[Person], Iterable[str]]
) -> list[tuple[TermStudent, TermStudent]]:
    holders: dict[str, set[TermStudent]] = defaultdict(set)
    for student in known:
        for each in student.keys(rule):
            holders[each].add(student)
    claims: dict[TermStudent, list[TermStudent]] = defaultdict(list)
    for row in new:
        found = {student for each in row.keys(rule) for student in holders[each] if _may_link(student, row)}
        if len(found) == 1:
            claims[found.pop()].append(row)
    return [(student, rows[0]) for student, rows in claims.items() if len(rows) == 1]


def _differ(first: TermStudent, second: TermStudent, rule: Callable[[Person], Iterable[str]]) -> bool:
    ours, theirs = first.keys(rule), second.keys(rule)
    return bool(ours and theirs and not ours & theirs)


def _may_link(first: TermStudent, second: TermStudent) -> bool:
    """Two platforms may have two addresses for one person."""
    platforms = [{person.platform for person in each.known_as} for each in (first, second)]
    has_other_address = bool(platforms[0] & platforms[1]) and _differ(first, second, _emails)
    return not (has_other_address or _differ(first, second, _canvas_id))


def _tell_apart(students: Sequence[TermStudent]) -> None:
    taken: set[str] = set()
    for student in students:
        while student.name in taken:
            student.name += f" ({student.known_as[0].id or next(iter(student.rows), 'roster')})"
        taken.add(student.name)


def _note_doubts(students: Sequence[TermStudent]) -> None:
    """Two who never meet in one assignment, and have much the same name."""
    most = max((len(each.rows) for each in students), default=0)
    partial = [each for each in students if len(each.rows) < most or most == 1]
    for first in partial:
        for second in partial:
            if (
                first is second
                or first.rows.keys() & second.rows.keys()
                or _differ(first, second, _canvas_id)
            ):
                continue
            if (first.rows or second.rows) and _are_alike(first, second):
                first.may_be.append(second.name)


def _are_alike(first: TermStudent, second: TermStudent) -> bool:
    """Letters may be mistyped. Names that differ only in their digits are two people's."""
    return any(
        ours == theirs or re.sub(r"\d", "", ours) != re.sub(r"\d", "", theirs)
        for ours in first.keys(_names)
        for theirs in difflib.get_close_matches(ours, second.keys(_names), cutoff=0.9)
    )
