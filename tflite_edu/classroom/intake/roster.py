"""Read who is in the class, from a list or from a Canvas or Moodle sheet."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import decoding, tables
from tflite_edu.classroom.intake.tables import Table, key

_NAMES = ("student", "full name", "name", "student name", "姓名")
_FIRST, _LAST = ("first name", "given name"), ("last name", "surname", "family name")
_IDS = ("canvas user id", "id", "student id", "sis user id", "user id", "id number", "student number", "学号")
_LOGINS = ("sis login id", "login", "login id", "username", "email", "email address", "anonymous id")
_GROUPS = ("group", "group name", "team", "team name", "小组")
NAMING_COLUMNS = (*_IDS, *_LOGINS, *_NAMES, *_GROUPS)  # The surest first.
_HEADINGS = {key(name) for name in (*_NAMES, *_FIRST, *_LAST, *_IDS, *_LOGINS, "identifier")}
_PARTICIPANT = re.compile(r"\D{3,}?(\d+)")


@dataclass(frozen=True)
class Person:
    name: str
    platform: str
    id: str
    aliases: tuple[str, ...]  # Logins and student numbers, after which a file may be named.
    row: int
    groups: tuple[str, ...] = ()  # The name of their group. In a translated sheet, the cells that may be it.

    @property
    def spellings(self) -> list[str]:
        """As keys, the name with the family name first and last, wherever that may begin."""
        words = re.split(r"[\s,]+", self.name)
        return [key("".join(words[at:] + words[:at])) for at in range(len(words))]

    def could_be(self, name: str) -> bool:
        """Whether a platform may have written this for them. It may add or leave out a part of a name."""
        ours, theirs = key(self.name), key(name)
        if self.platform == "moodle" and theirs.rstrip("0123456789") + self.id in map(key, self.aliases):
            return True  # As "Participant", where marking is blind.
        holds_ours = all(key(word) in theirs for word in re.split(r"[\s,]+", self.name))
        return holds_ours or all(key(word) in ours for word in re.split(r"[\s,_]+", name))


def read(path: Path, notify: Callable[[str], None]) -> list[Person]:
    if not (people := people_in(read_table(path, notify))):
        raise ClassroomError(f"{path} lists no students")
    return people


def read_table(path: Path, notify: Callable[[str], None], verbatim: bool = False) -> Table:
    def is_header(row: list[str], following: list[str]) -> bool:
        return bool(_HEADINGS & set(map(key, row))) or _is_worksheet(row, following)

    return tables.read(path, is_header, notify, verbatim)


def _is_worksheet(header: list[str], first: list[str]) -> bool:
    """Moodle's headings are translated, but its rows start with a word and a number."""
    if len(header) < 3 or _PARTICIPANT.fullmatch(header[0]) or not all(header[:3]):
        return False
    return bool(len(header) >= 6 and first and _PARTICIPANT.fullmatch(first[0]))


def platform_of(table: Table) -> str:
    if None not in (table.column("student", "last name"), table.column("id"), table.column("section")):
        return "canvas"
    is_translated = table.rows and _is_worksheet(table.header, table.rows[0]) and maximum_column(table)
    return "moodle" if table.column("identifier") is not None or is_translated else ""


def maximum_column(table: Table) -> int | None:
    """In any language, a Moodle worksheet's maximum is the last column with one number for everyone."""
    for at in reversed(range(3, len(table.header))):
        values = {tables.number(row[at]) for row in table.rows}
        if len(values) == 1 and values.pop():
            return at
    return scale_column(table)


def scale_column(table: Table) -> int | None:
    """In place of the maximum, it lists the grades, one a line. Comments, which may too, come later."""
    for at in range(3, len(table.header) - 3):
        values = {row[at] for row in table.rows}
        if len(values) == 1 and "\n" in values.pop():
            return at
    return table.column("scale")


def people_in(table: Table) -> list[Person]:
    if not table.header:
        if table.rows and all(re.search(r"[;\t]|,.*,|,\S", row[0]) for row in table.rows):
            raise ClassroomError(
                f"{table.path} has several columns, but none is headed student, name, id, login or email"
            )
        return [
            Person(decoding.printable(row[0]), "", "", (), number) for number, row in enumerate(table.rows)
        ]
    platform = "canvas" if table.column("canvas user id") is not None else platform_of(table)
    return list(_people(table, platform))


def _people(table: Table, platform: str) -> Iterator[Person]:
    def cell(row: list[str], *headings: str) -> str:
        at = table.column(*headings)
        return "" if at is None else re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", " ".join(row[at].split()))

    is_translated = platform == "moodle" and table.column("identifier") is None
    grade_column = (maximum_column(table) or 0) - 1 if is_translated else 0
    for number, row in enumerate(table.rows):
        name = cell(row, *_NAMES) or f"{cell(row, *_FIRST)} {cell(row, *_LAST)}".strip()
        if len(table.header) == 1:  # "Last, First" without quotation marks.
            name = name and ", ".join(filter(None, [name, *row[1:]]))
        identifier, groups = cell(row, *_IDS), [cell(row, *_GROUPS)]
        aliases = [cell(row, heading) for heading in (*_IDS, *_LOGINS, *_NAMES[1:])]
        if platform == "moodle":
            label = row[table.column("identifier") or 0]
            participant = _PARTICIPANT.fullmatch(label)
            identifier = participant[1] if participant else ""
            aliases = [each for each in aliases if each != label or not participant]
            aliases += [label, *(each for each in row if re.fullmatch(r"\S+@\S+", each))]
            if is_translated:  # Identifier, [name], [e-mail], status, [group], [marker], grade.
                name = name or (row[1] if grade_column > 2 else "")
                groups = row[max(2, grade_column - 2) : grade_column]
            name = name or label
        aliases += [alias.partition("@")[0] for alias in aliases if "@" in alias]
        if platform == "canvas" and (key(name) == "pointspossible" or not (name or identifier)):
            continue
        if name := name or next(filter(None, [identifier, *aliases]), ""):
            known = tuple(dict.fromkeys(filter(None, aliases)))
            yield Person(
                decoding.printable(name), platform, identifier, known, number, tuple(filter(None, groups))
            )
