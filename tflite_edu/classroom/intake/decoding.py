"""Read text whose encoding nobody wrote down."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

import chardet

CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")  # The last three start with a mark.
# What Windows uses in each region. With longer lists, chardet misreads more short files.
_EAST_ASIAN = ("gb18030", "big5hkscs", "cp932", "cp949")
_CONTENTS = (*CERTAIN, "utf-16-le", "utf-16-be", *_EAST_ASIAN, "cp1251", "cp1252")
_FILE_NAMES = ("utf-8", *_EAST_ASIAN, "cp866", "cp850")
_ASCII_CELLS = re.compile(rb"(?<![^,;\t\n])[\t\n\r -~]{3,}(?=[,;\t\r\n])")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def encoding_of(data: bytes, candidates: Sequence[str] = _CONTENTS) -> str:
    """A guess, unless it is one of `CERTAIN`."""
    names = _ASCII_CELLS.sub(b"student", data)  # A sheet's English columns would outweigh its names.
    found = chardet.detect(names, max_bytes=sys.maxsize, include_encodings=candidates, compat_names=False)
    return found["encoding"] or "cp1252"  # None means that it does not look like text.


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
