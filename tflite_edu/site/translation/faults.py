"""What a translation must keep: its fields, links, code, maths and emphasis."""

import re
import string
from collections import Counter
from collections.abc import Iterator

from markdown_it.token import Token

from tflite_edu.course.passages import PARSER


def find(english: str, translation: str, *, is_message: bool) -> Iterator[str]:
    if is_message:
        if _fields(english) != _fields(translation):
            yield f"its fields must be {_fields(english)}, and are {_fields(translation)}"
        if english.count("\n") != translation.count("\n"):
            yield "it must have as many lines as the English"
        if translation.count("`") % 2 != english.count("`") % 2:
            yield "a ` has no partner"
        return
    ours, theirs = _parts(english), _parts(translation)
    for kind in ours:
        if ours[kind] != theirs[kind]:
            yield f"its {kind} must be {ours[kind]}, and are {theirs[kind]}"


def _fields(message: str) -> list[str] | str:
    """Each field with its number, so that a translation may change their order."""
    try:
        parsed = [each[1:] for each in string.Formatter().parse(message) if each[1] is not None]
    except ValueError:
        return "broken"
    if len({bool(name) for name, _, _ in parsed}) > 1:
        return "partly numbered"
    fields = {
        f"{{{name or at}{f'!{conversion}' if conversion else ''}{f':{spec}' if spec else ''}}}"
        for at, (name, spec, conversion) in enumerate(parsed)
    }
    return sorted(fields)


def _parts(markdown: str) -> dict[str, object]:
    blocks = PARSER.parse(markdown)
    inline = [child for block in blocks for child in block.children or []]
    kinds = Counter(token.type for token in inline)

    def contents(tokens: list[Token], *types: str) -> list[str]:
        return sorted({token.content for token in tokens if token.type in types})

    # Between Chinese punctuation and a character, ** neither opens nor closes, and shows as it is.
    stars = sum(text.count("*") for text in contents(inline, "text"))
    return {
        "blocks": [block.type for block in blocks if block.nesting >= 0 and block.type != "inline"],
        "links": sorted(str(token.attrs["href"]) for token in inline if token.type == "link_open"),
        "pieces of code": contents([*inline, *blocks], "code_inline", "fence", "code_block", "html_inline"),
        "formulas": contents([*inline, *blocks], "math_inline", "math_block"),
        "bold parts, and stray stars": (kinds["strong_open"], stars),
        "table cells": len(re.findall(r"(?<!\\)\|", markdown)) if markdown.startswith("|") else 0,
    }
