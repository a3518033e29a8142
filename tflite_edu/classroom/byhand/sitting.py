"""One marker's work on a folder: what the page shows, what it saves, and sharing the work out."""

import dataclasses
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tflite_edu.classroom.byhand import answers, handmarks, log
from tflite_edu.classroom.byhand.answers import ClassAnswer, ClassAnswers, QuestionToMark
from tflite_edu.classroom.byhand.handmarks import HandMarks
from tflite_edu.classroom.byhand.log import LogEntry
from tflite_edu.classroom.errors import ClassroomError


@dataclass(frozen=True)
class MarkingProgress:
    unmarked: int  # Students' written answers.
    conflicts: int


@dataclass(frozen=True)
class MarkingSitting:
    """It reads the files anew each time, since others may be marking or grading in the same folder."""

    out: Path
    marker: str
    share: tuple[int, int] = (1, 1)
    hide_names: bool = False

    def _read(self) -> tuple[ClassAnswers, HandMarks]:
        work = answers.load(self.out).narrowed(self.share, self.hide_names)
        rubrics = {question.id: question.rubric for question in work.questions}
        return work, HandMarks(log.read(log.paths(self.out), work.assignment), rubrics)

    def progress(self) -> MarkingProgress:
        work, marks = self._read()
        each = [_progress(question, marks) for question in work.questions]
        return MarkingProgress(sum(one.unmarked for one in each), sum(one.conflicts for one in each))

    def view(self, exercise: str) -> dict[str, Any]:
        """All that the page shows of one question. For an unknown id, it is the first that needs a person."""
        work, marks = self._read()
        if not work.questions:
            raise ClassroomError("every exercise is dropped or credited to all, so there is nothing to mark")
        progress = {each.id: _progress(each, marks) for each in work.questions}
        question = max(
            work.questions,
            key=lambda each: (each.id == exercise, progress[each.id].unmarked > 0, each.is_written),
        )
        entries = marks.standing(question.id, "mark")
        return {
            "title": work.title,
            "marker": self.marker,
            "share": self.share,
            "questions": [
                {"id": each.id, "title": each.title, **dataclasses.asdict(progress[each.id])}
                for each in work.questions
            ],
            "question": {name: value for name, value in vars(question).items() if name != "answers"},
            "rubric": [
                {"name": name, "is_disputed": handmarks.disagree(found), "entries": list(map(vars, found))}
                for name, found in marks.standing(question.id, "item").items()
                if found[-1].value or handmarks.disagree(found)
            ],
            "answers": [
                _shown(each, question, marks, entries.get(each.key, ())) for each in question.answers
            ],
        }

    def save(self, change: dict[str, Any]) -> None:
        """`change` is an entry without its id, marker and time. Raises ValueError."""
        stamp = {"id": secrets.token_hex(8), "by": self.marker, "at": datetime.now(UTC).isoformat()}
        log.add(self.out, answers.load(self.out).assignment, [log.entry_from(change | stamp)])

    def export(self, folder: Path) -> ClassAnswers:
        """A folder for an assistant, with their share of the answers, which it returns, and the marks."""
        work, _ = self._read()
        if folder.exists() and not (folder / answers.FOLDER).is_dir() and any(folder.iterdir()):
            raise ClassroomError(f"{folder} holds other files; name a new folder")
        if (folder / "grades.csv").exists():
            raise ClassroomError(f"{folder} holds a class's grades; name a new folder")
        if (folder / answers.FOLDER).is_dir() and answers.load(folder).assignment != work.assignment:
            raise ClassroomError(f"{folder} is another assignment's; name a new folder")
        work.save(folder)
        MarkingSitting(folder, self.marker).merge(log.paths(self.out))
        return work

    def merge(self, places: Sequence[Path]) -> int:
        """Takes in files of marks, or the folders that hold them. Returns how many entries were new."""
        logs = []
        for place in places:
            found = sorted(place.rglob(f"[!.]*{log.SUFFIX}")) if place.is_dir() else [place]
            if not (found and place.exists()):
                raise ClassroomError(f"there are no marks in {place}; their files end in {log.SUFFIX}")
            logs += found
        assignment, ours = answers.load(self.out).assignment, log.paths(self.out)
        new = log.read([*ours, *logs], assignment)[len(log.read(ours, assignment)) :]
        log.add(self.out, assignment, new)
        return len(new)


def _progress(question: QuestionToMark, marks: HandMarks) -> MarkingProgress:
    found = [(each, marks.of(question.id, each.key)) for each in question.answers]
    unmarked = sum(each.count for each, mark in found if question.is_written and not mark)
    conflicts = sum(bool(mark and mark.rivals) for _, mark in found) + len(marks.disputed_items(question.id))
    return MarkingProgress(unmarked, conflicts)


def _shown(
    answer: ClassAnswer, question: QuestionToMark, marks: HandMarks, entries: Sequence[LogEntry]
) -> dict[str, Any]:
    automatic = answers.earned(answer.share or 0, question.points)
    mark = marks.of(question.id, answer.key)
    return vars(answer) | {
        "automatic": automatic,
        "is_disputed": bool(mark and mark.rivals),
        "doubts": dataclasses.replace(mark, rivals=()).doubts(answer.share, question.points) if mark else [],
        "replaces": [entry.id for entry in entries],
        "draft": entries[-1].value if entries else None,
        "marks": [
            {
                "by": each.by,
                "value": each.value,
                "score": marks.resolved(each).score(automatic, question.points),
            }
            for each in entries
            if each.gives_a_mark
        ],
    }
