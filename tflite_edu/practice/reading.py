"""Read a typed answer. It is matched against patterns, and is never run as code."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from tflite_edu.locale import N_, tr

LONGEST_ANSWER = 400
ERROR = N_("an error")  # It is stored and compared in English.
UNKNOWN_RANK = "unknown"

# What Chinese and Japanese keyboards type, and what is pasted from a page of text.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "【】「」〔〕、،。−–—‘’“”×✕·⨯", "[][][],,.---''\"\"xxxx"
)
_SAYS_ERROR = re.compile(
    r"(it )?(is |gives |raises |throws )?(an? )?([a-z_.]*error|exception|err)"
    r"|(it )?(fails?|raises)|incompatible|エラー"
    r"|(会|會)?(报错|報錯|出错|出錯|(运行)?失败|(抛出|引发)?(错误|錯誤|异常))了?",
    re.IGNORECASE,
)
_DTYPE = re.compile(r"bool|string|u?int(8|16|32|64)|b?float16|float(32|64)|complex(64|128)")
_OTHER_DTYPE_NAMES = {"double": "float64", "half": "float16", "str": "string", "boolean": "bool"}
_DIGITS = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<mark>[][(),;])
      | b?(?P<quoted>"[^"]*"|'[^']*')
      | (?:(?P<complex>(?:[+-]?{_DIGITS}(?:[+-]|\ [+-]\ )|[+-])?{_DIGITS}j)
          |(?P<number>[+-]?{_DIGITS}(?:/[1-9][0-9]*)?|[+-]?(?a:inf|nan))
          |(?P<word>[^\W\d][\w:/]*)
        )(?=[][(),;\s]|$)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_WRAPPED = re.compile(r"(?:tf\.Tensor|tf\.constant|(?:np\.)?array)\((.*?)(?:,\s*(?:shape|dtype)=.*)?\)")
_CONSTANTS = {"true": True, "false": False, "none": None}
_DEEPEST = 8


class UnreadableAnswer(ValueError):
    """The text is not an answer of the kind that was asked for. The message says how to write one."""


@dataclass(frozen=True)
class Numeral:
    value: complex
    rounding: float = 0  # How far the truth may be, if it was rounded to the digits that were typed.


def plain(text: str) -> str:
    """With ASCII digits and punctuation, and single spaces."""
    return " ".join(text.translate(_PLAIN).split())


def read(kind: str, text: str, words: bool = True) -> Any:
    """A "shape", "dtype" or "value" as plain data, or ERROR. With `words`, a string needs no quotes."""
    if len(text) > LONGEST_ANSWER:
        raise UnreadableAnswer(tr("An answer has at most {} characters.", LONGEST_ANSWER))
    text = plain(text)
    if not text:
        raise UnreadableAnswer(tr("Give an answer. A guess is fine."))
    if _SAYS_ERROR.fullmatch(text.strip("\"'.! ")):
        return ERROR
    if kind == "value":
        return _value(text, words)
    return _shape(text.lower()) if kind == "shape" else _dtype(text.lower())


def _shape(text: str) -> list[int | None] | str:
    text = re.sub(r"^(shape ?[=:]?|(tf\.)?tensorshape)", "", text).strip("\"' ")
    if text.strip("<>") in (UNKNOWN_RANK, "unknown rank", "未知"):
        return UNKNOWN_RANK
    if text in ("scalar", "a scalar", "标量"):
        return []
    found = re.fullmatch(r"(?:\(\[|[(\[{])?([^][(){}]*)(?:\]\)|[)\]}])?", text)
    sizes = re.split(r"[ ,;x*]+|by|乘", found[1]) if found else ["unreadable"]
    sizes = [size for size in sizes if size]
    is_empty = not sizes and text.replace(" ", "") not in ("()", "[]", "{}", "([])")
    if is_empty or not all(re.fullmatch(r"[0-9]{1,12}|none|\?", size) for size in sizes):
        raise UnreadableAnswer(
            tr("Write a shape as its sizes, such as (4, 7). A scalar's is (), and an unknown size is None.")
        )
    return [int(size) if size.isdigit() else None for size in sizes]


def _dtype(text: str) -> str:
    name = re.sub(r"""dtypes?|\b(tf|np|numpy|tensorflow)\b|[ <>:=.,'"()`]""", "", text)
    name = _OTHER_DTYPE_NAMES.get(name, name)
    if name in ("int", "integer", "uint", "float", "complex"):
        raise UnreadableAnswer(tr("Add the number of bits, as in int16."))
    if not _DTYPE.fullmatch(name):
        raise UnreadableAnswer(tr("Write the name of a dtype, such as int16 or bool."))
    return name


def _value(text: str, words: bool) -> Any:
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1]
    tokens, position = [], 0
    while token := _TOKEN.match(text, position):
        tokens.append(token)
        position = token.end()
    if text[position:].strip():
        raise _unreadable_value()
    return _group(tokens[::-1], "", words, 0)


def _group(tokens: list[re.Match[str]], closing: str, words: bool, depth: int) -> Any:
    """What stands before the closing bracket, or before the end. A semicolon ends a row."""
    rows: list[list[Any]] = [[]]
    has_comma = False
    while (mark := tokens[-1]["mark"] if tokens else "") != closing:
        if not tokens or mark in (")", "]") or depth > _DEEPEST:
            raise _unreadable_value()
        token = tokens.pop()
        if mark in ("(", "["):
            rows[-1].append(_group(tokens, ")" if mark == "(" else "]", words, depth + 1))
            tokens.pop()
        elif mark == ";":
            rows.append([])
        elif mark == ",":
            has_comma = True
        else:
            rows[-1].append(_element(token, words))
    items = rows[0] if len(rows) == 1 else [row for row in rows if row]
    if not items and not closing:
        raise _unreadable_value()
    is_one_item = closing != "]" and len(items) == 1 and not (closing and has_comma)
    return items[0] if is_one_item else items


def _element(token: re.Match[str], words: bool) -> object:
    if token["quoted"]:
        return token["quoted"][1:-1]
    if token["complex"]:
        return Numeral(complex(token["complex"].replace(" ", "")))
    if token["number"]:
        return _numeral(token["number"].lower())
    if token["word"].lower() in _CONSTANTS:
        return _CONSTANTS[token["word"].lower()]
    if not words:
        raise _unreadable_value()
    return token["word"]


def _numeral(text: str) -> Numeral:
    if re.fullmatch(r"[+-]?[0-9]{1,40}", text):
        return Numeral(int(text))
    above, _, below = text.partition("/")
    if below:
        return Numeral(float(above) / float(below))
    _, digits, exponent = Decimal(text).as_tuple()
    # 0.33 and 3.4e38 are rounded. 0.3 and 2.3 are too far from too many numbers.
    if isinstance(exponent, int) and len(digits) >= 2 and (exponent <= -2 or "e" in text):
        return Numeral(float(text), float(f"5e{exponent - 1}"))
    return Numeral(float(text))


def _unreadable_value() -> UnreadableAnswer:
    return UnreadableAnswer(tr("Write a value as Python would, such as 2.5, True or [[1, 2], [3, 4]]."))
