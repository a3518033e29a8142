"""A prediction: a lesson cell runs, and its output waits until the learner has said what it will be."""

import ast
import contextlib
import dataclasses
import io
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from tflite_edu import Tensor, Variable
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.locale import tr
from tflite_edu.practice import cases, forms, saving
from tflite_edu.practice.judging import KINDS, Ask, truth_of
from tflite_edu.practice.reading import read
from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.markup import Content, tag

_MOST_GIVEN = 24  # Elements. Of a larger tensor, a review gives only the shape and the dtype.


@dataclass(frozen=True)
class PredictionCard:
    """All that is needed to ask a prediction, also far from its chapter."""

    name: str
    chapter: str
    question: str
    code: str
    explanation: str
    given: str  # What the code takes from the cells above it.
    printed: str
    asks: list[Ask]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "PredictionCard":
        """Raises ValueError if the data, which may come from a file, is damaged."""
        try:
            texts = {each.name: data[each.name] for each in dataclasses.fields(cls) if each.name != "asks"}
            asks = [Ask(**each) for each in data["asks"]]
            words = [*texts.values()]
            for ask in asks:
                words += [ask.label, ask.truth, ask.error, ask.why, *ask.options]
            if asks and all(isinstance(each, str) for each in words) and all(map(_can_be_answered, asks)):
                return cls(**texts, asks=asks)
        except (KeyError, TypeError):
            pass
        raise ValueError("the prediction is damaged")

    def result(self) -> Content:
        return (
            (tag("p.label", tr("The cell prints")), forms.listing(self.printed, "printed"))
            if self.printed
            else ()
        )


def _can_be_answered(ask: Ask) -> bool:
    if ask.kind == "choice":
        return ask.truth in ask.options
    read(ask.kind, ask.truth)
    return ask.kind in KINDS


class HeldOutput:
    """Holds back what a prediction's cell prints. Make one before the cell runs, and `finish` it after."""

    def __init__(self, prediction: Mapping[str, Any], namespace: Mapping[str, Any]) -> None:
        self._prediction, self._namespace = prediction, namespace
        self._given = _given(prediction["code"], namespace)
        self._stdout, self._held = sys.stdout, io.StringIO()
        sys.stdout = self._held

    def finish(self, failed: bool) -> State | None:
        """The state of the box that asks. If there is nothing to ask, the output is printed after all."""
        sys.stdout, printed = self._stdout, self._held.getvalue()
        prediction, asks = self._prediction, []
        try:
            if not failed:
                if not (prediction["cases"] and isinstance(prediction["cases"], list)):
                    raise cases.CaseError("`predict` is not a list of cases")
                asks = [
                    cases.ask(case, self._namespace, prediction["code"], printed)
                    for case in prediction["cases"]
                ]
        except cases.CaseError as problem:
            print(tr("This cell's prediction cannot be asked: {}.", problem), file=sys.stderr)
        if not asks:
            print(printed, end="")
            return None
        texts = {key: prediction[key] for key in ("name", "chapter", "question", "code", "explanation")}
        card = dataclasses.asdict(PredictionCard(**texts, given=self._given, printed=printed, asks=asks))
        return {"prediction": dict(prediction), "card": card, "typed": [], "answered": False, "notice": ""}


def _given(code: str, namespace: Mapping[str, Any]) -> str:
    try:
        names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    except SyntaxError:  # Running the cell reports it.
        return ""
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    lines = []
    for name in sorted({node.id for node in names} - own):
        if isinstance(value := namespace.get(name), Tensor | Variable):
            line = tr("{}: {}, shape {}", name, truth_of("dtype", value), truth_of("shape", value))
            if (count := value.shape.num_elements()) is not None and count <= _MOST_GIVEN:
                with contextlib.suppress(Exception):  # A graph's tensor has no value.
                    line += tr(", {}", truth_of("value", value))
            lines.append(line)
    return "\n".join(lines)


def advance(state: State, changes: Mapping[str, Any]) -> State:
    card = PredictionCard.from_json(state["card"])
    match changes:
        case {"do": "open"} if not state["typed"]:
            if typed := _earlier_answers(card):
                return state | {"typed": typed, "answered": not any(forms.problems(card.asks, typed))}
        case {"do": "again"}:
            return state | {"typed": [], "answered": False, "notice": ""}
        case {"do": "check", "typed": typed} if not state["answered"] and forms.fits(card.asks, typed):
            if any(forms.problems(card.asks, typed)):
                return state | {"typed": typed}

            def remember(log: PracticeLog) -> None:
                right = forms.all_right(card.asks, typed)
                if not right or card.name not in log.answers:  # Only a review clears a miss.
                    log.add(card.name, right)
                log.keep_card(card.name, state["card"] | {"typed": typed})

            return state | {"typed": typed, "answered": True, "notice": saving.record(remember)}
    return state


def _earlier_answers(card: PredictionCard) -> list[str]:
    """What was typed on an earlier visit, in any language, unless the true answers have changed since."""
    saved = saving.log().cards.get(card.name, {})
    try:
        earlier = PredictionCard.from_json(saved)
    except ValueError:
        return []
    then, now = ([(ask.kind, ask.truth, ask.options) for ask in each.asks] for each in (earlier, card))
    return saved["typed"] if then == now and forms.fits(card.asks, saved.get("typed")) else []


def live(state: State) -> Content:
    card, typed = PredictionCard.from_json(state["card"]), state["typed"]
    if not state["answered"]:
        return forms.form(card.asks, typed), _folded(card, tr("Show the result without answering"))
    right = sum(ask.judge(text).right for ask, text in zip(card.asks, typed))
    if right == len(typed):
        verdict: Content = tr("Right.") if right == 1 else tr("All {} are right.", right)
    else:
        score = tr("Not this time.") if len(typed) == 1 else tr("You got {} of {} right.", right, len(typed))
        verdict = score, tag("span.review-note", tr(" The review on the Practice page will ask this again."))
    return (
        forms.outcome(verdict, focus=True),
        forms.marks(card.asks, typed),
        card.result(),
        forms.notice(state["notice"]),
        tag("div.buttons", forms.button(tr("Predict again"), {"do": "again"})),
    )


def still(state: State) -> Content:
    card = PredictionCard.from_json(state["card"])
    asked = (tag("li", forms.inline(_with_options(ask))) for ask in card.asks)
    return (
        tag("p", tr("Write down your answers first.")),
        tag("ul", asked),
        _folded(card, tr("Show the result")),
    )


def _with_options(ask: Ask) -> str:
    options = tr(" or ", context="options").join(map(forms.option_text, ask.options))
    return tr("{}: {}?", ask.label, options) if options else ask.label


def _folded(card: PredictionCard, summary: str) -> Markup:
    return forms.fold(summary, forms.marks(card.asks, []), card.result(), kind="reveal")
