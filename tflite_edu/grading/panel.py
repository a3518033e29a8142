"""A box of feedback that draws itself as HTML in a notebook, and as plain text anywhere else."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources

from markupsafe import Markup

from tflite_edu.locale import tr

_SYMBOLS = {"right": "✓", "wrong": "✗", "blank": "○", "info": "›"}
_CODE = Markup("<code>{}</code>")


@dataclass(frozen=True)
class Block:
    """One part of a panel, in both forms."""

    text: str
    html: Markup


@dataclass(frozen=True, repr=False)
class Panel:
    tone: str
    title: str
    blocks: tuple[Block, ...]

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *(block.text for block in self.blocks)])

    def _repr_html_(self) -> str:
        # The ignore classes stop MathJax from taking a learner's dollar signs for maths.
        frame = Markup(
            '<style>{}</style><div class="tfe-panel tfe-{} tex2jax_ignore mathjax_ignore" role="status">'
            '<div class="tfe-title">{} {}</div>{}</div>'
        )
        return frame.format(
            stylesheet(), self.tone, symbol(self.tone), inline(self.title), html_of(self.blocks)
        )


@dataclass(frozen=True, repr=False)
class Result(Panel):
    passed: bool

    def __bool__(self) -> bool:
        return self.passed


@functools.cache
def stylesheet() -> Markup:
    return Markup(" ".join(resources.files(__package__).joinpath("panel.css").read_text("utf-8").split()))


def html_of(blocks: Iterable[Block]) -> Markup:
    return Markup().join(block.html for block in blocks)


def symbol(tone: str, meaning: str = "") -> Markup:
    """`meaning` is for screen readers, where the text beside the symbol does not say it."""
    spoken = Markup('role="img" aria-label="{}"' if meaning else 'aria-hidden="true"').format(meaning.strip())
    return Markup('<span class="tfe-symbol tfe-{}" {}>{}</span>').format(tone, spoken, _SYMBOLS[tone])


def inline(text: str) -> Markup:
    """Escaped text, with `backticks` as code."""
    pieces = re.split(r"`([^`]+)`", text)  # Every second piece was between backticks.
    return Markup().join(_CODE.format(piece) if at % 2 else piece for at, piece in enumerate(pieces))


def paragraph(text: str, style: str = "text") -> Block:
    return Block(text, Markup('<div class="tfe-{}">{}</div>').format(style, inline(text)))


def preformatted(text: str) -> Block:
    return Block(text, Markup('<div class="tfe-pre">{}</div>').format(text))


def labelled(label: str, blocks: Iterable[Block], note: str = "") -> Block:
    blocks = list(blocks)
    text = "\n".join([tr("{}: {}", label, note).rstrip(), *(block.text for block in blocks)])
    figure = Markup('<div class="tfe-figure"><div class="tfe-label"><b>{}</b> <span>{}</span></div>{}</div>')
    return Block(text, figure.format(label, note, html_of(blocks)))


def side_by_side(blocks: Iterable[Block]) -> Block:
    """Columns, or one under another where they would not fit."""
    blocks = list(blocks)
    columns = [block.text.split("\n") for block in blocks]
    widths = [max(map(_width, column)) + 4 for column in columns]
    if sum(widths) > 100:
        text = "\n".join(block.text for block in blocks)
    else:
        height = max(map(len, columns), default=0)
        padded = [
            [line + " " * (width - _width(line)) for line in column + [""] * height]
            for column, width in zip(columns, widths)
        ]
        text = "\n".join("".join(column[row] for column in padded).rstrip() for row in range(height))
    return Block(text, Markup('<div class="tfe-row">{}</div>').format(html_of(blocks)))


def _width(text: str) -> int:
    """In a terminal's columns. A Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def item(tone: str, text: str, word: str, comment: str = "") -> Block:
    said = inline(text)
    if comment:
        said += " — " + inline(comment)
    markup = Markup('<div class="tfe-item">{}<div>{}</div></div>').format(symbol(tone, word), said)
    return Block(f"[{word}] {text}" + (f" - {comment}" if comment else ""), markup)
