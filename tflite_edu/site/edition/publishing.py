"""Choose what leaves a course folder: only the sets and files that a listed chapter names."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.course import current_edition, workspace
from tflite_edu.course.current_edition import CHAPTERS, EXERCISES
from tflite_edu.grading import catalog
from tflite_edu.site.edition import EditionError, error_in, links
from tflite_edu.site.edition.contents import PRIVATE, Edition, ListedPage, lies_in

_CALL = re.compile(r"""\b(?:check|hint|show_solution)\(\s*["'](\w[\w-]*\.\w+)["']""")
_QUOTED = re.compile(r"""(?=(["'])([^"'\n]{1,200})\1)""")
_FOLDER = re.compile(r"(?:\./)?\w[^{*]*/")  # The start of "data/", "data/*.csv" or f"data/{name}.csv".
_CLASSROOM_MARKS = ("assignment.json", "instructor/assignment.json", ".journal")  # Of `assign` and `grade`.
_WORKSPACE_NAMES = ("progress.json", workspace.BACKUPS)


def exercises_named(text: str) -> Iterator[tuple[str, int]]:
    """Each set or id in a marker or in a call such as `check`, with its position."""
    for marker in catalog.MARKER.finditer(text):
        yield from ((name, marker.start()) for name in marker[1].split())
    yield from ((call[1], call.start()) for call in _CALL.finditer(links.split(text)[1]))


def own_sets(edition: Edition) -> dict[str, Path]:
    """The instructor's sets that the listed chapters use."""
    own = current_edition.sets_in(edition.folder / EXERCISES)
    ours = current_edition.sets_in(_paths.EXERCISES)
    # An assignment's folder has copies of its sets, which may be ours or public.
    private = current_edition.sets_in(edition.folder / PRIVATE)
    below = {path.stem for path in (edition.folder / PRIVATE).rglob("*.py")} - own.keys() - ours.keys()
    used: dict[str, Path] = {}
    for listed in (each for each in edition.pages if each.is_own):
        for named, position in exercises_named(listed.page.text):
            name = re.split(r"[/\\]", named)[-1].partition(".")[0]
            if name in private or name in below:
                problem = (
                    f"{name} is a private set, and a chapter would publish its solutions. Hand it out with "
                    f"`tflite-edu assign`, or move it from {PRIVATE}/ to {EXERCISES}/ to make it public."
                )
            elif named.endswith(".py") or re.search(r"[/\\]", named):
                problem = f"keep the set in {EXERCISES}/, and name it with no folder and no .py: {name}"
            elif name in own and name.casefold() in ours:
                problem = (
                    f"one of our sets is named {name.casefold()} too, and progress is stored by that name. "
                    f"Rename {own[name]}."
                )
            elif name in own and not lies_in(own[name], edition.folder, EXERCISES):
                problem = f"{own[name]} is a link to a file outside {EXERCISES}/, so it is not published"
            elif name not in own and name not in ours:
                known = f"Yours are: {', '.join(sorted(own))}" if own else "You have none"
                problem = f"there is no set {name!r} in {EXERCISES}/, or among ours. {known}."
            else:
                used |= {name: own[name]} if name in own else {}
                continue
            raise error_in(listed.path, listed.page.text, position, problem)
    return used


def linked_files(edition: Edition, listed: ListedPage) -> list[str]:
    """The pictures and downloads of a page, relative to chapters/."""
    named = [(link.path, link.start) for link in links.find(listed.page.text) if not link.is_page]
    return _allowed(edition, listed, named)


def data_files(edition: Edition, listed: ListedPage) -> list[str]:
    """The files whose path, or whose folder with a slash after it, is in quotes in a page's code."""
    chapters, named = edition.folder / CHAPTERS, []
    for quoted in _QUOTED.finditer(links.split(listed.page.text)[1]):
        if os.path.isabs(text := quoted[2]) or text.endswith(".md"):
            continue
        if os.path.isfile(chapters / text):
            named.append((posixpath.normpath(text), quoted.start()))
        elif (start := _FOLDER.match(text)) and text[start.end() :][:1] in ("", "*", "{"):
            inside = files_in(chapters / start[0]) if os.path.isdir(chapters / start[0]) else []
            named += [(posixpath.normpath(start[0] + name), quoted.start()) for name in inside]
    return _allowed(edition, listed, named)


def files_in(folder: Path) -> list[str]:
    """Less pages, and what editors and systems leave behind."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in paths if path.suffix != ".md" and not _is_hidden(path))


def _is_hidden(path: Path) -> bool:
    return any(part[0] in "._" for part in path.parts)


def _allowed(edition: Edition, listed: ListedPage, named: list[tuple[str, int]]) -> list[str]:
    """A file that is not there is left for the build to report."""
    found = set()
    for name, position in named:
        if listed.is_own and os.path.isfile(edition.folder / CHAPTERS / name):
            try:
                _check(edition.folder, name)
            except EditionError as error:
                raise error_in(listed.path, listed.page.text, position, str(error)) from None
            found.add(name)
    return sorted(found)


def _check(folder: Path, name: str) -> None:
    path = (folder / CHAPTERS / name).resolve()
    if lies_in(path, folder, PRIVATE):
        raise EditionError(f"{name} is in {PRIVATE}/, and nothing there is published")
    if name.startswith("../") or not lies_in(path, folder, CHAPTERS):
        raise EditionError(f"{name} is outside {CHAPTERS}/. Keep pictures and data in there, and use no `..`")
    places = [place for place in path.parents if lies_in(place, folder, CHAPTERS)]
    if any((place / mark).exists() for place in places for mark in _CLASSROOM_MARKS):
        raise EditionError(
            f"{name} belongs to an assignment or to its grades, which are never published. "
            f"Move that folder to {PRIVATE}/."
        )
    if _is_hidden(Path(name)) or Path(name).parts[0] in _WORKSPACE_NAMES:
        taken = " and ".join(_WORKSPACE_NAMES)
        raise EditionError(f"rename {name}: the course uses {taken}, and names that start with _ or a dot")
