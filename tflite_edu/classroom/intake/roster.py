"""Read who is in the class, and tell which submission is whose."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import decoding, tables
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import Table, key

_NAMES = ("student", "full name", "name", "student name", "姓名")
_FIRST, _LAST = ("first name", "given name"), ("last name", "surname", "family name")
_IDS = ("id", "student id", "sis user id", "user id", "id number", "student number", "学号")
_LOGINS = ("sis login id", "login", "username", "email", "email address")
_HEADINGS = {key(name) for name in (*_NAMES, *_FIRST, *_LAST, *_IDS, *_LOGINS)}
_PARTICIPANT = re.compile(r"\D{3,}?(\d+)")


@dataclass(frozen=True)
class Person:
    name: str
    platform: str
    id: str
    aliases: tuple[str, ...]  # Logins and student numbers, after which a file may be named.
    row: int


def read(path: Path, notify: Callable[[str], None]) -> list[Person]:
    if not (people := people_in(read_table(path, notify))):
        raise ClassroomError(f"{path} lists no students")
    return people


def read_table(path: Path, notify: Callable[[str], None]) -> Table:
    def is_header(row: list[str], following: list[str]) -> bool:
        return bool(_HEADINGS & set(map(key, row))) or _is_worksheet(row, following)

    return tables.read(path, is_header, notify)


def _is_worksheet(header: list[str], first: list[str]) -> bool:
    """Moodle's headings are translated, but its rows start with a word and a number."""
    if len(header) < 3 or _PARTICIPANT.fullmatch(header[0]) or not all(header[:3]):
        return False
    return bool(len(header) >= 6 and first and _PARTICIPANT.fullmatch(first[0]))


def platform_of(table: Table) -> str:
    if None not in (table.column("student"), table.column("id"), table.column("section")):
        return "canvas"
    is_translated = table.rows and _is_worksheet(table.header, table.rows[0]) and maximum_column(table)
    return "moodle" if table.column("identifier") is not None or is_translated else ""


def maximum_column(table: Table) -> int | None:
    """In any language, a Moodle worksheet's maximum is the last column with one number for everyone."""
    for at in reversed(range(3, len(table.header))):
        values = {tables.number(row[at]) for row in table.rows}
        if len(values) == 1 and values.pop():
            return at
    return None


def people_in(table: Table) -> list[Person]:
    if not table.header:
        if table.rows and all(re.search(r"[;\t]|,.*,|,\S", row[0]) for row in table.rows):
            raise ClassroomError(
                f"{table.path} has several columns, but none is headed student, name, id, login or email"
            )
        return [
            Person(decoding.printable(row[0]), "", "", (), number) for number, row in enumerate(table.rows)
        ]
    return list(_people(table, platform_of(table)))


def _people(table: Table, platform: str) -> Iterator[Person]:
    def cell(row: list[str], *headings: str) -> str:
        at = table.column(*headings)
        return "" if at is None else re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", " ".join(row[at].split()))

    for number, row in enumerate(table.rows):
        name = cell(row, *_NAMES) or f"{cell(row, *_FIRST)} {cell(row, *_LAST)}".strip()
        if len(table.header) == 1:  # "Last, First" without quotation marks.
            name = name and ", ".join(filter(None, [name, *row[1:]]))
        identifier = cell(row, *_IDS)
        aliases = [cell(row, heading) for heading in (*_IDS, *_LOGINS, *_NAMES[1:])]
        aliases += [alias.partition("@")[0] for alias in aliases if "@" in alias]
        if platform == "moodle":
            at = table.column("identifier") or 0
            participant = _PARTICIPANT.fullmatch(row[at])
            name, identifier = name or row[at + 1], participant[1] if participant else ""
            aliases += [each.partition("@")[0] for each in row if re.fullmatch(r"\S+@\S+", each)]
        if platform == "canvas" and (key(name) == "pointspossible" or not (name or identifier)):
            continue
        if name := name or next(filter(None, [identifier, *aliases]), ""):
            yield Person(decoding.printable(name), platform, identifier, tuple(filter(None, aliases)), number)


def match(people: Sequence[Person], submissions: Sequence[Submission]) -> dict[int, Submission]:
    """Submissions by their owner's row. Where two could be meant, neither is matched."""
    rules: list[tuple[Callable[[Person], Sequence[str]], Callable[[Submission], str]]] = [
        (lambda person: [person.id], lambda each: each.id),
        (lambda person: [person.name], lambda each: each.name),
        (lambda person: [_plain(alias) for alias in person.aliases], lambda each: _plain(each.name)),
        (lambda person: _spellings(person.name), lambda each: key(each.name)),
    ]
    matched: dict[int, Submission] = {}
    for number, (keys_of, key_of) in enumerate(rules):
        taken = {each.student for each in matched.values()}
        owners: dict[str, set[Person]] = defaultdict(set)
        claims: dict[int, list[Submission]] = defaultdict(list)
        for person in people:
            for spelling in keys_of(person):
                if spelling and person.row not in matched:
                    owners[spelling].add(person)
        for each in submissions:
            if each.student not in taken and len(found := owners[key_of(each)]) == 1:
                (person,) = found
                same_site = bool(each.platform) and person.platform == each.platform
                # One site's ids mean nothing on another. On the same site, another id is a namesake's.
                is_user_id = each.platform == "canvas" and not person.platform
                fits = (same_site or is_user_id) if number == 0 else not same_site
                if fits:
                    claims[person.row].append(each)
        matched |= {row: claim[0] for row, claim in claims.items() if len(claim) == 1}
    return matched


def _plain(alias: str) -> str:
    """Excel drops the zeros at the start of a student number."""
    return key(alias).lstrip("0")


def _spellings(name: str) -> list[str]:
    """The name with the family name first and last, wherever that may begin."""
    words = re.split(r"[\s,]+", name)
    return [key("".join(words[at:] + words[:at])) for at in range(len(words))]
