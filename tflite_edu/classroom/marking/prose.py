"""Find the answers to written questions: all that a student put between one question and the next."""

import re
from collections.abc import Iterator, Sequence

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake.cells import SourceCell
from tflite_edu.classroom.marking.handed_out import HandedOut
from tflite_edu.course import plain_markdown
from tflite_edu.grading import chapters

LONGEST = 20_000  # Characters.
_HEADING = re.compile(r"#+ *\d+\. *(.+)")
_FACTS = re.compile(rf"\*({'|'.join(chapters.KINDS.values())}) · .*\*")
_SCRIPT_MARKS = re.compile(r'^# ?(In\[.*\]:|%%.*)$|^#(?: |$)|^r?"""|"""$')  # How text cells are exported.
_PICTURE = re.compile(r"(data:image/[\w+]+;base64,)[\w+/=]+")
_NOT_FOUND = "[The question is not in this file, so this is all of its text.]"


def answers(cells: Sequence[SourceCell], assignment: Assignment, handed_out: HandedOut) -> dict[str, str]:
    """By exercise id, for the questions that have a place in the file."""
    sections = _sections(cells, assignment)
    found = {}
    for exercise in assignment.written:
        if exercise.id in sections:
            prompts = (exercise.prompt, handed_out.prompt(exercise))
            given = {line.strip() for each in prompts for line in plain_markdown.convert(each).split("\n")}
            own = [
                line for line, is_answer in sections[exercise.id] if is_answer or line.strip() not in given
            ]
            found[exercise.id] = _shortened("\n".join(own).replace(exercise.starter_text, ""))
    return found


def whole_text(cells: Sequence[SourceCell]) -> str:
    """What a marker sees where a question has no place."""
    text = "\n\n".join(cell.text for cell in cells if cell.line or not cell.is_code).strip()
    return _shortened(f"{_NOT_FOUND}\n\n{text}") if text else ""


def _sections(cells: Sequence[SourceCell], assignment: Assignment) -> dict[str, list[tuple[str, bool]]]:
    """Each exercise's lines, and whether they are in another cell than its question."""
    titles = {exercise.title: exercise.id for exercise in assignment.exercises}
    sections: dict[str, list[tuple[str, bool]]] = {}
    owner, question = "", None
    lines = list(_lines(cells))
    for at, (line, cell) in enumerate(lines):
        heading = _HEADING.fullmatch(line.strip())
        # A question that has been dropped or renamed since is known by the line under its heading.
        has_facts = any(_FACTS.fullmatch(text.strip()) for text, _ in lines[at + 1 : at + 3])
        if heading and (has_facts or (heading[1] in titles and not cell.answers)):
            owner, question = titles.get(heading[1], ""), cell
            sections.setdefault(owner, [])
        elif not _FACTS.fullmatch(line.strip()):
            owner = cell.answers or owner
            sections.setdefault(owner, []).append((line, cell is not question and not cell.line))
    return sections


def _lines(cells: Sequence[SourceCell]) -> Iterator[tuple[str, SourceCell]]:
    for cell in cells:
        for line in cell.text.split("\n") + ([] if cell.line else [""]):
            yield _SCRIPT_MARKS.sub("", line) if cell.line else line, cell


def _shortened(text: str) -> str:
    text = re.sub(r"\n{3,}", "\n\n", _PICTURE.sub(r"\1...", text)).strip()
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}\n[Cut after {LONGEST:,} characters.]"
