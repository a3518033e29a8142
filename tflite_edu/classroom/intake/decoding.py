"""Read text whose encoding nobody wrote down."""

import codecs
import contextlib
import re
import unicodedata

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decode(data: bytes, western: str = "cp1252") -> str:
    """Unicode if it is that, else GBK if it reads as Chinese, else the Western code page."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace").lstrip("\ufeff")
    for encoding, zeros in [("utf-16-le", data[1:200:2]), ("utf-16-be", data[0:200:2])]:
        if zeros.count(0) > len(zeros) * 0.6:
            return data.decode(encoding, "replace")
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode("utf-8").lstrip("\ufeff")
    with contextlib.suppress(UnicodeDecodeError):
        if _reads_as_chinese(text := data.decode("gb18030")):
            return text
    return data.decode(western, "replace")


def _reads_as_chinese(text: str) -> bool:
    """An accent and the letter after it also pass for GBK, but as a rare character inside a Latin word."""
    wide = [character for character in text if not character.isascii()]
    common = sum(bool(character.encode("gb2312", "ignore")) for character in wide)
    inside_words = len(re.findall(r"[A-Za-z][^\x00-\x7f][a-z]", text))
    return common - inside_words >= len(wide) / 2


def printable(text: str) -> str:
    """One line that is safe for a terminal and for UTF-8, with accents composed as they are on Windows."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
