"""Find the students whose id or name is a part of a file's name, as in `2027001_张伟` or `ama-quill-hw1`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from tflite_edu.classroom.intake import layout
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.tables import key

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"  # Each of these is a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_CHINESE_FOR_WORK = re.compile(r"第.{1,2}[次章周]|作业|实验|副本|最终版?|[的班]")
_FOUND = "\0"
_ONE_MORE_CHARACTER = re.compile(
    rf"(?<![{_UNSPACED}])[{_UNSPACED}]{_FOUND}|{_FOUND}[{_UNSPACED}](?![{_UNSPACED}])"
)

Certainty = Literal["sure", "likely", "unclear"]


@dataclass(frozen=True)
class Mentioned:
    people: list[Person]  # Just one, unless it is unclear.
    certainty: Certainty


@dataclass(frozen=True)
class _Mention:
    person: Person
    places: frozenset[int]  # Of its characters.


class Mentions:
    def __init__(self, people: Sequence[Person], titles: Collection[str]) -> None:
        self._titles = titles
        self._by_name: dict[str, set[Person]] = defaultdict(set)
        self._by_id: dict[str, set[Person]] = defaultdict(set)
        for person in people:
            for spelling in filter(None, person.spellings):
                self._by_name[spelling].add(person)
            for alias in person.aliases:
                if key(alias) and key(alias) not in person.spellings:
                    for spelling in (key(alias), " ".join(map(key, _WORD.findall(alias)))):
                        self._by_id[spelling.lstrip("0")].add(person)

    def of(self, name: str) -> Mentioned:
        """It is sure with both an id and a name, or with one and nothing but the usual words for work."""
        text = _DATE.sub(" ", unicodedata.normalize("NFKC", name))
        ids, names = self._found(text)
        # An id tells namesakes apart, and 张伟明 from the 张伟 in that name.
        owners = {each.person for each in ids}
        confirmed = [each for each in names if each.person in owners]
        others = [each for each in names if not any(each.places <= own.places for own in confirmed)]
        people = owners | {each.person for each in others}
        if people and (first := re.match(r"\d\d?(?!\d)", text)):  # Too short to go by, but it may disagree.
            holders = self._by_id.get(first[0].lstrip("0"), set())
            people |= set() if holders & people else holders
        found = sorted(people, key=lambda person: person.row)
        if len(found) != 1:
            return Mentioned(found, "unclear")
        places = {at for each in [*ids, *names] for at in each.places}
        rest = "".join(_FOUND if at in places else letter for at, letter in enumerate(text))
        rest = _CHINESE_FOR_WORK.sub(" ", rest)
        titles = [_CHINESE_FOR_WORK.sub(" ", title) for title in self._titles]
        if confirmed or not layout.personal_part(rest, titles):
            return Mentioned(found, "sure")
        return Mentioned(found, "unclear" if not ids and _ONE_MORE_CHARACTER.search(rest) else "likely")

    def _found(self, text: str) -> tuple[list[_Mention], list[_Mention]]:
        """The ids and the names that are made of whole words. The 1 of `作业1` is nobody's id."""
        words = list(_WORD.finditer(text))
        keys = [key(word[0]) for word in words]
        ids: list[_Mention] = []
        names: list[_Mention] = []
        for first in range(len(words)):
            for last in range(first, len(words)):
                part = keys[first : last + 1]
                with_id = self._by_id.get(" ".join(part).lstrip("0"), set())
                with_name = self._by_name.get("".join(part), set())
                if (with_id or with_name) and layout.personal_part("".join(part), self._titles):
                    places = frozenset(range(words[first].start(), words[last].end()))
                    ids += [_Mention(person, places) for person in with_id]
                    names += [_Mention(person, places) for person in with_name]
        return ids, names
