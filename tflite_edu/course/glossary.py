"""Read a book's glossary, and link the first use of each term in a chapter to it."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PAGE = "glossary"
CHAPTER_LINK = r" See \[[^\]]*\]\(([\w-]+)\.md\)\."  # An edition that drops the chapter drops this too.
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

    @property
    def anchor(self) -> str:
        return re.sub(r"[^\w\- ]", "", self.words.lower()).replace(" ", "-")


def read(book: Path) -> list[Term]:
    path = book / f"{PAGE}.md"
    text = path.read_text("utf-8") if path.is_file() else ""
    return [Term(words, meaning, chapter) for words, _, meaning, chapter in _ENTRY.findall(text)]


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
    """Each link's title is the meaning, so that a reader can see it without leaving the chapter."""
    path = posixpath.relpath(f"/{PAGE}.md", posixpath.dirname(f"/{page}"))

    def to_entry(term: Term, words: str) -> str:
        title = re.sub('[`"]', "", term.meaning)
        return f'[{words}]({path}#{term.anchor} "{title}")'

    return replace_first_uses(text, terms, to_entry)
