"""Draw questions with their fields, and the answers to them with their marks."""

import re
from collections.abc import Mapping, Sequence

from markupsafe import Markup, escape

from tflite_edu import locale
from tflite_edu.common.words import sentences
from tflite_edu.locale import N_, tr
from tflite_edu.practice.cases import NO, WORKS, YES
from tflite_edu.practice.judging import Ask
from tflite_edu.practice.reading import ERROR, LONGEST_ANSWER, UnreadableAnswer
from tflite_edu.widgets import parts
from tflite_edu.widgets.markup import Content, as_json, classes, join, tag

_HOW_TO_WRITE = {
    "shape": N_("Write a shape as `(4, 7)` or `4x7`, and a scalar's as `()`."),
    "dtype": N_("Write a dtype as `int16`."),
    "value": N_("Write a value as `2.5`, `1/3` or `[[1, 2], [3, 4]]`. Two decimal places are enough."),
}
_INLINE = re.compile(r"`([^`]+)`|\*\*(.+?)\*\*|\*(\S[^*]*)\*|\[([^\]]+)\]\([^)\s]+\)", re.DOTALL)


def inline(text: str) -> Markup:
    """Markdown's code, bold and italics. A link is only its words, since a review is outside its chapter."""
    pieces: list[Content] = []
    position = 0
    for found in _INLINE.finditer(text):
        code, bold, italic, link = found.groups()
        inner = parts.code(code) if code else inline(bold or italic or link)
        pieces += [text[position : found.start()], tag("b" if bold else "i" if italic else "span", inner)]
        position = found.end()
    return join(pieces, text[position:])


def option_text(option: str) -> str:
    """A choice's option in the current language."""
    return tr(option) if option in (WORKS, ERROR, YES, NO) else locale.label(option)


def paragraphs(text: str) -> Content:
    return [tag("p", inline(each)) for each in text.split("\n\n") if each.strip()]


def listing(text: str, kind: str = "source") -> Markup:
    """Not `pre`, which the book and JupyterLab both restyle. A line that wraps is indented."""
    return tag(f"div.listing.{kind}", (tag("span", line) for line in text.strip("\n").splitlines(True)))


def button(text: Content, changes: Mapping[str, str], *, main: bool = False, focus: bool = False) -> Markup:
    """A press sends `changes` to Python. With `focus`, it takes the keyboard after the last press."""
    selector = classes("button.button", main=main)
    return tag(selector, text, type="button", data_changes=as_json(changes), data_focus=focus)


def fold(summary: Content, *content: Content, kind: str = "") -> Markup:
    return tag(f"details.fold.{kind}", tag("summary", summary), tag("div.stack", content))


def outcome(verdict: Content, *, focus: bool) -> Markup:
    return tag("p.outcome", verdict, role="status", tabindex=-1, data_focus=focus)


def notice(text: str) -> Markup | None:
    return tag("p.advice", text) if text else None


def fits(asks: Sequence[Ask], typed: object) -> bool:
    """Whether there is one text for each ask."""
    return isinstance(typed, list) and [type(each) for each in typed] == [str] * len(asks)


def problems(asks: Sequence[Ask], typed: Sequence[str]) -> list[str]:
    """For each answer, why it cannot be read, or ""."""
    found = []
    for ask, text in zip(asks, typed, strict=True):
        try:
            ask.judge(text)
            found.append("")
        except UnreadableAnswer as problem:
            found.append(str(problem))
    return found


def all_right(asks: Sequence[Ask], typed: Sequence[str]) -> bool:
    return bool(typed) and all(ask.judge(text).right for ask, text in zip(asks, typed, strict=True))


def form(asks: Sequence[Ask], typed: Sequence[str], *buttons: Content) -> Markup:
    """The fields. `typed` is empty, or is an attempt of which some part could not be read."""
    found = problems(asks, typed) if typed else [""] * len(asks)
    first = next((number for number, problem in enumerate(found) if problem), 0)
    fields = (
        _field(ask, f"answer-{number}", typed[number] if typed else "", found[number], number == first)
        for number, ask in enumerate(asks)
    )
    advice = [tr(_HOW_TO_WRITE[kind]) for kind in _HOW_TO_WRITE if any(ask.kind == kind for ask in asks)]
    return tag(
        "form.stack",
        fields,
        tag("p.advice", inline(sentences(*advice))) if advice else None,
        tag("div.buttons", tag("button.button.main", tr("Check"), type="submit"), buttons),
        autocomplete="off",
        data_answers=True,
    )


def _field(ask: Ask, name: str, typed: str, problem: str, focus: bool) -> Markup:
    spoken = ask.label.replace("`", "")
    if ask.kind == "choice":
        entry = [
            tag(
                "label.choice",
                tag("input", type="radio", name=name, value=each, checked=each == typed, data_focus=focus),
                tag("span", inline(option_text(each))),
            )
            for each in ask.options
        ]
    else:
        line = tag(
            "input",
            type="text",
            name=name,
            value=typed,
            placeholder=_placeholder(ask.kind),
            aria_label=spoken,
            aria_invalid="true" if problem else None,
            maxlength=LONGEST_ANSWER,
            spellcheck="false",
            autocapitalize="off",
            data_focus=focus,
        )
        entry = [line, tag("button.button", tr("An error"), type="button", data_fills=tr(ERROR))]
    return tag(
        "div.ask",
        tag("p", inline(ask.label)),
        tag("div.entry", entry, role="radiogroup" if ask.kind == "choice" else "group", aria_label=spoken),
        tag("p.problem", problem, role="alert"),
    )


def _placeholder(kind: str) -> str:
    if kind == "shape":
        return tr("shape", context="answer")
    return tr("dtype", context="answer") if kind == "dtype" else tr("value", context="answer")


def marks(asks: Sequence[Ask], typed: Sequence[str]) -> Markup:
    """Each true answer, beside the learner's if they gave any."""
    return tag("div.marks", (_mark(ask, typed[n] if typed else None) for n, ask in enumerate(asks)))


def _mark(ask: Ask, typed: str | None) -> Markup:
    def shown(answer: str) -> Markup:
        if ask.kind == "choice":
            return tag("b", inline(option_text(answer)))
        return tag("b", parts.code(tr(ERROR) if answer == ERROR else answer))

    truth = tag("p", inline(ask.label), tr(": ", context="answer"), shown(ask.truth))
    kind, _, message = ask.error.partition(": ")
    error = parts.message_box(kind, message) if ask.error else None
    if typed is None:
        return tag("div.marked", tag("span"), tag("div.stack", truth, error))
    judged = ask.judge(typed)
    spoken = tr("right" if judged.right else "wrong", context="answer")
    tick = tag("span", parts.tick(judged.right), role="img", aria_label=spoken)
    if judged.right:
        return tag("div.marked", tick, tag("div.stack", truth, fold(kind, error) if error else None))
    said = escape(tr("You said {}. {} {}")).format(shown(typed.strip()), judged.remark, inline(ask.why))
    return tag("div.marked", tick, tag("div.stack", truth, tag("p", said), error))
