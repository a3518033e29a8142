"""Find a page's links, and turn those to dropped chapters into plain text."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from tflite_edu.course import glossary

DROPPED_FILE = "_dropped.json"  # In an assembled book: the titles of dropped and of replaced pages.
_FENCE = re.compile(r"\s*(?P<fence>`{3,}(?!.*`)|~{3,}|:{3,})\s*(?:\{(?P<directive>[\w-]+)\})?")
_CODE_DIRECTIVES = (None, "code", "code-block", "code-cell", "math")
_LINK = re.compile(
    r"""
    \[(?P<text>(?:[^\[\]`] | `[^`\n]*` | \[[^\[\]]*\])*)\]
        \( \s* (?:<(?P<spaced>[^<>\n]*)> | (?P<target>[^()\s]+)) (?:\s+"[^"]*")? \s* \)
    | \{(?P<role>doc|download)\}`(?:(?P<role_text>[^`<]*)<)?(?P<role_target>[^`<>]+)>?`
    | \{(?:image|figure|include|literalinclude)\}[ ]+(?P<file>.*\S)
    | ^\[[^\]^\n]+\]:[ ]+(?P<defined>\S+)
    | <!--(?s:.*?)--> | (?<!`)(?P<ticks>`{1,2})[^`\n].*?(?P=ticks)
    """,
    re.VERBOSE | re.MULTILINE,
)


class PageLink(NamedTuple):
    start: int
    end: int
    text: str | None  # None where plain text cannot take the link's place, as in a directive.
    path: str  # Relative to the book.
    anchor: str
    is_page: bool  # If not, it may still be a page's name without `.md`.


def split(text: str) -> tuple[str, str]:
    """The text with its blocks of code blanked out, and with all else blanked out. Positions stay."""
    prose, code = [], []
    fences: list[tuple[str, bool]] = []  # Those that are open, and whether each holds code.
    for line in text.split("\n"):
        fence, is_code = fences[-1] if fences else ("", False)
        if fence and line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            fences.pop()
        elif not is_code and (opening := _FENCE.match(line)):
            fences.append(
                (opening["fence"], opening["directive"] in _CODE_DIRECTIVES and ":" not in opening[0])
            )
        prose.append(" " * len(line) if is_code else line)
        code.append(line if is_code else " " * len(line))
    return "\n".join(prose), "\n".join(code)


def find(text: str) -> Iterator[PageLink]:
    """The links and pictures that stay on the site."""
    return _found(split(text)[0], 0)


def _found(prose: str, offset: int) -> Iterator[PageLink]:
    for found in _LINK.finditer(prose):
        if found["text"] and "](" in found["text"]:  # A picture that is a link.
            yield from (
                each._replace(text=None) for each in _found(found["text"], offset + found.start("text"))
            )
        target = next(filter(None, found.group("spaced", "target", "role_target", "file", "defined")), "")
        path, _, anchor = unquote(target).partition("#")
        if not path or re.match(r"[a-zA-Z][\w+.-]*:|//", path):
            continue
        words = (found["role_text"] or "").strip() if found["role"] else found["text"]
        is_page = found["role"] == "doc" or path.endswith(".md")
        path = posixpath.normpath(path.lstrip("/"))
        yield PageLink(offset + found.start(), offset + found.end(), words, path, anchor, is_page)


def read_dropped(book: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The last two arguments of `without`. Both are empty unless the book is an edition."""
    path = book / DROPPED_FILE
    dropped, replaced = json.loads(path.read_bytes()) if path.is_file() else ({}, {})
    return dropped, replaced


def without(text: str, dropped: Mapping[str, str], replaced: Mapping[str, str]) -> str:
    """Both give titles by name. A replaced page is still linked to, but its old sections are not."""
    for link in reversed(list(find(text))):
        name = link.path.removesuffix(".md")
        title = dropped.get(name) or (replaced.get(name) if link.anchor else None)
        if title and link.text is not None:
            text = text[: link.start] + (link.text or title) + text[link.end :]
    return text


def glossary_without(text: str, dropped: Mapping[str, str]) -> str:
    """A dropped chapter's terms stay, since other chapters use them. They lose their "See ..."."""
    return re.sub(glossary.CHAPTER_LINK, lambda found: "" if found[1] in dropped else found[0], text)
