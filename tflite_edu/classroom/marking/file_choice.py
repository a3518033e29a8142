"""Choose which of a student's files to mark: the newest that holds any work."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import PurePosixPath

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import cells, decoding, layout, sources
from tflite_edu.classroom.intake.reasons import Reason
from tflite_edu.classroom.intake.sources import SubmittedFile
from tflite_edu.classroom.intake.tables import key
from tflite_edu.classroom.marking.code import SubmittedCode
from tflite_edu.classroom.marking.english import listed

_SAME_MOMENT = timedelta(seconds=1)
_MAY_BE_COPIED_TOGETHER = timedelta(seconds=60)
_MOST_FILES = 200


@dataclass(frozen=True)
class _Candidate:
    file: SubmittedFile
    upload: SubmittedFile  # The zip that holds it, or the file itself.
    neighbours: Sequence[SubmittedFile]


@dataclass
class ChosenWork:
    """`upload` dates the work, and `path` may lead into it."""

    upload: SubmittedFile
    path: PurePosixPath
    code: SubmittedCode | None = None
    problem: str = ""  # Why there is no code.
    flags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def choose(assignment: Assignment, files: Sequence[SubmittedFile], owner: str) -> ChosenWork:
    """Failing a file with work in it, one that is this assignment. `files` is not empty."""
    candidates = list(_candidates(files))[:_MOST_FILES]
    tried: list[tuple[_Candidate, ChosenWork]] = []
    for candidate in candidates:
        tried.append((candidate, _read(assignment, candidate)))
        if (code := tried[-1][1].code) and code.is_edited:
            break
    chosen, choice = max(tried, key=lambda pair: (_merit(pair[1]), pair[0].file.looks_like_work))
    if choice.code:
        choice.flags += _passed_over(tried[: tried.index((chosen, choice))], choice.code)
        choice.flags += _rivals(assignment, candidates[len(tried) :], chosen, choice.code, owner)
    if chosen.upload.kept_from:
        choice.notes.append(f"kept from {PurePosixPath(chosen.upload.kept_from).name}")
        if any(not file.kept_from and file.looks_like_work for file in files) and not choice.flags:
            choice.flags.append(
                f"graded {chosen.file.path.name} from an earlier run, which is newer than this run's"
            )
    if others := list(
        dict.fromkeys(each.file.path.name for each in candidates if each.file.path != chosen.file.path)
    ):
        choice.notes.append(f"also sent: {listed(others)}")
    return choice


def _merit(choice: ChosenWork) -> int:
    return 0 if not choice.code else 2 if choice.code.is_edited else 1


def newest_first(files: Sequence[SubmittedFile]) -> list[SubmittedFile]:
    """Canvas numbers its uploads. Other files go by their dates, and by their copy numbers if those tie."""
    if all(file.attachment for file in files):
        return sorted(files, key=lambda file: file.attachment, reverse=True)
    left, ordered = sorted(files, key=_date, reverse=True), []
    while left:
        tied = [file for file in left if _date(left[0]) - _date(file) < _SAME_MOMENT]
        ordered += sorted(tied, key=lambda file: (not file.kept_from, _copy_number(file)), reverse=True)
        left = left[len(tied) :]
    return ordered


def _date(file: SubmittedFile) -> datetime:
    return file.modified or datetime.min


def _copy_number(file: SubmittedFile) -> int:
    copy = re.search(r"(?:-| ?\()(\d{1,3})\)?$", file.path.stem)
    return int(copy[1]) if copy else 0


def _candidates(files: Sequence[SubmittedFile], depth: int = 0) -> Iterator[_Candidate]:
    likeliest = sorted(files, key=lambda file: (not file.looks_like_work, file.path.suffix != ".ipynb"))
    for file in newest_first(likeliest[:_MOST_FILES]):
        if not file.is_zip or depth == 2:
            yield _Candidate(file, file, files)
            continue
        try:
            inner = sources.inside(file)
            if not inner:
                raise Ungradable(Reason.EMPTY_ZIP)
        except Ungradable as problem:
            yield _Candidate(replace(file, read=sources.unreadable(str(problem))), file, ())
        else:
            yield from (replace(each, upload=file) for each in _candidates(inner, depth + 1))


def _read(assignment: Assignment, candidate: _Candidate) -> ChosenWork:
    choice, file = ChosenWork(candidate.upload, candidate.file.path), candidate.file
    try:
        found = cells.read(file.path.name, file.read())
        code = SubmittedCode(found, assignment, _modules(candidate, "\n".join(cell.text for cell in found)))
        if not code.has_answers:
            raise Ungradable(Reason.NO_ANSWERS)
        choice.code = code
    except Ungradable as problem:
        choice.problem = str(problem)
    return choice


def _modules(candidate: _Candidate, text: str) -> dict[str, str]:
    """The Python files beside this one that it imports or runs, and those that they do."""
    beside = [
        file
        for file in newest_first(candidate.neighbours)
        if file.path.parent == candidate.file.path.parent and file is not candidate.file
        if re.fullmatch(r"\w{1,100}\.py", file.name)
    ]
    found: dict[str, str] = {}
    texts = [text]
    for text in texts:
        for file in beside:
            if file.name not in found and re.search(rf"(import|from|%run)\b.*\b{file.name[:-3]}\b", text):
                with contextlib.suppress(Ungradable):
                    data = file.read()[: cells.LONGEST_CODE]
                    found[file.name] = decoding.decode(data, decoding.encoding_of(data))
                    texts.append(found[file.name])
    return found


def _passed_over(newer: Sequence[tuple[_Candidate, ChosenWork]], code: SubmittedCode) -> list[str]:
    """A script without any answer is taken for a helper."""
    names = [
        each.file.path.name
        for each, choice in newer
        if each.file.looks_like_work and each.file.name not in code.modules
        if not (each.file.path.suffix == ".py" and choice.problem == Reason.NO_ANSWERS)
    ]
    return [f"graded an earlier file, since {names[0]} has no readable work"] if names else []


def _rivals(
    assignment: Assignment, older: Sequence[_Candidate], chosen: _Candidate, code: SubmittedCode, owner: str
) -> list[str]:
    """Other work that may be someone else's, may be newer, or answers what this file does not hold."""
    lacking = [exercise for exercise in assignment.checked if not code.homes(exercise)]
    for each in older[:20]:
        if each.file.name in code.modules or each.upload.kept_from != chosen.upload.kept_from:
            continue
        is_anothers, is_close = _may_be_anothers(each, chosen, assignment, owner), _is_close(each, chosen)
        other = _read(assignment, each).code if is_anothers or is_close or lacking else None
        if other and other.is_edited and other.work != code.work:
            graded = f"graded {chosen.file.path.name}, but {each.file.path.name} holds other answers"
            if is_anothers:
                is_in_zip = each.upload is chosen.upload
                advice = "grade the zip itself, or unpack it" if is_in_zip else "pass --folders sections"
                return [f"{graded}; if that is another student's, {advice}"]
            if is_close:
                return [f"{graded}, and their dates are too close to tell which is newer"]
            if names := [exercise.name for exercise in lacking if other.edited_homes(exercise)]:
                return [f"{graded} ({listed(names)}), and only one file counts"]
    return []


def _may_be_anothers(first: _Candidate, second: _Candidate, assignment: Assignment, owner: str) -> bool:
    """Whether their paths name two people. Canvas itself says who uploaded a file."""
    paths = [" ".join(each.file.path.with_suffix("").parts) for each in (first, second)]
    names = {layout.personal_part(path, assignment.titles) for path in paths}
    return len(names) == 2 and key(owner) not in names and not second.upload.attachment


def _is_close(first: _Candidate, second: _Candidate) -> bool:
    one, other = (first.file, second.file) if first.upload is second.upload else (first.upload, second.upload)
    return not one.attachment and abs(_date(one) - _date(other)) < _MAY_BE_COPIED_TOGETHER
