"""A box of feedback that draws itself as HTML in a notebook, and as plain text anywhere else."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources

_SYMBOLS = {"right": "✓", "wrong": "✗", "blank": "○", "info": "›"}


@dataclass(frozen=True)
class Block:
    """One part of a panel, in both forms. Whoever makes it has escaped what went into `html`."""

    text: str
    html: str


@dataclass(frozen=True, repr=False)
class Panel:
    tone: str
    title: str
    blocks: tuple[Block, ...]

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *(block.text for block in self.blocks)])

    def _repr_html_(self) -> str:
        style = " ".join(resources.files(__package__).joinpath("panel.css").read_text("utf-8").split())
        title = f'<div class="tfe-title">{symbol(self.tone)} {inline(self.title)}</div>'
        body = "".join(block.html for block in self.blocks)
        # The ignore classes stop MathJax from taking a learner's dollar signs for maths.
        classes = f"tfe-panel tfe-{self.tone} tex2jax_ignore mathjax_ignore"
        return f'<style>{style}</style><div class="{classes}" role="status">{title}{body}</div>'


@dataclass(frozen=True, repr=False)
class Result(Panel):
    passed: bool

    def __bool__(self) -> bool:
        return self.passed


def symbol(tone: str, meaning: str = "") -> str:
    """`meaning` is for screen readers, where the text beside the symbol does not say it."""
    spoken = f'role="img" aria-label="{meaning.strip()}"' if meaning else 'aria-hidden="true"'
    return f'<span class="tfe-symbol tfe-{tone}" {spoken}>{_SYMBOLS[tone]}</span>'


def inline(text: str) -> str:
    """Escaped text, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def paragraph(text: str, style: str = "text") -> Block:
    return Block(text, f'<div class="tfe-{style}">{inline(text)}</div>')


def preformatted(text: str) -> Block:
    return Block(text, f'<div class="tfe-pre">{html.escape(text)}</div>')


def labelled(label: str, blocks: Iterable[Block], note: str = "") -> Block:
    blocks = list(blocks)
    text = "\n".join([f"{label}: {note}".rstrip(), *(block.text for block in blocks)])
    heading = f'<div class="tfe-label"><b>{html.escape(label)}</b> <span>{html.escape(note)}</span></div>'
    return Block(text, f'<div class="tfe-figure">{heading}{"".join(block.html for block in blocks)}</div>')


def side_by_side(blocks: Iterable[Block]) -> Block:
    """Columns, or one under another where they would not fit."""
    blocks = list(blocks)
    columns = [block.text.split("\n") for block in blocks]
    widths = [max(map(len, column)) + 4 for column in columns]
    if sum(widths) > 100:
        text = "\n".join(block.text for block in blocks)
    else:
        height = max(map(len, columns), default=0)
        padded = [
            [line.ljust(width) for line in column + [""] * height] for column, width in zip(columns, widths)
        ]
        text = "\n".join("".join(column[row] for column in padded).rstrip() for row in range(height))
    return Block(text, f'<div class="tfe-row">{"".join(block.html for block in blocks)}</div>')
