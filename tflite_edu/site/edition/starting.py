"""Write a new course folder."""

import json
from itertools import groupby
from pathlib import Path
from string import Template

from tflite_edu.common import files
from tflite_edu.course.current_edition import CHAPTERS
from tflite_edu.site.edition import EditionError, contents

_SAMPLE = Path(__file__).with_name("sample")  # Its files end in .txt, so that no tool takes them for ours.
_FIRST_CHOICE = ("constants-and-dtypes", "shapes-and-reshaping", "practice", "glossary")
_SAMPLE_FOLLOWS = "shapes-and-reshaping"
_NOTES = {"reference": "Op reference. Its many pages make the build much slower"}


def start(folder: Path, title: str) -> None:
    if folder.exists() and not folder.is_dir():
        raise EditionError(f"{folder} is a file. Name a new or empty folder.")
    if folder.exists() and any(path.name != ".git" for path in folder.iterdir()):
        raise EditionError(f"{folder} is not empty, so nothing was written. Name a new or empty folder.")
    if not title.strip():
        raise EditionError("the title is empty")
    texts = {
        path.relative_to(_SAMPLE).as_posix().removesuffix(".txt"): path.read_text("utf-8")
        for path in _SAMPLE.rglob("*.txt")
    }
    texts[".gitignore"] = texts.pop("gitignore")
    quoted = json.dumps(title, ensure_ascii=False)
    texts[contents.FILE] = Template(texts[contents.FILE]).substitute(title=quoted, chapters=_listing())
    for name, text in texts.items():
        files.write(folder / name, text.encode())


def _listing() -> str:
    """All of our pages, so that choosing one is deleting a #."""
    lines = []
    for part, pages in groupby(contents.our_pages().values(), lambda page: page.part):
        lines += ["", f"  - part: {part.rpartition('. ')[2]}"]  # Without "Part 3.", as parts may go or move.
        for page in pages:
            entry = f"{'' if page.name in _FIRST_CHOICE else '#'}- {page.name}"
            lines.append(f"  {entry:37} # {_NOTES.get(page.name, page.title)}")
            if page.name == _SAMPLE_FOLLOWS:
                lines.append(f"  {f'- {CHAPTERS}/temperatures.md':37} # A sample of your own")
    return "\n".join(lines[1:])
