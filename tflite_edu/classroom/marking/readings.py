"""The ways in which a student may have run their cells.

A saved notebook does not record its history: a cell keeps only its last execution count, and a restart
begins the counts again. So there can be more than one reasonable reading.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tflite_edu.classroom.marking.code import CodeCell, SubmittedCode
from tflite_edu.classroom.running.job import JobCell, Program, Tolerance

AS_COUNTED = "run in the order of its execution counts"
FROM_THE_TOP = "run from the top"
_MOST_SUSPECTS = 12


@dataclass(frozen=True, eq=False)
class Reading:
    description: str  # It follows "when".
    program: Program


@dataclass(frozen=True)
class Trouble:
    """What the usual readings met."""

    has_errors: bool
    stopped: Collection[int]  # The cells in which a statement was left out.
    said_correct: Collection[int]  # The checks of failing answers whose saved output says that they passed.


def usual(code: SubmittedCode) -> list[Reading]:
    """As the student ran it, as far as the counts tell, and from the top."""
    everything, ran = _runnable(code)
    readings = [_reading(code, AS_COUNTED, _by_count(ran)), _reading(code, FROM_THE_TOP, everything)]
    return _distinct(readings, [])


def unusual(code: SubmittedCode, trouble: Trouble) -> list[Reading]:
    """Those to try for an answer that the usual ones fail, the likeliest first."""
    everything, ran = _runnable(code)
    orders = {AS_COUNTED: _by_count(ran), FROM_THE_TOP: everything}
    readings = [
        _reading(code, f"{FROM_THE_TOP} without the cells that were never run", ran),
        _reading(
            code, "run without leftover starters, and with answers in text cells", _tidied(code, everything)
        ),
    ]
    for order, cells in orders.items():
        rest = [cell for cell in cells if cell.number not in trouble.stopped]
        readings.append(_reading(code, f"{order} without the cells that were stopped", rest))
    if trouble.stopped or trouble.has_errors:
        # Any error may follow from a statement that was left out, or be one that the student never met.
        tolerance: Tolerance = "all" if trouble.stopped or trouble.said_correct else "foreign"
        for order, cells in [(AS_COUNTED, orders[AS_COUNTED]), (FROM_THE_TOP, _tidied(code, everything))]:
            readings.append(_reading(code, "its cells go on after a statement fails", cells, tolerance))
            readings.append(_reading(code, f"{order} twice over", cells, tolerance, twice=True))
    if trouble.said_correct:  # So some order worked. Its cells may have been run again, or before a restart.
        for suspect in _nearest(ran, trouble.said_correct):
            for order, cells in [(AS_COUNTED, orders[AS_COUNTED]), (FROM_THE_TOP, ran)]:
                rest = [cell for cell in cells if cell is not suspect]
                readings.append(
                    _reading(code, f"{order}, leaving out cell {suspect.number}", rest, "all", twice=True)
                )
    return _distinct(readings, usual(code))


def _nearest(cells: Sequence[CodeCell], checks: Collection[int]) -> list[CodeCell]:
    others = [cell for cell in cells if cell.number not in checks]
    return sorted(others, key=lambda cell: min(abs(cell.number - check) for check in checks))[:_MOST_SUSPECTS]


def _runnable(code: SubmittedCode) -> tuple[list[CodeCell], list[CodeCell]]:
    """The cells that can run, and those of them that did."""
    everything = [cell for cell in code.cells if cell.source.is_code and cell.parsed.lines]
    return everything, [cell for cell in everything if cell.source.count is not None]


def _by_count(cells: Sequence[CodeCell]) -> list[CodeCell]:
    return sorted(cells, key=lambda cell: cell.source.count or 0)


def _tidied(code: SubmittedCode, cells: Sequence[CodeCell]) -> list[CodeCell]:
    kept = {cell.number for cell in cells}
    for exercise in code.exercises:
        edited = [cell for cell in code.edited_homes(exercise) if cell.parsed.lines]
        if edited:
            kept -= {cell.number for cell in cells if cell.is_starter(exercise)}
        if not any(cell.source.is_code for cell in edited):
            kept |= {cell.number for cell in edited}
    return [cell for cell in code.cells if cell.number in kept]


def _reading(
    code: SubmittedCode,
    description: str,
    cells: Sequence[CodeCell],
    tolerance: Tolerance = "none",
    twice: bool = False,
) -> Reading:
    program = Program(
        cells=[
            JobCell(
                number=cell.number,
                text=cell.parsed.python,
                count=cell.source.count,
                saved_error=cell.source.saved_error,
            )
            for cell in cells
        ],
        modules=code.modules,
        unchecked=[each.name for each in code.exercises if not any(cell.checks(each) for cell in cells)],
        tolerance=tolerance,
        twice=twice,
    )
    return Reading(description, program)


def _distinct(readings: Sequence[Reading], known: Sequence[Reading]) -> list[Reading]:
    found: list[Reading] = []
    for reading in readings:
        if reading.program["cells"] and all(reading.program != each.program for each in [*known, *found]):
            found.append(reading)
    return found
