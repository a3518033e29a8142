"""Find pairs of students whose answers share wording that few others have. No mark depends on this.

An answer is cut into runs of a few tokens. Runs that the handout, the solution, a known mistake or many
students have are left out. In code, the names that a student chose all count as one token.
"""

import builtins
import itertools
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.reports.rendering import render
from tflite_edu.grading.format import Exercise, Explain, FunctionExercise

NAME = "similar.html"
MOST_PAIRS = 50
_RUN = {"code": 7, "words": 5}  # Tokens.
_LEAST_IN_AN_ANSWER, _LEAST_IN_ALL = 6, 16  # Runs in common.
_LEAST_PART = 0.5  # Of the two answers' rare runs.
_CJK = "\u3040-\u30ff\u3400-\u9fff"  # Written without spaces, so each character is a word.
_WORD = re.compile(rf"[{_CJK}]|[^\W{_CJK}]+")
_CODE_TOKEN = re.compile(rf"{_WORD.pattern}|\S")
_KEPT_NAMES = {*keyword.kwlist, *vars(builtins), "tf", "tf1", "np"}

_Run = tuple[str, ...]
_Runs = dict[_Run, list[tuple[int, int]]]  # With the places of each in the text.


@dataclass(frozen=True)
class SimilarAnswers:
    exercise: Exercise
    sides: list[list[tuple[str, bool]]]  # Each text in pieces, and whether the other has that piece.
    part: float
    others: int  # How many more students have a good part of the same.


@dataclass(frozen=True)
class SimilarPair:
    students: tuple[str, str]
    answers: list[SimilarAnswers]


def pairs(assignment: Assignment, grades: Sequence[Grade]) -> tuple[list[SimilarPair], int]:
    """The likeliest first, and how many there are in all. A group counts as one."""
    teams = {grade.submission.group or grade.student: grade.answers for grade in grades if grade.answers}
    found: dict[tuple[str, str], list[tuple[int, SimilarAnswers]]] = defaultdict(list)
    for exercise in assignment.exercises:
        if isinstance(exercise, FunctionExercise | Explain):
            texts = {team: answers[exercise.id] for team, answers in teams.items()}
            for pair, evidence in _alike(exercise, texts).items():
                found[pair].append(evidence)
    weights = {pair: sum(count for count, _ in each) for pair, each in found.items()}
    chosen = sorted(
        (pair for pair in found if weights[pair] >= _LEAST_IN_ALL), key=lambda p: (-weights[p], p)
    )
    listed = [SimilarPair(pair, [answers for _, answers in found[pair]]) for pair in chosen[:MOST_PAIRS]]
    return listed, len(chosen)


def dumps(assignment: Assignment, found: Sequence[SimilarPair], total: int) -> bytes:
    return render(NAME, title=assignment.title, pairs=found, total=total)


def _alike(
    exercise: FunctionExercise | Explain, texts: dict[str, str]
) -> dict[tuple[str, str], tuple[int, SimilarAnswers]]:
    kind = "words" if isinstance(exercise, Explain) else "code"
    given = {run for text in _given(exercise) for run in _runs(text, kind)}
    runs = {team: _runs(text, kind) for team, text in texts.items()}
    holders: dict[_Run, list[str]] = defaultdict(list)
    for team in sorted(runs):
        for run in runs[team].keys() - given:
            holders[run].append(team)
    few = min(max(2, len(texts) // 2), max(5, min(len(texts) // 10, 20)))
    rare = {team: {run for run in own if 0 < len(holders.get(run, ())) <= few} for team, own in runs.items()}
    shared = Counter(
        pair for teams in holders.values() if len(teams) <= few for pair in itertools.combinations(teams, 2)
    )
    parts = {pair: 2 * count / sum(len(rare[team]) for team in pair) for pair, count in shared.items()}
    close = [pair for pair in shared if shared[pair] >= _LEAST_IN_AN_ANSWER and parts[pair] >= _LEAST_PART]
    partners = Counter(team for pair in close for team in pair)
    found = {}
    for pair in close:
        common = rare[pair[0]] & rare[pair[1]]
        sides = [_pieces(texts[team], [span for run in common for span in runs[team][run]]) for team in pair]
        found[pair] = shared[pair], SimilarAnswers(exercise, sides, parts[pair], partners[pair[0]] - 1)
    return found


def _given(exercise: FunctionExercise | Explain) -> list[str]:
    if isinstance(exercise, Explain):
        return [exercise.prompt]
    functions = [exercise.starter, exercise.solution, *(each.function for each in exercise.mistakes.values())]
    return list(map(exercise.text_of, functions))


def _runs(text: str, kind: str) -> _Runs:
    """A comment is read as words, apart from the code, so that adding one hides nothing."""
    if kind == "words":
        return _cut([(word[0].casefold(), word.span()) for word in _WORD.finditer(text)], _RUN[kind])
    code = re.sub("#.*", lambda comment: " " * len(comment[0]), text)
    comments = "".join(" " if new == old else old for new, old in zip(code, text))
    tokens = [(_spelt(token, code), token.span()) for token in _CODE_TOKEN.finditer(code)]
    return _cut(tokens, _RUN[kind]) | _runs(comments, "words")


def _spelt(token: re.Match[str], code: str) -> str:
    is_attribute = code[token.start() - 1 : token.start()] == "."
    return "_" if token[0].isidentifier() and not (is_attribute or token[0] in _KEPT_NAMES) else token[0]


def _cut(tokens: Sequence[tuple[str, tuple[int, int]]], length: int) -> _Runs:
    found = defaultdict(list)
    for start in range(len(tokens) - length + 1):
        words, spans = zip(*tokens[start : start + length])
        found[words].append((spans[0][0], spans[-1][1]))
    return dict(found)


def _pieces(text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[str, bool]]:
    covered = {at for start, end in spans for at in range(start, end)}
    groups = itertools.groupby(enumerate(text), lambda each: each[0] in covered)
    return [("".join(character for _, character in group), is_shared) for is_shared, group in groups]
