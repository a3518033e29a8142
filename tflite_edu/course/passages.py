"""Find the prose of a MyST page, a passage at a time, and replace it. Code and structure stay as they are."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from tflite_edu import locale
from tflite_edu.course import glossary

Replace = Callable[[str], str]

PARSER = MarkdownIt("commonmark").enable("table")
for _plugin in (colon_fence_plugin, dollarmath_plugin, front_matter_plugin, myst_block_plugin):
    PARSER.use(_plugin)

_BOX = re.compile(r"((?:`{3,}|:{3,})\{(?:admonition|dropdown)\} +)(.+)")
_PREDICTION_PROSE = ("why", "label")
_NOT_WORDS = re.compile(r"`[^`]*`|\$[^$]*\$|\]\([^)]*\)")


def translated(page: str, text: str) -> str:
    """A page of the book in the current language. A passage with no translation stays in English."""
    if locale.language() == locale.ENGLISH:
        return text

    def said(passage: str) -> str:
        own = locale.translated(passage, f"book/{page}")
        if own != passage or page == glossary.PAGE:  # The glossary keeps its terms in English.
            return own
        return locale.tr(passage)  # The code writes a few headings.

    return replace(text, said)


def find(text: str) -> list[str]:
    found: dict[str, str] = {}
    replace(text, lambda passage: found.setdefault(passage, passage))
    return list(found)


def replace(text: str, new: Replace) -> str:
    """A passage is a paragraph, a heading, a table's row, a box's title or a prediction's words."""

    def if_prose(passage: str) -> str:
        return new(passage) if re.search(r"[A-Za-z]{2}", _NOT_WORDS.sub("", passage)) else passage

    return "\n".join(_replace_in(text.split("\n"), if_prose))


def headings(text: str) -> list[tuple[int, str]]:
    """Each heading's line, counted from 0, and its text."""
    pairs = pairwise(PARSER.parse(text))
    return [(_span(token)[0], inline.content) for token, inline in pairs if token.type == "heading_open"]


def _span(token: Token) -> tuple[int, int]:
    assert token.map
    return token.map[0], token.map[1]


def _replace_in(lines: list[str], new: Replace) -> list[str]:
    result: list[str] = []
    done = 0
    tokens = PARSER.parse("\n".join(lines))
    for token, following in zip(tokens, [*tokens[1:], None]):
        if token.type not in ("paragraph_open", "heading_open", "tr_open", "fence", "colon_fence"):
            continue
        start, end = _span(token)
        block = lines[start:end]
        if token.type == "tr_open":
            block = [new(block[0])]
        elif token.type.endswith("fence"):
            block = _fenced(block, new)
        elif following:
            block = _running_text(block, following.content, new)
        result += [*lines[done:start], *block]
        done = end
    return [*result, *lines[done:]]


def _running_text(block: list[str], content: str, new: Replace) -> list[str]:
    """The lines are joined, so that wrapping them again does not make the translation out of date."""
    own = [line.strip() for line in content.split("\n")]
    passage = " ".join(own)
    if (text := new(passage)) == passage:
        return block
    marker = block[0][: block[0].rindex(own[0])]  # Of a heading, a list's item or a quotation.
    return [marker + text, *block[len(own) :]]


def _fenced(block: list[str], new: Replace) -> list[str]:
    options = next((at for at, line in enumerate(block[1:], 1) if not re.match(r":\w+:", line)), 0)
    if options and (box := _BOX.fullmatch(block[0])):  # One that is never closed may have no such line.
        return [box[1] + new(box[2]), *block[1:options], *_replace_in(block[options:-1], new), block[-1]]
    if "{code-cell}" in block[0] and block[1:2] == ["---"] and "---" in block[2:]:
        end = block.index("---", 2)
        return [*block[:2], *_metadata("\n".join(block[2:end]), new).split("\n"), *block[end:]]
    return block


def _metadata(text: str, new: Replace) -> str:
    changes = [(node, new(node.value)) for node in _prose_nodes(yaml.compose(text))]
    for node, value in reversed(changes):
        if value != node.value:
            start, end = node.start_mark.index, node.end_mark.index
            end = start + len(text[start:end].rstrip())  # A folded text ends with its line break.
            text = text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]
    return text


def _prose_nodes(node: yaml.Node | None, key: str = "") -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            yield from _prose_nodes(value, name.value)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _prose_nodes(item, key)
    elif isinstance(node, yaml.ScalarNode) and key in _PREDICTION_PROSE:
        yield node
