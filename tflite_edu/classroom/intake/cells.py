"""Read a notebook or a script as cells of Python, with IPython's own syntax taken out."""

import ast
import contextlib
import hashlib
import itertools
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import decoding
from tflite_edu.classroom.intake.reasons import Reason

LONGEST_CODE = 2_000_000  # Characters.
MOST_STATEMENTS = 5000
PICTURE_NOTE = "[A picture: "
_CORRECT = ("Correct. ", "正确。")  # How the saved output of a check that passed begins, in each language.
_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
_TEXT: list[list[str]] = [[], ["txt"], ["json"]]  # Last suffixes under which code may have been saved.
_DEFINES = re.compile(r"^(def \w+\(|\w+ *= )", re.MULTILINE)
_WRAPS_PYTHON = {"time", "timeit", "capture", "prun"}
_WRITES = re.compile(r"\s*%%(?:write)?file\s+(-a\s+)?(\S+)\s*")
_RUNS = re.compile(r"(\s*)%run\s+(?:-i\s+)?([\w./-]+?)(?:\.py)?\s*")
_TIMED = re.compile(r"^(\s*(?:[\w, ]+=\s*)?)%time\s+")
_IPYTHON_LINE = re.compile(
    r"(\s*)(?:(?:[\w, ]+=\s*)?[%!]|\?|[\w.*]+\?\??\s*$|(?:pip|conda|cd|ls|cat|mkdir) +[\w.~/-])"
)
_ENVIRONMENT = re.compile(r"(\s*)%(?:set_)?env\s+(\w+)[= ]\s*(.*?)\s*")
_PROMPT = re.compile(r"^\s*(?:>>>|\.\.\.:?|In \[\d+\]:)(?: |$)")
_COLAB_COMMENT = re.compile(
    rf"^(# Commented out IPython magic.*\n# %%(?:{'|'.join(sorted(_WRAPS_PYTHON))})\b.*\n)((?:#.*\n?)+)",
    re.MULTILINE,
)
_STARTS_A_STATEMENT = re.compile(r"^(?=[\w@%!])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)


@dataclass(frozen=True)
class SourceCell:
    text: str
    line: int = 0  # Where it starts, if it is a piece of a script.
    is_code: bool = True
    answers: str = ""  # The id of the exercise that its metadata says it answers.
    count: int | None = None  # Its execution count.
    saved_error: str = ""  # The class of the error in its saved output.
    says_correct: bool = False  # Whether its saved output is that of a check which passed.


def may_hold_code(name: str, data: bytes) -> bool:
    """A quick look, which spares decoding a large picture or document."""
    suffixes = name.lower().split(".")[1:]
    return bool({"ipynb", "py"} & set(suffixes)) or suffixes[-1:] in _TEXT or b"{" in data[:16]


def read(name: str, data: bytes) -> list[SourceCell]:
    """Raises Ungradable. What the file holds counts for more than what it is called."""
    suffixes = name.lower().split(".")[1:]
    if not may_hold_code(name, data):
        raise Ungradable(Reason.NOT_CODE)
    text = decoding.decode(data, decoding.encoding_of(data))
    if not text.strip():
        raise Ungradable(Reason.EMPTY)
    if text.lstrip().startswith("{"):
        cells = _notebook(text)
    elif "\0" not in text and ("py" in suffixes or (suffixes[-1:] in _TEXT and _DEFINES.search(text))):
        pieces = list(_pieces(_uncommented(_tidy(text[: LONGEST_CODE + 1]))))
        starts = itertools.accumulate((piece.count("\n") for piece in pieces), initial=1)
        cells = [SourceCell(_unwrapped(piece), line) for piece, line in zip(pieces, starts)]
    elif suffixes[-1:] == ["ipynb"]:
        raise Ungradable(Reason.WEB_PAGE if text.lstrip().startswith("<") else Reason.NOT_JSON)
    else:
        raise Ungradable(Reason.NOT_CODE)
    if sum(len(cell.text) for cell in cells if cell.is_code) > LONGEST_CODE:
        raise Ungradable(Reason.TOO_MUCH_CODE.format(f"{LONGEST_CODE:,}"))
    return cells


def _notebook(text: str) -> list[SourceCell]:
    try:
        document, _ = json.JSONDecoder(strict=False).raw_decode(text.lstrip())
    except (ValueError, RecursionError) as error:
        raise Ungradable(Reason.DAMAGED_NOTEBOOK.format(error)) from None
    match document:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            return [_cell(cell) for cell in cells if isinstance(cell, dict)]
    raise Ungradable(Reason.NO_CELLS)


def _cell(cell: dict[str, Any]) -> SourceCell:
    source = cell.get("source") or cell.get("input") or ""
    text = _tidy("".join(map(str, source)) if isinstance(source, list) else str(source))
    is_code = cell.get("cell_type", "code") == "code"
    if not is_code and (fenced := re.fullmatch(r"\s*```\w*\n(.*)```\s*", text, re.DOTALL)):
        text = fenced[1]
    if not is_code:
        text = _PICTURE.sub(lambda found: _picture(found[0]), text)
        text += (
            f"\n{_picture(cell['attachments'])}" if cell.get("attachments") and "attachment:" in text else ""
        )
    answers, saved_error, says_correct = "", "", False
    match cell.get("metadata"):
        case {"tags": list(tags), "exercise": str(exercise)} if "answer" in tags:
            answers = exercise
        case {"tags": ["scratch"]}:  # The homework page's last cell, which is no part of the answer above it.
            answers = "scratch"
    for output in cell["outputs"] if isinstance(cell.get("outputs"), list) else []:
        match output:
            case {"ename": str(name)}:
                saved_error = name
            case {"data": {"text/plain": str(shown) | [str(shown), *_]}}:
                says_correct |= shown.startswith(_CORRECT)
    count = cell.get("execution_count") or cell.get("prompt_number")
    count = count if is_code and isinstance(count, int) else None
    return SourceCell(text, 0, is_code, answers, count, saved_error, says_correct)


def _picture(data: object) -> str:
    """It stands for a picture in a text cell, and differs for two pictures of one name."""
    return f"{PICTURE_NOTE}{hashlib.sha256(ascii(data).encode()).hexdigest()[:8]}]"


def _tidy(text: str) -> str:
    """No-break spaces come with code that was pasted from a web page."""
    text = text.encode("utf-8", "replace").decode()
    return re.sub(r"\r+\n|\r", "\n", text).replace("\xa0", " ").replace("\ufeff", "").rstrip("\x1a")


def _uncommented(script: str) -> str:
    """Colab exports a cell that starts with `%%time` as a comment."""
    return _COLAB_COMMENT.sub(lambda cell: cell[1] + re.sub(r"(?m)^# ?", "", cell[2]), script)


def _pieces(script: str) -> Iterator[str]:
    """A script's top-level statements, found so that a syntax error spoils only its own."""
    parts = _STARTS_A_STATEMENT.split(script, MOST_STATEMENTS)
    start = 0
    while start < len(parts):
        ends = range(start + 1, min(start + 200, len(parts)) + 1)
        end = start + 1
        for candidate in ends:  # A decorator, a bracket or a string can go on at the margin.
            try:
                parse("".join(parts[start:candidate]))
            except SyntaxError as error:
                if parts[candidate - 1].startswith("@") or re.search("never closed|triple-quoted", error.msg):
                    continue
            else:
                end = candidate
            break
        yield "".join(parts[start:end])
        start = end


def _unwrapped(piece: str) -> str:
    """Jupyter exports a cell that starts with `%%time` as one call, with the cell's text in a string."""
    if piece.startswith("get_ipython().run_cell_magic("):
        with contextlib.suppress(SyntaxError):
            match parse(piece)[1].body:
                case [ast.Expr(ast.Call(args=[ast.Constant(str(magic)), _, ast.Constant(str(body))]))]:
                    return _tidy(f"%%{magic}\n{body}")
    return piece


def parse(text: str) -> tuple[str, ast.Module]:
    """The cell as plain Python, and its tree. Raises SyntaxError."""
    lines = text.split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if writes := _WRITES.fullmatch(lines[first]):  # Such as a module that a later cell imports.
        contents, mode = "\n".join(lines[first + 1 :]) + "\n", "a" if writes[1] else "w"
        lines = [f"__import__('io').open({writes[2]!r}, {mode!r}, 1).write({contents!r})"]
    elif magic := re.match(r"\s*%%(\w+)", lines[first]):
        lines = lines[first + 1 :] if magic[1] in _WRAPS_PYTHON else []
    elif re.match(r"\s*(>>>|In \[\d+\]:)", lines[first]):  # IPython forgives pasted prompts.
        lines = [_PROMPT.sub("", line) for line in lines]
    elif indent := re.match(r"[ \t]+(?=[^\s#])", lines[first]):  # IPython forgives an indented cell.
        lines = [line.removeprefix(indent[0]) for line in lines]
    # Only lines that Python refuses are changed, so `% 2` in a bracket and `!` in a string are safe.
    for _ in range(min(500, 2 + LONGEST_CODE // (len(text) + 1))):
        text = "\n".join(lines)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
                compile(tree, "<cell>", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            return text, tree
        except SyntaxError as error:
            if not _drop_ipython(lines, min(error.lineno or 1, len(lines)) - 1):
                raise
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(f"Python cannot read this cell: {error}") from None
    raise SyntaxError("this cell has too many magics")


def _drop_ipython(lines: list[str], at: int) -> bool:
    line = lines[at][:200]
    if _TIMED.match(line):
        lines[at] = _TIMED.sub(r"\1", lines[at])
    elif runs := _RUNS.fullmatch(line):
        file = repr(f"{runs[2]}.py")  # Compiled under its name, so that AutoGraph finds the source.
        lines[at] = f"{runs[1]}exec(compile(__import__('pathlib').Path({file}).read_bytes(), {file}, 'exec'))"
    elif sets := _ENVIRONMENT.fullmatch(line):
        lines[at] = f"{sets[1]}__import__('os').environ[{sets[2]!r}] = {sets[3]!r}"
    elif found := _IPYTHON_LINE.match(line):
        while lines[at].endswith("\\") and at + 1 < len(lines):
            del lines[at]
        lines[at] = f"{found[1]}pass"
    else:
        return False
    return True
