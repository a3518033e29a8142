"""Nouns that agree with their number, and lists that stay short."""

import re
from collections.abc import Sequence

from tflite_edu.locale import tr


def plural(noun: str, number: float) -> str:
    return noun if number == 1 else f"{noun}s"


def counted(number: float, noun: str) -> str:
    """`counted(2, "hint")` is "2 hints"."""
    english = f"{{}} {noun}"
    said = tr(english, context="counted")
    return (plural(english, number) if said == english else said).format(f"{number:,.10g}")


def listed(names: Sequence[str], most: int = 5) -> str:
    """Such as "a, b and 7 more"."""
    more = tr(" and {} more", len(names) - most) if len(names) > most else ""
    return tr(", ", context="list").join(names[:most]) + more


def sentences(*texts: str) -> str:
    """Those that are not empty, as one text. Chinese has no space after its own punctuation."""
    return re.sub(r"(?<=[。？！：]) ", "", " ".join(filter(None, texts)))


def full_width_advice(error: str) -> str:
    """For Python's message about a sign that was typed on a Chinese keyboard. Otherwise it is empty."""
    if not re.search(r"invalid .*character .*U\+(FF[0-5].|30[01].|201[89CD])", error):
        return ""
    return tr(
        "This is a full-width sign or space, as a Chinese keyboard types. In code, switch the keyboard to "
        "English, and type it again."
    )
