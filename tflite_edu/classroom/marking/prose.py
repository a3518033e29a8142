"""Find the answers to written questions: all that a student put between one question and the next."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.assignment.wording import Wording
from tflite_edu.classroom.intake.cells import PICTURE_NOTE, SourceCell
from tflite_edu.classroom.marking.handed_out import HandedOut
from tflite_edu.course import plain_markdown
from tflite_edu.locale import N_, tr

LONGEST = 20_000  # Characters.
_HEADING = re.compile(r"#+ *\d+\. *(.+)")
_FACTS = re.compile(r"\*[^*·]+ · [^*·]+ · \d[^*]*\*")  # The kind, the difficulty and the points.
_SCRIPT_MARKS = re.compile(r'^# ?(In\[.*\]:|%%.*)$|^#(?: |$)|^r?"""|"""$')  # How text cells are exported.
_NOT_FOUND = N_("[The question is not in this file, so this is all of its text.]")
_ELSEWHERE = N_("[Nothing is under the question. The file has this other text.]")
_CUT = N_("[Cut after {} characters.]")
_INTRODUCTION = re.compile(r"# .*\n+(\d+ exercises?, .* in all\.|.*\n+1\. .*\n2\. .*\n3\. .*`check`)")


class _ProseLine(NamedTuple):
    text: str
    cell: SourceCell
    may_be_given: bool  # It is in the question's own cell, or in a script, which has no cells.


_Sections = dict[str, list[_ProseLine]]  # By exercise id.


class WrittenAnswers:
    def __init__(self, cells: Sequence[SourceCell], assignment: Assignment, handed_out: HandedOut) -> None:
        sections = _sections(cells, assignment) if assignment.written else {}
        self.in_place: dict[str, str] = {}  # By exercise id, for the questions that the file has.
        self.texts: dict[str, str] = {}  # What a marker reads.
        self.doubts: list[str] = []
        for exercise in assignment.written:
            if exercise.id in sections:
                wordings = assignment.wordings[exercise.id].values()
                own = _own(sections[exercise.id], wordings, handed_out.prompt(exercise))
                self.in_place[exercise.id] = own
                text = own or _shown(_ELSEWHERE, _stray(cells, sections, assignment))
            else:
                text = _shown(_NOT_FOUND, [cell for cell in cells if cell.line or not cell.is_code])
                self.doubts.append(f"the question {exercise.name} is not in this file")
            if PICTURE_NOTE in text:
                self.doubts.append(f"{exercise.name} has a picture, which only the file itself shows")
            self.texts[exercise.id] = text


def translated(text: str) -> str:
    """An answer, for its student. Marks are filed under its text, so there our remarks stay English."""
    for remark in (_NOT_FOUND, _ELSEWHERE):
        text = text.replace(remark, tr(remark))
    text = text.replace(_CUT.format(f"{LONGEST:,}"), tr(_CUT, f"{LONGEST:,}"))
    return re.sub(rf"{re.escape(PICTURE_NOTE)}(\w+)]", lambda found: tr("[A picture: {}]", found[1]), text)


def _own(lines: Sequence[_ProseLine], wordings: Collection[Wording], their_prompt: str) -> str:
    prompts = [plain_markdown.convert(their_prompt), *(each.prompt for each in wordings)]
    given = {text.strip() for each in prompts for text in each.split("\n")}
    own = "\n".join(line.text for line in lines if not (line.may_be_given and line.text.strip() in given))
    for each in wordings:
        own = own.replace(each.starter, "")
    return _shortened(own)


def _stray(cells: Sequence[SourceCell], sections: _Sections, assignment: Assignment) -> list[SourceCell]:
    """The text cells that a student added, other than under a written question."""
    taken = {line.cell for each in assignment.written for line in sections.get(each.id, ())}
    taken |= {line.cell for lines in sections.values() for line in lines if line.may_be_given}
    return [
        cell
        for cell in cells
        if not (cell.is_code or cell.answers or cell in taken or _INTRODUCTION.match(cell.text))
    ]


def _shown(remark: str, cells: Sequence[SourceCell]) -> str:
    text = "\n\n".join(cell.text for cell in cells).strip()
    return _shortened(f"{remark}\n\n{text}") if text else ""


def _sections(cells: Sequence[SourceCell], assignment: Assignment) -> _Sections:
    titles = {each.title: name for name, found in assignment.wordings.items() for each in found.values()}
    sections: _Sections = {}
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
            sections.setdefault(owner, []).append(_ProseLine(line, cell, cell is question or bool(cell.line)))
    return sections


def _lines(cells: Sequence[SourceCell]) -> Iterator[tuple[str, SourceCell]]:
    for cell in cells:
        for line in cell.text.split("\n") + ([] if cell.line else [""]):
            yield _SCRIPT_MARKS.sub("", line) if cell.line else line, cell


def _shortened(text: str) -> str:
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    return text if len(text) <= LONGEST else text[:LONGEST] + "\n" + _CUT.format(f"{LONGEST:,}")
