"""Lay a workspace out with its edition or the whole course. A workspace carries a copy of its edition."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tflite_edu import _paths
from tflite_edu.common import files
from tflite_edu.common.errors import UserError
from tflite_edu.course import current_edition, travel, workspace
from tflite_edu.course.current_edition import CHAPTERS, EXERCISES
from tflite_edu.locale import tr
from tflite_edu.site.edition import EditionError, contents
from tflite_edu.site.edition.assembly import assembled
from tflite_edu.site.notebooks import course_files


@dataclass
class LaidOut:
    course: dict[str, bytes]  # The files of a fresh workspace. Empty if nothing could be brought up to date.
    changes: workspace.Changes
    reset: str | None = None  # The notebook that was reset.
    title: str = ""  # The edition's.
    moved: travel.TravelReport = field(default_factory=travel.TravelReport)

    @property
    def first_page(self) -> str:
        return self.reset or next(iter(self.course), f"{contents.WELCOME}.ipynb")


def lay_out(
    folder: Path,
    edition: Path | None = None,
    *,
    whole_course: bool = False,
    reset: str | None = None,
    update: bool = False,
) -> LaidOut:
    """With no `edition`, the workspace keeps the one that it has.

    With `update`, and when the language changes, the learner's edits move into the new notebooks.
    """
    laid = _lay_out_chosen(folder, edition, whole_course, reset)
    changes = laid.changes
    changes.outdated += [
        name for name in travel.of_another_edition(folder, laid.course) if name not in changes.outdated
    ]
    if laid.course and (update or changes.is_changing_language):
        laid.moved = travel.update(folder, laid.course, changes.outdated)
        changes.outdated = [name for name in changes.outdated if name not in laid.moved.backups]
    if changes.is_changing_language:
        workspace.remember_language(folder)
    return laid


def _lay_out_chosen(folder: Path, edition: Path | None, whole_course: bool, reset: str | None) -> LaidOut:
    carried = current_edition.carried_by(folder)
    if edition is not None:
        source = contents.locate(edition)
        _check_apart(folder, source.resolve())
        return _with_edition(folder, source, reset)
    if carried and not whole_course:
        try:
            return _with_edition(folder, carried, reset)
        except EditionError as error:  # A student cannot mend it, and must still reach their notebooks.
            advice = tr("Ask your instructor for a new copy, and give it to `tflite-edu lab --edition`.")
            notice = tr(
                "No chapter was updated or reset, because the edition cannot be read: {}\n{}", error, advice
            )
            return LaidOut({}, workspace.Changes(notices=[notice]))
    with current_edition.using(None):
        result = _lay_out(folder, _paths.BOOK, reset)
    if carried:
        result.changes.notices.append(_set_aside(folder, carried))
    return result


def _lay_out(folder: Path, book: Path, reset: str | None) -> LaidOut:
    course = course_files(book)
    name = None if reset is None else workspace.find_chapter(reset, course)
    return LaidOut(course, workspace.lay_out(folder, course, name), name)


def _with_edition(folder: Path, source: Path, reset: str | None) -> LaidOut:
    carried = current_edition.carried_by(folder)
    had_whole_course = workspace.is_workspace(folder) and not carried
    with assembled(source) as edition:
        result = _lay_out(folder, edition.book, reset)
    result.title = edition.outline.title
    if had_whole_course:
        result.changes.notices.append(
            tr(
                "This workspace had the whole course. Its other notebooks and your progress are kept, "
                "and `tflite-edu lab --whole-course` goes back."
            )
        )
    elif carried and not carried.samefile(source) and _title(carried) != result.title:
        result.changes.notices.append(_set_aside(folder, carried))
    _carry(folder / current_edition.CARRIED, edition.published)
    return result


def _check_apart(folder: Path, source: Path) -> None:
    """A workspace is handed to students, so the course folder must not be in it."""
    copies = (folder / workspace.PRIVATE_FOLDER, folder / workspace.BACKUPS)
    holds_it = source.is_relative_to(folder) and not any(map(source.is_relative_to, copies))
    if holds_it or any(folder.is_relative_to(source / name) for name in (CHAPTERS, EXERCISES)):
        raise EditionError(
            tr(
                "the workspace {} would share files with the course folder, which has private ones. "
                "Name another folder for it: `tflite-edu lab DIR --edition ...`",
                folder,
            )
        )


def _title(carried: Path) -> str:
    with current_edition.using(carried), contextlib.suppress(UserError):
        if outline := current_edition.outline():
            return outline.title
    return ""


def _set_aside(folder: Path, carried: Path) -> str:
    """It may be the student's only copy."""
    title, backup = _title(carried), files.unused_name(folder / workspace.BACKUPS, "edition", "")
    backup.parent.mkdir(exist_ok=True)
    carried.rename(backup)
    had = tr('the edition "{}"', title) if title else tr("another edition")
    return tr(
        "This workspace had {}. Its notebooks and your progress are kept, and `tflite-edu lab "
        '--edition "{}"` goes back.',
        had,
        backup,
    )


def _carry(place: Path, published: Mapping[str, bytes]) -> None:
    """What is no longer published goes, since the instructor may have made it private."""
    for name, data in published.items():
        if not (place / name).is_file() or (place / name).read_bytes() != data:
            files.write(place / name, data)
    for path in list(place.rglob("*")):
        if path.is_file() and not _is_published(path, place, published):
            path.unlink()


def _is_published(path: Path, place: Path, published: Mapping[str, bytes]) -> bool:
    name = path.relative_to(place).as_posix()
    # On Windows, a file whose name changed only in case keeps its old spelling.
    return name in published or any(path.samefile(place / each) for each in published)
