"""Draw a sitting: the skills with their mastery, a question, or the end of a review."""

import os

from markupsafe import Markup

from tflite_edu.common.words import counted, sentences
from tflite_edu.course import mastery, practice_log
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.locale import N_, tr
from tflite_edu.practice import forms, questions, saving, sittings
from tflite_edu.practice.drills import DRILLS
from tflite_edu.practice.predictions import PredictionCard
from tflite_edu.widgets import display
from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.markup import Content, tag

_SAMPLE_PROMPTS = {
    "shape": N_("What is the shape of `result`, or is there an error?"),
    "dtype": N_("What is the dtype of `result`, or is there an error?"),
    "value": N_("What is the value of `result`, or is there an error?"),
}


def title(state: State) -> str:
    if state["view"] == "drill":
        return tr("Drill: {}", tr(DRILLS[state["items"][0]].title))
    return tr("Review") if state["view"] == "review" else tr("Your skills")


def live(state: State) -> Content:
    if state["view"] == "skills":
        return _skills(saving.log() if state["opened"] else None)
    if not state["opened"]:
        about = (
            tr(DRILLS[state["items"][0]].about) if state["items"] else tr("A few questions on what is due.")
        )
        start = forms.button(tr("Start"), {"do": "open"}, main=True)
        return tag("p", forms.inline(about)), tag("div.buttons", start)
    if sittings.item(state):
        return _question(state)
    score = tr("You got {} of {} right.", state["right"], state["done"]) if state["done"] else None
    return score and tag("p.outcome", score, role="status"), _whats_due(saving.log(), _all_skills())


def _all_skills() -> Markup:
    return forms.button(tr("All skills"), {"do": "skills"})


def _meter(standing: mastery.Standing) -> Markup:
    points = (
        tag("span.point.won" if point < standing.points else "span.point")
        for point in range(mastery.MASTERED)
    )
    return tag(
        "span.meter", points, role="img", aria_label=tr("{} of {} points", standing.points, mastery.MASTERED)
    )


def _whats_due(log: PracticeLog, *more: Content) -> Content:
    if due := sittings.due(log):
        words = tr("Due for review: {}.", mastery.described(due))
        start = forms.button(tr("Review now"), {"do": "review"}, main=True, focus=True)
    else:
        words = tr("Nothing is due for review.")
        waits = [time - practice_log.now() for time in mastery.schedule(log).values()]
        if hours := min((wait / mastery.HOUR for wait in waits if wait > 0), default=0):
            wait = counted(max(round(hours), 1), "hour") if hours < 36 else counted(round(hours / 24), "day")
            words = sentences(words, tr("The next review is in {}.", wait))
        start = forms.button(tr("Ask me a mix of skills"), {"do": "mix"}, focus=True)
    return tag("p", words), tag("div.buttons", start, more)


def _skills(log: PracticeLog | None) -> Content:
    """Without a log, the page is waiting for Python."""
    due = sittings.due(log) if log else []

    def row(name: str) -> Markup:
        standing = mastery.standing(log or PracticeLog(), name)
        words = "" if log is None else str(standing)
        flag = tag("b.due", tr("due", context="review")) if name in due else None
        return tag(
            "div.skill",
            forms.button(tr(DRILLS[name].title), {"do": "drill", "skill": name}),
            tag("p.standing", _meter(standing), " ", words, flag),
        )

    if log is None:
        show = forms.button(tr("Show my progress"), {"do": "open"})
        top: Content = tag("p", tr("Choose a skill to drill.")), tag("div.buttons", show)
    else:
        top = _whats_due(log)
    return top, tag("div.skills", map(row, DRILLS))


def _question(state: State) -> Content:
    name, asks, typed = str(sittings.item(state)), sittings.asks(state), state["typed"]
    place = []
    if state["view"] == "review":
        place = [tr("{} of {}", state["done"] + 1, len(state["items"]), context="review")]
    if state["card"]:
        card = PredictionCard.from_json(state["card"])
        heading: Content = " · ".join([*place, tr("A prediction from “{}”", card.chapter)])
        given = (
            (tag("p.label", tr("From the cells above it")), forms.listing(card.given)) if card.given else None
        )
        problem: Content = forms.paragraphs(card.question), given, forms.listing(card.code)
    else:
        asked, standing = questions.question(name, state["seed"]), mastery.standing(saving.log(), name)
        facts = [*place, tr(DRILLS[name].title)] if place else []
        facts.append(tr("Level {} · Question {}", asked.level, asked.seed))
        if standing.points == mastery.MASTERED:
            facts.append(str(standing))
        heading = " · ".join(facts), " ", _meter(standing)
        problem = forms.listing(asked.code)
    top = tag("p.standing", heading), problem
    if not state["answered"]:
        give_up = forms.button(tr("I do not know"), {"do": "give up"})
        return top, forms.form(asks, typed, give_up, _all_skills())

    right = forms.all_right(asks, typed)
    if state["card"]:
        working: Content = card.result(), forms.paragraphs(card.explanation)
    else:
        working = forms.fold(tr("Show the working"), _worked(asked)) if right else _worked(asked)
    is_last = state["view"] == "review" and state["done"] + 1 == len(state["items"])
    onward = forms.button(
        tr("Finish") if is_last else tr("Next question"), {"do": "next"}, main=True, focus=right
    )
    verdict = tr("Right.") if right else tr("Not this time.") if typed else tr("Here is the answer.")
    return (
        top,
        forms.outcome(verdict, focus=not right),
        forms.marks(asks, typed),
        working,
        forms.notice(state["notice"]),
        tag("div.buttons", onward, _all_skills()),
    )


def _worked(asked: questions.DrillQuestion) -> Markup:
    return tag("div.worked.stack", questions.worked_picture(asked))


def still(state: State) -> Content:
    """Sample questions: one of each level for a drill, or else one of each skill."""
    if state["view"] == "drill":
        [skill] = state["items"]
        seeds = [state["seed"]] if state["seed"] is not None else map(_sample_seed, (1, 2, 3))
        samples: Content = [_sample(skill, seed) for seed in seeds]
    else:
        samples = [
            forms.fold(tr(each.title), _sample(name, _sample_seed(1))) for name, each in DRILLS.items()
        ]
    advice = tr(
        "These are samples. To type answers, get fresh questions and keep a score, run `tflite-edu lab`."
    )
    return samples, tag("p.advice", forms.inline(advice))


def _sample_seed(level: int) -> int:
    """A book is the same at every build. A notebook without widgets gets new questions at every run."""
    return level - 1 if os.environ.get(display.STILL_VARIABLE) else questions.fresh_seed(level)


def _sample(skill: str, seed: int) -> Markup:
    asked = questions.question(skill, seed)
    answer = forms.fold(tr("Show the answer"), forms.marks([questions.as_ask(asked)], []), _worked(asked))
    prompt = tag("p", forms.inline(tr(_SAMPLE_PROMPTS[asked.kind])))
    return tag("div.stack", forms.listing(asked.code), prompt, answer)
