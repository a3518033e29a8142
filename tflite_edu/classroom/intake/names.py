"""Find the student, group or exercise that a name in an instructor's sheet stands for."""

import difflib
from collections.abc import Callable, Iterable, Sequence

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake.matching import alias_key
from tflite_edu.classroom.intake.submissions import Submission


class Names:
    """Finds what a name stands for. Each list pairs names with their meanings, and the likeliest is first."""

    def __init__(self, *lists: Iterable[tuple[str, str]]) -> None:
        self._lists = [[pair for pair in each if pair[0]] for each in lists]

    def find(self, given: str, where: str, kind: str, otherwise: str = "") -> str:
        spellings: list[Callable[[str], str]] = [str, alias_key]
        for spelt in spellings:
            wanted = spelt(given)
            for pairs in self._lists if wanted else []:
                meanings = sorted({meaning for name, meaning in pairs if spelt(name) == wanted})
                if len(meanings) > 1:
                    raise ClassroomError(
                        f"{where}: {given!r} could be {' or '.join(map(repr, meanings[:5]))}"
                    )
                if meanings:
                    return meanings[0]
        known = dict(pair for pairs in reversed(self._lists) for pair in pairs)
        close = difflib.get_close_matches(given, known, 1)
        advice = f"; did you mean {known[close[0]].strip()!r}?" if close else otherwise
        raise ClassroomError(f"{where}: no {kind} is named {given!r}{advice}")


def of_exercises(ids: Iterable[str]) -> Names:
    return Names([(name, each) for each in ids for name in (each, each.rpartition(".")[2])])


class StudentNames:
    def __init__(self, students: Sequence[Submission]) -> None:
        self._has_roster = any(each.person for each in students)
        self._names = Names(
            [(each.student, each.student) for each in students],
            [(alias, each.student) for each in students for alias in aliases(each)],
            [(each.group, self.of(each)[0]) for each in students if each.group],
            [(file.path.stem, each.student) for each in students for file in each.files[:1]],
        )

    def owner(self, given: str, where: str) -> str:
        advice = "" if self._has_roster else "; for one who has handed nothing in, pass --roster"
        return self._names.find(given, where, "student", advice)

    @staticmethod
    def is_group(owner: str) -> bool:
        return owner.startswith(" ")

    @staticmethod
    def of(member: Submission) -> tuple[str, str]:
        """The owners whose rows apply: the group, and then the student. No name starts with a space."""
        return f" {member.group}", member.student


def aliases(submission: Submission) -> list[str]:
    person = submission.person
    on_roster = [person.name, person.id, *person.aliases, *person.spellings] if person else []
    return [submission.name, submission.id, *on_roster]
