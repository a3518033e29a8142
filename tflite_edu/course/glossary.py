"""Read a book's glossary, and link the first use of each term in a chapter to it."""

import math
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tflite_edu import locale

PAGE = "glossary"
# In either language. An edition that drops the chapter drops this too.
CHAPTER_LINK = r"(?: See |参见 ?)\[[^\]]*\]\(([\w-]+)\.md\)[.。]"
_ENTRY = re.compile(rf"^### (.+)\n\n(.+?) · (.+?)(?:{CHAPTER_LINK})?$", re.MULTILINE)
# All that is not running text.
_NOT_PROSE = r"""
    \A---\n(?s:.*?)\n---$
    | ^(?P<fence>`{3,}|:{3,}|~{3,})(?s:.*?)\n(?P=fence)$
    | ^[#|].* | <!--.*?-->
    | ^\(\S+\)= | ^\[[^\]]+\]:.* | </?[a-z][^<>\n]*> | https?://\S+ | (?<=\n\n)(?:[ ]{4}.*\n)+
    | `[^`]+` | \$\$[^$]+\$\$ | \$[^$]+\$ | \[[^\]]*\]\([^)]*\)
"""


@dataclass(frozen=True)
class Term:
    words: str  # A word with several meanings says in brackets which is meant, and so is never linked.
    meaning: str
    chapter: str
    chinese: str = ""

    @property
    def anchor(self) -> str:
        return re.sub(r"[^\w\- ]", "", self.words.lower()).replace(" ", "-")


def read(book: Path) -> list[Term]:
    path = book / f"{PAGE}.md"
    text = path.read_text("utf-8") if path.is_file() else ""
    return [
        Term(entry[1], _meaning(entry), entry[4] or "", entry[2].partition("，")[0])
        for entry in _ENTRY.finditer(text)
    ]


def _meaning(entry: re.Match[str]) -> str:
    english = entry[0].rpartition("\n")[2]
    if (said := locale.translated(english, f"book/{PAGE}")) == english:
        return entry[3]
    return re.sub(f"{CHAPTER_LINK}$", "", said.partition(" · ")[2])


def replace_first_uses(text: str, terms: Sequence[Term], replace: Callable[[Term, str], str]) -> str:
    """A use is the term or its plural, in running text. Of terms that overlap, the longest counts."""
    by_spelling = {term.words.lower() + ending: term for ending in ("es", "s", "") for term in terms}
    longest_first = sorted({term.words for term in terms}, key=len, reverse=True)
    words = "|".join(r"\s".join(map(re.escape, each.split())) for each in longest_first)
    seen = set()

    def first_use(found: re.Match[str]) -> str:
        term = by_spelling.get(" ".join((found["use"] or "").lower().split()))
        if term is None or term in seen:
            return found[0]
        seen.add(term)
        return replace(term, found[0])

    pattern = rf"{_NOT_PROSE} | (?<![\w-]) (?=\w) (?P<use>(?:{words})(?:e?s)?) (?![\w-])"
    return re.sub(pattern, first_use, text, flags=re.MULTILINE | re.IGNORECASE | re.VERBOSE)


def link(page: str, text: str, terms: Sequence[Term]) -> str:
    return replace_first_uses(text, terms, lambda term, words: _link(page, term, words))


def link_in_chinese(page: str, text: str, english: str, terms: Sequence[Term]) -> str:
    """Link the terms that the linked `english` does, and give the English of each in brackets.

    No space shows where a Chinese word ends, so a term counts only from the paragraph that has its link.
    """
    by_anchor = {term.anchor: term for term in terms}
    waiting = {
        by_anchor[found[1]]: english.count("\n\n", 0, found.start())
        for found in re.finditer(rf'{PAGE}\.md#([\w-]+) "', english)
        if found[1] in by_anchor  # An instructor's own link may lead to any heading.
    }
    by_spelling = {spelling: term for term in [*terms, *waiting] for spelling in (term.words, term.chinese)}

    def first_use(found: re.Match[str]) -> str:
        words = found["use"] or found["bold"]
        term = by_spelling.get(words)
        if term is None or text.count("\n\n", 0, found.start()) < waiting.get(term, math.inf):
            return found[0]
        del waiting[term]
        is_explained = words.isascii() or text.startswith("（", found.end())
        return _link(page, term, found[0]) + ("" if is_explained else f"（{term.words}）")

    spellings = "|".join(
        rf"(?<![A-Za-z.-]){re.escape(each)}(?![A-Za-z-])" if each.isascii() else re.escape(each)
        for each in sorted(by_spelling, key=len, reverse=True)
    )
    # A link at the edge of a bold part would keep Markdown from seeing the stars. Brackets must not nest.
    whole = r"\*\*(?P<bold>[^*\n]+)\*\* | \*[^*\n]+\* | （[^（）\n]*）"
    pattern = rf"{_NOT_PROSE} | {whole} | (?P<use>{spellings})"
    return re.sub(pattern, first_use, text, flags=re.MULTILINE | re.VERBOSE)


def _link(page: str, term: Term, words: str) -> str:
    """Its title is the meaning, so that a reader can see it without leaving the chapter."""
    path = posixpath.relpath(f"/{PAGE}.md", posixpath.dirname(f"/{page}"))
    title = re.sub('[`"]', "", term.meaning)
    return f'[{words}]({path}#{term.anchor} "{title}")'
