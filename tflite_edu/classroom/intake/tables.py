"""Read tables as spreadsheets save them, and write ones that a spreadsheet opens safely."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import decoding

_LINE_END = re.compile(r"\r*\n|\r")
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]  # As long as the header, at least.
    lines: list[int]
    written: list[list[str]] = field(default_factory=list)  # The header and the rows, not tidied.

    def column(self, *names: str) -> int | None:
        """The first of these columns that there is."""
        headings = [key(heading) for heading in self.header]
        return next((headings.index(key(name)) for name in names if key(name) in headings), None)

    def records(self, *columns: str) -> Iterator[tuple[str, list[str]]]:
        """Each row's place, for an error, and its cells in these columns. A missing column is empty."""
        places = [self.column(name) for name in columns]
        for line, row in zip(self.lines, self.rows):
            where = f"{self.path}, line {line}"
            if any(row[len(self.header) :]):
                raise ClassroomError(f"{where} has more cells than headings; put text with commas in quotes")
            yield where, ["" if at is None else row[at] for at in places]


@dataclass(frozen=True)
class _Record:
    line: int
    cells: list[str]
    written: list[str]

    def padded(self, length: int) -> "_Record":
        padding = [""] * (length - len(self.cells))
        return _Record(self.line, self.cells + padding, self.written + padding)


def key(text: str) -> str:
    """Text without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read(
    path: Path,
    is_header: Callable[[list[str], list[str]], bool],
    notify: Callable[[str], None],
    verbatim: bool = False,
) -> Table:
    """The table under the first row that `is_header(row, next row)`. Failing that, just whole lines.

    `verbatim` keeps the spaces and line ends inside cells, for a table that will be written back.
    """
    text = _text(path, notify)
    if not verbatim:
        text = _LINE_END.sub("\n", text)
    readings = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=not verbatim)
        try:
            records = [_Record(reader.line_num, [_tidy(cell) for cell in row], row) for row in reader]
        except csv.Error as error:
            raise ClassroomError(f"{path}, line {reader.line_num}: {error}") from None
        records = [
            each for each in records if any(each.cells) and not re.match(r"sep=|# |```", each.cells[0])
        ]
        for at, header in enumerate(records[:20]):
            body = [
                each.padded(len(header.cells)) for each in records[at + 1 :] if each.cells != header.cells
            ]
            rows = [each.cells for each in body]
            if is_header(header.cells, next(iter(rows), [])):
                written = [each.written for each in [header, *body]]
                readings.append(Table(path, header.cells, rows, [each.line for each in body], written))
                break
    if readings:
        table = max(readings, key=lambda table: len(table.header))
        if text.count('"') % 2 and table.rows and any("\n" in cell for cell in table.rows[-1]):
            raise ClassroomError(f"{path}: a quotation mark is never closed, so the last rows run together")
        return table
    lines = [(number, _tidy(line.strip('",; \t'))) for number, line in enumerate(_LINE_END.split(text), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("```")]
    return Table(path, [], [[line] for _, line in lines], [number for number, _ in lines])


def _text(path: Path, notify: Callable[[str], None]) -> str:
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ClassroomError(f"{path} is a workbook; save it as CSV")
    encoding = decoding.encoding_of(data)
    text = decoding.decode(data, encoding).rstrip("\x1a\0")
    if "\0" in text:
        raise ClassroomError(f"{path} is not a text file; save it as CSV")
    if encoding not in decoding.CERTAIN and not text.isascii():  # It was guessed, so show what came of it.
        cells = [cell for cell in re.split(r'[,;\t\r\n"]', text) if not cell.isascii()]
        notify(
            f"{path.name} is not UTF-8. It was read as {encoding}, which gives "
            f"{decoding.printable(', '.join(cells[:3]))[:60]!r}. If that is wrong, save it as CSV UTF-8."
        )
    return text


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip("\ufeff\u200b").strip()
    if kept_as_text := re.fullmatch(r'="(.*)"', cell):
        return kept_as_text[1]
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA) else cell


def number(text: str) -> float | None:
    """With a decimal point or comma. Scores do not reach the thousands, where the two could be confused."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace(",", ".")
    is_number = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) and math.isfinite(float(text))
    return float(text) if is_number else None


def says_excused(cell: str) -> bool:
    return key(cell) in ("ex", "excused")


def spell(score: float | None) -> str:
    return "" if score is None else f"{round(score, 4) + 0:.10g}"


def dumps(rows: Iterable[Sequence[str]]) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula."""

    def as_text(cell: str) -> str:
        is_formula = cell.lstrip(" ").startswith(_FORMULA) and cell != "-" and number(cell) is None
        return f"'{cell}" if is_formula else cell

    return dumps_verbatim([as_text(cell) for cell in row] for row in rows)


def dumps_verbatim(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    contents = text.getvalue()
    # Excel needs the mark to read anything but ASCII, and other programs are happier without it.
    return contents.encode("utf-8" if contents.isascii() else "utf-8-sig", "replace")
