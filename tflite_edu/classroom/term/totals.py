"""A student's total for the term, as a percentage."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import names
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.term.linking import TermStudent
from tflite_edu.classroom.term.sheets import GradedAssignment
from tflite_edu.common.words import listed

_COUNTS_AS_0 = ("missing", "not listed")


@dataclass(frozen=True)
class TermGrade:
    """Its dictionaries go by assignment."""

    student: TermStudent
    percents: dict[str, float]  # Those that are known, with 0 for missing work.
    absences: dict[str, str]  # Why the student has no mark of their own.
    dropped: list[str]
    so_far: float | None  # Of those that are known.
    is_pending: bool

    @property
    def missed(self) -> list[str]:
        return [name for name, why in self.absences.items() if why in _COUNTS_AS_0]

    @property
    def total(self) -> float | None:
        return None if self.is_pending or self.so_far is None else _rounded(self.so_far)

    def cells(self, names: Iterable[str]) -> list[str]:
        """For these assignments, and then the total."""
        parts = {name: "excused" if why == "excused" else "pending" for name, why in self.absences.items()}
        parts |= {name: spell(_rounded(percent)) for name, percent in self.percents.items()}
        return [
            *(parts[name] for name in names),
            spell(self.total) or ("pending" if self.is_pending else "excused"),
        ]

    @property
    def notes(self) -> list[str]:
        found = [f"{name} is {why}" for name, why in self.absences.items()]
        found += [f"{name} is dropped" for name in self.dropped]
        if self.student.may_be:
            found.append(f"may be the same person as {listed(self.student.may_be)}")
        return found


def _rounded(percent: float) -> float:
    """A half goes up, as it does in a spreadsheet."""
    return round(percent + 1e-9, 2)


def weights(sheets: Sequence[GradedAssignment], given: Sequence[tuple[str, float]]) -> dict[str, float]:
    """Each of `given` has the name of an assignment or of its folder, or none has and they are in order."""
    if given and not any(name for name, _ in given):
        if len(given) != len(sheets):
            raise ClassroomError(f"--weights gives {len(given)} numbers for {len(sheets)} assignments")
        given = [(sheet.name, weight) for sheet, (_, weight) in zip(sheets, given)]
    known = names.Names(
        [(sheet.name, sheet.name) for sheet in sheets],
        [(sheet.folder.resolve().name, sheet.name) for sheet in sheets],
    )
    found = {sheet.name: 1.0 for sheet in sheets}
    found |= {known.find(name, "--weights", "assignment"): weight for name, weight in given}
    if not any(found.values()):
        raise ClassroomError("--weights: at least one must be above 0")
    return found


def of(student: TermStudent, weights: Mapping[str, float], drop_lowest: int) -> TermGrade:
    """Excused work is left out, and is not one of the dropped. One assignment always stays."""
    percents, absences = {}, {}
    for name in weights:
        if (row := student.rows.get(name)) and row.percent is not None:
            percents[name] = row.percent
            continue
        absences[name] = row.absence if row else "not listed"
        if absences[name] in _COUNTS_AS_0:
            percents[name] = 0
    # Of two equal marks, dropping the heavier helps more.
    ranked = sorted(
        filter(weights.get, percents), key=lambda name: (round(percents[name], 6), -weights[name])
    )
    waits = any(weights[name] and name not in percents and why != "excused" for name, why in absences.items())
    dropped = [] if waits else ranked[: min(drop_lowest, max(len(ranked) - 1, 0))]
    counting = ranked[len(dropped) :]
    mean = None
    if counting:
        mean = sum(percents[name] * weights[name] for name in counting) / sum(
            map(weights.__getitem__, counting)
        )
    return TermGrade(student, percents, absences, dropped, mean, is_pending=waits or bool(student.may_be))
