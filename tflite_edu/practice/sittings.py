"""A sitting: the list of skills, a drill of one skill, or a review. This is what each press does to it."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from tflite_edu.course import mastery, practice_log
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.practice import forms, questions, saving
from tflite_edu.practice.judging import Ask
from tflite_edu.practice.predictions import PredictionCard
from tflite_edu.practice.questions import SKILLS
from tflite_edu.widgets.explorer import State

REVIEW_LENGTH = 8
_TRIES_FOR_A_NEW_QUESTION = 5
_UNANSWERED = {"typed": [], "answered": False, "notice": ""}


def begin(view: str, items: Sequence[str] = (), seed: int | None = None) -> State:
    """A sitting that is not yet open: it has read no progress, so it is the same for every learner."""
    progress = {"opened": False, "seed": seed, "card": None, "done": 0, "right": 0}
    return {"view": view, "items": list(items), **progress, **_UNANSWERED}


def advance(state: State, changes: Mapping[str, Any]) -> State:
    is_asking = state["opened"] and item(state) and not state["answered"]
    match changes:
        case {"do": "open"} if not state["opened"]:
            return _opened(state)
        case {"do": "skills" | "review" as view}:
            return _opened(begin(view))
        case {"do": "drill", "skill": skill} if skill in SKILLS:
            return _opened(begin("drill", [skill]))
        case {"do": "mix"}:
            return _with_question(begin("review", _weakest(saving.log())) | {"opened": True})
        case {"do": "check", "typed": typed} if is_asking and forms.fits(asks(state), typed):
            is_readable = not any(forms.problems(asks(state), typed))
            return _answered(state, typed) if is_readable else state | {"typed": typed}
        case {"do": "give up"} if is_asking:
            return _answered(state, [])
        case {"do": "next"} if state["answered"]:
            return _with_question(state | _UNANSWERED | {"done": state["done"] + 1})
    return state


def item(state: State) -> str | None:
    """The skill or the prediction that is being asked."""
    position = 0 if state["view"] == "drill" else state["done"]
    return state["items"][position] if position < len(state["items"]) else None


def asks(state: State) -> list[Ask]:
    if state["card"]:
        return PredictionCard.from_json(state["card"]).asks
    return [questions.as_ask(questions.question(str(item(state)), state["seed"]))]


def due(log: PracticeLog) -> list[str]:
    """What is due and can be asked. A file may name a skill of another edition."""
    return [name for name in mastery.due(log) if name in SKILLS or _has_card(log, name)]


def _has_card(log: PracticeLog, name: str) -> bool:
    try:
        PredictionCard.from_json(log.cards.get(name, {}))
    except ValueError:
        return False
    return practice_log.is_prediction(name)


def _opened(state: State) -> State:
    state = state | {"opened": True}
    if state["view"] == "review":
        state["items"] = _mixed(due(saving.log()))
    return state if state["seed"] is not None else _with_question(state)


def _mixed(names: list[str]) -> list[str]:
    """Skills and predictions in turn. Where there is room, each skill comes a second time."""
    skills = [name for name in names if name in SKILLS]
    pairs = itertools.zip_longest(skills, [name for name in names if name not in SKILLS])
    return [*filter(None, itertools.chain(*pairs)), *skills][:REVIEW_LENGTH]


def _weakest(log: PracticeLog) -> list[str]:
    """A review for when nothing is due: the skills that have been started, or else all of them."""
    started = [skill for skill in SKILLS if skill in log.answers] or SKILLS
    return _mixed(sorted(started, key=lambda skill: mastery.standing(log, skill).points))


def _with_question(state: State) -> State:
    name, log = item(state), saving.log()
    if name is None:
        return state | {"seed": None, "card": None}
    if name not in SKILLS:
        if not _has_card(log, name):  # The progress has been cleared since the review began.
            return _with_question(state | {"items": [each for each in state["items"] if each != name]})
        return state | {"seed": None, "card": log.cards[name]}
    previous = None if state["seed"] is None else questions.question(name, state["seed"]).code
    for _ in range(_TRIES_FOR_A_NEW_QUESTION):
        seed = questions.fresh_seed(mastery.standing(log, name).level)
        if questions.question(name, seed).code != previous:
            break
    return state | {"seed": seed, "card": None}


def _answered(state: State, typed: list[str]) -> State:
    right = forms.all_right(asks(state), typed)
    notice = saving.record(lambda log: log.add(str(item(state)), right))
    return state | {"typed": typed, "answered": True, "right": state["right"] + right, "notice": notice}
