"""Take a learner's work out of a workspace, and bring other work into it. Nothing is ever replaced."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.course import progress, work, workspace
from tflite_edu.course.edited_notebook import EditedNotebook, Placement
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.course.work import EditKey, Work
from tflite_edu.locale import N_, tr

LARGEST_FILE = 20_000_000  # Bytes. A notebook may hold pictures.
_IMPORT_IT = N_("To bring this file's edits into it, use `tflite-edu import`")


@dataclass
class TravelReport:
    newly_solved: int = 0
    new_answers: int = 0  # To drills and predictions.
    placed: dict[str, list[tuple[EditKey, Placement]]] = field(default_factory=dict)  # By notebook.
    backups: dict[str, Path] = field(default_factory=dict)  # By notebook.
    notices: list[str] = field(default_factory=list)


def read(path: Path) -> Work:
    """The work in an export, a `progress.json` or a chapter's notebook."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(tr("it is larger than {} MB", LARGEST_FILE // 10**6))
        contents = path.read_bytes()
        if "cells" in _object(contents):
            return Work(edits=EditedNotebook(contents).edits())
        return Work.from_json(files.read_versioned(path, progress.VERSION))
    except (ValueError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise UserError(tr("{} was not imported: {}. Nothing has changed.", path, reason)) from None


def _object(contents: bytes) -> dict[str, object]:
    try:
        data = json.loads(contents)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise ValueError(tr("it is neither an export nor a notebook, or it is cut short"))
    return data


def export(folder: Path) -> tuple[Work, list[str]]:
    """The workspace's work, and notices about what was left out."""
    store = progress.ProgressFile(folder)
    document = store.document()
    found = Work(progress.from_json(document), practice=PracticeLog.from_json(document))
    notebooks, unread = _notebooks(folder)
    for notebook in notebooks.values():
        found.edits |= notebook.edits()
    work.merge(found.edits, work.entries(_waiting_edits(document)))
    return found, [*store.notices, *(tr("Left out {}: {}.", name, reason) for name, reason in unread.items())]


def merge(folder: Path, theirs: Work) -> TravelReport:
    report = TravelReport()
    notebooks, _ = _notebooks(folder)
    by_page = defaultdict(list)
    for key, source in work.entries(theirs.edits):
        by_page[_page_of(key, notebooks)].append((key, source))

    store = progress.ProgressFile(folder)
    with store.editing_all() as (entries, document):
        for name, entry in theirs.exercises.items():
            ours = entries.get(name, progress.ExerciseProgress())
            report.newly_solved += entry.solved and not ours.solved
            entries[name] = ours.furthest(entry)
        practice = PracticeLog.from_json(document)
        known = practice.count()
        practice.merge(theirs.practice)
        report.new_answers = practice.count() - known
        document.update(practice.to_json())
        for page in sorted(by_page.keys() - notebooks.keys()):
            document["edits"] = waiting = _waiting_edits(document)
            work.merge(waiting, by_page.pop(page))
            report.notices.append(
                tr(
                    "This workspace has no notebook of the chapter {!r} that can be read. Its edits "
                    "are kept in {}, and every export has them.",
                    page,
                    store.path.name,
                )
            )
    report.notices += store.notices

    for page, edits in by_page.items():
        if placed := notebooks[page].add(edits):
            name = f"{page}.ipynb"
            report.placed[name], report.backups[name] = placed, workspace.back_up(folder, name)
            files.write(folder / name, notebooks[page].contents())
    return report


def of_another_edition(folder: Path, course: Mapping[str, bytes]) -> list[str]:
    """The notebooks whose own cells say so. An open tab may have saved one over its newer edition."""
    notebooks, _ = _notebooks(folder)
    latest = _latest(course, notebooks)
    return [f"{page}.ipynb" for page in latest if notebooks[page].given() - latest[page].given()]


def update(folder: Path, course: Mapping[str, bytes], names: Sequence[str]) -> TravelReport:
    """Replace these edited notebooks by their new edition, and make the same edits to that."""
    notebooks, unread = _notebooks(folder)
    new = _latest({name: course[name] for name in names}, notebooks)
    current = {page: each for page, each in notebooks.items() if f"{page}.ipynb" in course} | new
    by_page = defaultdict(list)
    attachments: dict[str, object] = {}
    for notebook in (notebooks[page] for page in new):
        attachments |= notebook.attachments()
        for key, source in work.entries(notebook.edits()):
            by_page[_page_of(key, current)].append((key, source))

    report = TravelReport()
    for name in sorted(unread.keys() & names):
        report.notices.append(tr("Your edits in {} cannot be moved: {}.", name, unread[name]))
    for page in _receivers_first([*sorted(by_page.keys() - new.keys()), *new], by_page):
        name = f"{page}.ipynb"
        report.placed[name] = current[page].add(by_page[page])
        current[page].attach(attachments)
        report.backups[name] = workspace.back_up(folder, name)
        if page in new:
            workspace.replace(folder, name, course[name], current[page].contents())
        else:
            files.write(folder / name, current[page].contents())
    return report


def _latest(course: Mapping[str, bytes], pages: Container[str]) -> dict[str, EditedNotebook]:
    """The course's edition of these chapters."""
    chapters = {}
    for name, contents in course.items():
        if name.endswith(".ipynb") and (page := name.removesuffix(".ipynb")) in pages:
            with contextlib.suppress(ValueError):  # An instructor's data file may have a chapter's name.
                chapters[page] = EditedNotebook(contents)
    return chapters


def _receivers_first(pages: list[str], by_page: Mapping[str, list[tuple[EditKey, str]]]) -> Iterator[str]:
    """An answer reaches its new chapter before it leaves the old one, in case the run is interrupted."""
    while pages:
        givers = {key.page for page in pages for key, _ in by_page.get(page, []) if key.page != page}
        first = next((page for page in pages if page not in givers), pages[0])
        pages = [page for page in pages if page != first]
        yield first


def _waiting_edits(document: dict[str, object]) -> work.Edits:
    """Those that `progress.json` holds, because they had no notebook to go in."""
    try:
        return work.edits_in(document)
    except ValueError as error:
        raise UserError(tr("the workspace's progress.json cannot be used: {}", error)) from None


def _notebooks(folder: Path) -> tuple[dict[str, EditedNotebook], dict[str, str]]:
    """The workspace's chapters by page, and why each other notebook is not one."""
    chapters, unread = {}, {}
    for path in sorted(folder.rglob("*.ipynb")):
        relative = path.relative_to(folder)
        if relative.parts[0] == workspace.BACKUPS or any(part.startswith(".") for part in relative.parts):
            continue
        try:
            notebook = EditedNotebook(path.read_bytes())
            if relative.as_posix() != f"{notebook.page}.ipynb":
                raise ValueError(
                    tr("only {}.ipynb counts as that chapter. {}", notebook.page, tr(_IMPORT_IT))
                )
            chapters[notebook.page] = notebook
        except (ValueError, OSError) as error:
            unread[relative.as_posix()] = str(error)
    return chapters, unread


def _page_of(key: EditKey, notebooks: Mapping[str, EditedNotebook]) -> str:
    """An exercise may have moved to another chapter."""
    if not key.cell.startswith(("answer:", "check:")):
        return key.page
    homes = [page for page, notebook in notebooks.items() if notebook.has_cell(key.cell)]
    return homes[0] if homes and key.page not in homes else key.page
