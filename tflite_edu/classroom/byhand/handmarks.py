"""The marks and rubrics that the markers' entries come to."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tflite_edu.classroom.byhand.log import LogEntry

Rubric = Mapping[str, tuple[float, str]]
AUTHOR = "the exercise's file"


@dataclass(frozen=True)
class HandMark:
    earned: Sequence[tuple[float, str]]  # Items of the rubric.
    missed: Sequence[tuple[float, str]]  # Those that would have earned points.
    adjust: float
    comment: str
    seen: float | None
    id: str
    rivals: Sequence[str] = ()  # The markers who disagree, with the one whose mark counts last.
    has_lost_items: bool = False
    out_of: float | None = None  # The exercise's points at the time, unless the mark is scaled with them.

    @property
    def change(self) -> float:
        return sum(points for points, _ in self.earned) + self.adjust

    def score(self, automatic: float, most: float) -> float:
        return min(max(round(automatic + self.change, 4), 0), most)

    def doubts(self, share: float | None, points: float) -> list[str]:
        found = []
        if self.rivals:
            found.append(f"marked differently by {' and '.join(self.rivals)}, and the later mark counts")
        if self.change and share != self.seen:
            found.append(
                "its automatic mark has changed since it was adjusted, and the adjustment still counts"
            )
        if self.out_of not in (None, points):
            found.append(
                f"it was marked out of {self.out_of:g}, and the points given in the page are not scaled"
            )
        if self.has_lost_items:
            found.append("it has an item that is not in the rubric, which counts as 0")
        return found


class HandMarks:
    def __init__(self, entries: Iterable[LogEntry] = (), rubrics: Mapping[str, Rubric] | None = None) -> None:
        """`rubrics` are the authors', by exercise."""
        given = [
            _authors_item(exercise, name, *item)
            for exercise, rubric in (rubrics or {}).items()
            for name, item in rubric.items()
        ]
        everything = [*given, *sorted(entries, key=lambda entry: (entry.at, entry.id))]
        replaced = {name for entry in everything for name in entry.replaces}
        self._standing: dict[tuple[str, str], dict[str, list[LogEntry]]] = defaultdict(dict)
        for entry in everything:  # An item keeps its place when it is changed.
            standing = self._standing[entry.exercise, entry.kind].setdefault(entry.subject, [])
            if entry.id not in replaced:
                standing.append(entry)

    def standing(self, exercise: str, kind: str) -> Mapping[str, Sequence[LogEntry]]:
        """By subject, the entries that nothing replaces. The last counts."""
        return {name: found for name, found in self._standing.get((exercise, kind), {}).items() if found}

    def rubric(self, exercise: str) -> Rubric:
        values = {name: found[-1].value for name, found in self.standing(exercise, "item").items()}
        return {name: (value["points"], value["text"]) for name, value in values.items() if value}

    def of(self, exercise: str, key: str) -> HandMark | None:
        found = self._standing.get((exercise, "mark"), {}).get(key, [])
        # One marker's taking a mark back does not undo another's that they had not seen.
        marks = [entry for entry in found if entry.gives_a_mark]
        return (
            self.resolved(marks[-1], [each.by for each in marks] if disagree(marks) else [])
            if marks
            else None
        )

    def resolved(self, entry: LogEntry, rivals: Sequence[str] = ()) -> HandMark:
        assert entry.value is not None
        rubric, chosen = self.rubric(entry.exercise), entry.value["items"]
        items = self.standing(entry.exercise, "item")
        is_authors = all(items[name][-1].by == AUTHOR for name in chosen if name in items)
        return HandMark(
            earned=[item for name, item in rubric.items() if name in chosen],
            missed=[item for name, item in rubric.items() if name not in chosen and item[0] > 0],
            adjust=entry.value["adjust"],
            comment=entry.value["comment"],
            seen=entry.value["seen"],
            id=entry.id,
            rivals=rivals,
            has_lost_items=not set(chosen) <= set(items),
            out_of=None if is_authors and not entry.value["adjust"] else entry.value["out_of"],
        )

    def disputed_items(self, exercise: str) -> list[Sequence[LogEntry]]:
        return [found for found in self.standing(exercise, "item").values() if disagree(found)]


def disagree(entries: Sequence[LogEntry]) -> bool:
    return any(entry.value != entries[0].value for entry in entries)


def _authors_item(exercise: str, name: str, points: float, text: str) -> LogEntry:
    """Its id follows its contents, so a change in the file and one in the page show as a conflict."""
    digest = hashlib.sha256(repr((exercise, name, float(points), text)).encode()).hexdigest()[:16]
    return LogEntry(digest, AUTHOR, "", exercise, "item", name, (), {"points": points, "text": text})
