"""The small pieces that pictures share: verdicts, errors, legends and rows of tensors."""

import re

from tflite_edu.widgets.markup import Content, Html, tag

# A graph's error ends with the line that made the op. Here that is the explorer's, not the learner's.
_ORIGIN = re.compile(r"^The op .* was made at .*(\n    .*)?", re.MULTILINE)


def tick(ok: bool) -> Html:
    return tag("span.yes" if ok else "span.no", "✓" if ok else "✕", aria_hidden="true")


def verdict(ok: bool, *sentence: Content) -> Html:
    """What happened, in one sentence. A screen reader announces it when it changes."""
    return tag("p.verdict", tick(ok), " ", sentence, role="status")


def code(text: object) -> Html:
    return tag("span.code", str(text))


def error_box(error: Exception) -> Html:
    """The engine's error: TensorFlow's own phrase, then the explanation that follows it."""
    phrase, _, explanation = _ORIGIN.sub("", str(error)).strip().partition("\n")
    return tag(
        "div.error",
        tag("p.code", tag("b", type(error).__name__), ": ", phrase),
        tag("p.explanation", explanation.strip()) if explanation.strip() else None,
    )


def side_by_side(*items: Content) -> Html:
    """Items in a row that wraps on a narrow screen."""
    return tag("div.beside", items)


def after(symbol: str, tensor: Html) -> Html:
    """A tensor with an operator that stays in front of it when the row wraps."""
    return tag("div.term", tag("span.operator", symbol), tensor)


def readout(sentence: str) -> Html:
    """Where the picked cell's sentence appears."""
    hint = tag("span.hint", "Point at a result, or Tab to one and use the arrow keys.")
    return tag("p.readout", tag("span.code.says", sentence, aria_live="polite"), " ", hint)


def legend(*entries: tuple[Content, str]) -> Html:
    return tag("p.legend", (tag("span", sample, " ", meaning, " ") for sample, meaning in entries))


COPY_LEGEND = (tag("span.swatch.copy"), "repeated by broadcasting")
