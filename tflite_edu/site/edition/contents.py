"""Read a course folder's edition.yml, and the pages that it lists."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from tflite_edu import _paths
from tflite_edu.course import current_edition, toc
from tflite_edu.course.current_edition import CHAPTERS
from tflite_edu.site.edition import EditionError, error_at, error_in

FILE = "edition.yml"
VERSION = 1
PRIVATE = "private"
WELCOME = "index"
_KEYS = ("version", "title", "author", "chapters")
_RESERVED = ("search", "genindex", "py-modindex")  # Sphinx writes these pages itself.
_OWN = re.compile(rf"(?:\./)?{CHAPTERS}/([^\W_][\w-]*)\.md")


@dataclass(frozen=True)
class ListedPage:
    page: toc.Page
    path: Path
    is_own: bool


@dataclass(frozen=True)
class Edition:
    folder: Path
    title: str
    author: str
    pages: tuple[ListedPage, ...]  # The welcome page comes first.


def our_pages() -> dict[str, toc.Page]:
    """Those that an edition can list, in the order of the whole course."""
    if not _paths.BOOK.is_dir():
        raise EditionError(
            "this copy of tflite-edu came with a notebook, and has no chapters. "
            "Install the whole course from the project's repository, as its README says."
        )
    return {page.name: page for page in toc.pages(_paths.BOOK)[1:]}


def locate(named: Path) -> Path:
    """The course folder, given that, its edition.yml, or a workspace that carries an edition."""
    folder = named.expanduser()
    folder = folder.parent if folder.name == FILE and folder.is_file() else folder
    for place in (folder, folder / current_edition.CARRIED):
        if (place / FILE).is_file():
            return place
    raise EditionError(f"{folder} has no {FILE}. `tflite-edu edition DIR` starts a course folder.")


def read(folder: Path) -> Edition:
    path = folder / FILE
    settings = _settings(path)
    title = _words(path, settings["title"], "the title")
    author = _words(path, settings["author"], "the author") if "author" in settings else ""
    listed = settings["chapters"]
    if not isinstance(listed, yaml.SequenceNode):
        raise _error(path, listed, "under `chapters:`, list at least one, each on a line that starts with -")

    welcome = folder / CHAPTERS / f"{WELCOME}.md"
    if not welcome.is_file():
        raise EditionError(f"{welcome} is missing. It is the welcome page, and needs at least a heading.")
    pages, ours, part = [_own_page(folder, welcome, "")], our_pages(), ""
    lines: dict[str, int] = {}
    for node in listed.value:
        if isinstance(node, yaml.MappingNode) and [key.value for key, _ in node.value] == ["part"]:
            part = _words(path, node.value[0][1], "a part's title")
            continue
        pages.append(each := _page(path, node, part, ours))
        line = node.start_mark.line + 1
        if (name := each.page.name.casefold()) in lines:  # Windows takes A.md and a.md for one file.
            problem = f"line {lines[name]} already lists a chapter named {each.page.name}"
            raise error_at(path, line, f"{problem}. Take one of them out, or rename your file.")
        lines[name] = line
    if not lines:
        raise _error(path, listed, "no chapter is listed")
    return Edition(folder, title, author, tuple(pages))


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise error_at(path, line, "this is not UTF-8. Save the file with that encoding.") from None


def lies_in(path: Path, folder: Path, name: str) -> bool:
    """Whether the file is really in that part of the course folder, and is no link to somewhere else."""
    return path.resolve().is_relative_to(folder.resolve() / name)


def _settings(path: Path) -> dict[str, yaml.Node]:
    text = read_text(path)
    try:
        root = yaml.compose(text, yaml.SafeLoader)  # Nodes, which know their lines.
    except yaml.MarkedYAMLError as error:
        unclosed = "end of stream" in str(error.problem) or "expected ':'" in str(error.problem)
        mark = error.context_mark if unclosed else error.problem_mark
        advice = 'Line the entries up with spaces, and put "quotes" around text that holds a colon.'
        raise error_at(path, mark.line + 1 if mark else 1, f"{error.problem}. {advice}") from None
    except yaml.reader.ReaderError as error:
        raise error_in(path, text, error.position, f"{error.reason}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise error_at(path, 1, "the file needs `version:`, `title:` and `chapters:`")

    # The version comes first, since a later format may have other keys.
    for key, value in root.value:
        if key.value == "version" and value.value != str(VERSION):
            is_newer = str(value.value).isdecimal() and int(value.value) > VERSION
            problem = "this is for a newer tflite-edu; upgrade it" if is_newer else "the version must be 1"
            raise _error(path, value, problem)
    settings: dict[str, yaml.Node] = {}
    for key, value in root.value:
        if (name := _words(path, key, "a setting's name")) not in _KEYS:
            advice = _suggestion(name, _KEYS) or f"The settings are {', '.join(_KEYS)}."
            raise _error(path, key, f"there is no setting {name!r}. {advice}")
        if name in settings:
            raise _error(path, key, f"`{name}:` is given twice")
        settings[name] = value
    if missing := [name for name in _KEYS if name not in settings and name != "author"]:
        example = f"version: {VERSION}" if missing[0] == "version" else f"{missing[0]}:"
        raise _error(path, root, f"`{example}` is missing")
    return settings


def _page(path: Path, node: yaml.Node, part: str, ours: dict[str, toc.Page]) -> ListedPage:
    if not isinstance(node, yaml.ScalarNode) or not node.value or " - " in node.value:
        forms = f"`- NAME`, `- {CHAPTERS}/FILE.md` or `- part: TITLE`"
        raise _error(path, node, f"an entry is {forms}, and each is indented like the others")
    entry, folder = node.value.replace("\\", "/"), path.parent
    if entry in ours:
        return ListedPage(toc.Page(entry, ours[entry].text, part), _paths.BOOK / f"{entry}.md", False)
    own = _OWN.fullmatch(entry)
    if (own[1] if own else entry).casefold() == WELCOME:
        problem = f"the welcome page is {CHAPTERS}/{WELCOME}.md. It always comes first, and is not listed."
    elif own and own[1].casefold() in _RESERVED:
        problem = f"the site has a page of its own named {own[1]}. Rename your file."
    elif own and (folder / entry).is_file():
        return _own_page(folder, folder / entry, part)
    elif entry.startswith(f"{PRIVATE}/"):
        problem = f"nothing in {PRIVATE}/ is published. A chapter of yours goes in {CHAPTERS}/."
    elif entry.endswith(".ipynb"):
        problem = f"a chapter is MyST Markdown. `jupytext --to md:myst {entry}` converts a notebook."
    elif "/" in entry and not own:
        problem = f"a chapter of yours is {CHAPTERS}/NAME.md, where NAME has only letters, digits, - and _"
    else:
        theirs = [f"{CHAPTERS}/{each.name}" for each in (folder / CHAPTERS).glob("*.md")]
        exact = [each for each in theirs if Path(each).stem == entry.removesuffix(".md")]
        advice = f"Did you mean {exact[0]}?" if exact else _suggestion(entry, [*ours, *theirs])
        problem = f"there is no chapter {entry!r}. {advice or 'Ours are: ' + ', '.join(ours)}"
    raise _error(path, node, problem)


def _own_page(folder: Path, path: Path, part: str) -> ListedPage:
    if not lies_in(path, folder, CHAPTERS):
        raise EditionError(f"{path} is a link to a file outside {CHAPTERS}/, so it is not published")
    return ListedPage(toc.Page(path.stem, read_text(path), part), path, True)


def _words(path: Path, node: yaml.Node, what: str) -> str:
    if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
        raise _error(path, node, f"{what} must be a line of text")
    return " ".join(node.value.split())


def _suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, 1)
    return f"Did you mean {close[0]}?" if close else ""


def _error(path: Path, node: yaml.Node, problem: str) -> EditionError:
    return error_at(path, node.start_mark.line + 1, problem)
