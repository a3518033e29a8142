"""What there is to mark: each question with its rubric, and the class's different answers to it."""

import dataclasses
import hashlib
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.common import files

VERSION = 1
FOLDER = "marking"
_FILE = Path(FOLDER, "answers.json")


def key(text: str, is_written: bool) -> str:
    """Marks are filed under this. So equal answers share a mark, and a changed answer loses it."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    parts = " ".join(lines).split() if is_written else [line.rstrip() for line in lines if line.strip()]
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:20]


def earned(share: float, points: float) -> float:
    return points if share == 1 else round(share * points, 2)


@dataclass
class ClassAnswer:
    key: str
    text: str
    share: float | None  # Of the points, as the code alone earns them. None for words.
    summary: str = ""
    count: int = 0
    students: list[str] = field(default_factory=list)  # Empty if the names are hidden.


@dataclass
class QuestionToMark:
    id: str
    title: str
    points: float
    is_written: bool
    prompt: str
    solution: str
    rubric: dict[str, tuple[float, str]]  # As its author wrote it.
    answers: list[ClassAnswer]


@dataclass
class ClassAnswers:
    assignment: str  # Its fingerprint.
    title: str
    questions: list[QuestionToMark]

    def save(self, out: Path) -> None:
        files.write_json(out / _FILE, {"version": VERSION, **dataclasses.asdict(self)})

    def count(self, is_written: bool) -> int:
        """Equal answers count once for each student."""
        return sum(
            one.count for each in self.questions if each.is_written == is_written for one in each.answers
        )

    def narrowed(self, share: tuple[int, int], hide_names: bool) -> "ClassAnswers":
        """(2, 3) is the second of three shares. An answer stays in its share when late work arrives."""
        part, parts = share

        def mine(question: QuestionToMark) -> list[ClassAnswer]:
            found = [each for each in question.answers if int(each.key, 16) % parts == part - 1]
            return [replace(each, students=[]) for each in found] if hide_names else found

        return replace(self, questions=[replace(each, answers=mine(each)) for each in self.questions])


def load(out: Path) -> ClassAnswers:
    try:
        data = files.read_versioned(out / _FILE, VERSION)
        questions = [
            QuestionToMark(**each | {"answers": [ClassAnswer(**answer) for answer in each["answers"]]})
            for each in data["questions"]
        ]
        return ClassAnswers(data["assignment"], data["title"], questions)
    except (FileNotFoundError, NotADirectoryError):
        raise ClassroomError(
            f"{out} has no {_FILE}; `tflite-edu grade` writes that in its --out folder"
        ) from None
    except (ValueError, KeyError, TypeError) as error:
        raise ClassroomError(
            f"{out / _FILE} is damaged ({error}); `tflite-edu regrade` writes it again"
        ) from None
