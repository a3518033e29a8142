"""Read text whose encoding nobody wrote down."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import chardet

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Windows uses in each region. With longer lists, chardet misreads more short files.
_EAST_ASIAN = ("gb18030", "big5hkscs", "cp932", "cp949")
_CONTENTS = (*UNICODE, *_EAST_ASIAN, "cp1251", "cp1252")
_FILE_NAMES = ("ascii", *_EAST_ASIAN, "cp866", "cp850")

# In the East Asian encodings, a character's second byte may be an ASCII one.
_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])(?:[A-Za-z]*+[\x80-\xff][0-9@-~]?)++[A-Za-z]*")
_SOME_ENGLISH = b" student name and id"
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def encoding_of(data: bytes, candidates: Sequence[str] = _CONTENTS) -> str:
    sample = _sample(data)
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=candidates, compat_names=False)
    return found["encoding"] or "utf-8"  # None means that it is not text, which the caller then reports.


def _sample(data: bytes) -> bytes:
    """The words that an encoding changes, with a fixed amount of English.

    Given a whole sheet, chardet lets its English columns outweigh the Chinese names. Given no English, it can
    take one accented name for Russian.
    """
    if b"\0" in data.rstrip(b"\0"):  # UTF-16 cannot be cut into words as bytes.
        return data
    return b",".join(_WORD_BEYOND_ASCII.findall(data)) + _SOME_ENGLISH


def decode(data: bytes, encoding: str) -> str:
    return data.decode(encoding, "replace").lstrip("\ufeff")


def file_names(names: Iterable[str]) -> dict[str, str]:
    """Each name made readable. Bytes that were not UTF-8 are in it as Python's "surrogateescape" leaves them.

    The names are judged together, because one alone is too short to tell its encoding from.
    """
    given = sorted(set(names))
    raw = {name: name.encode("utf-8", "surrogateescape") for name in given if _ESCAPED_BYTE.search(name)}
    encoding = encoding_of(b"/".join(raw.values()), _FILE_NAMES)
    return {name: printable(decode(raw[name], encoding) if name in raw else name) for name in given}


def printable(text: str) -> str:
    """One line that is safe for a terminal and for UTF-8, with accents composed as they are on Windows."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
