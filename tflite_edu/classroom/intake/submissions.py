"""Find each student's files in a folder or a zip. A zip is read where it is, and never unpacked."""

import contextlib
import functools
import os
import re
import stat
import threading
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from tflite_edu.classroom.errors import ClassroomError, Ungradable
from tflite_edu.classroom.intake import decoding

LARGEST_FILE = 50 * 2**20
LARGEST_ZIP = 2048 * 2**20  # Unpacked.
MOST_ENTRIES = 100_000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_CANVAS = re.compile(
    r"(?P<name>[^_]*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<attachment>\d+|text|link)[_.].+"
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]+))_(?P<attachment>\d+(?=_))?.+")
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(file|onlinetext)(_.*)?")
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class SubmittedFile:
    path: PurePosixPath
    modified: datetime | None
    read: Callable[[], bytes]  # Raises Ungradable.
    attachment: int = 0  # Canvas numbers uploads in order.
    late: bool = False


@dataclass(frozen=True)
class Submission:
    student: str  # Unique in the class.
    name: str
    platform: str = ""  # "canvas" or "moodle", whose `id` this is.
    id: str = ""
    files: tuple[SubmittedFile, ...] = ()  # The likeliest to be the final answer comes first.


@contextlib.contextmanager
def opened(place: Path, assignment_name: str, ignored: Collection[Path] = ()) -> Iterator[list[Submission]]:
    with contextlib.ExitStack() as resources:
        if place.is_dir():
            root = place.resolve()
            found = _on_disk(list(_paths_in(root, {path.resolve() for path in ignored})), root)
        elif not place.exists():
            raise ClassroomError(f"there is no folder or zip named {place}")
        elif place.suffix.lower() in (".ipynb", ".py"):
            found = _on_disk([place.resolve()], place.resolve().parent)
        else:
            try:
                archive = resources.enter_context(zipfile.ZipFile(place))
            except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
                raise ClassroomError(
                    f"{place} cannot be read as a zip ({error}); download it again"
                ) from None
            found = list(_in_zip(archive, place))
        yield _by_student(_unwrapped(found, assignment_name))


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _paths_in(root: Path, ignored: set[Path]) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not (_is_litter(name) or Path(folder, name) in ignored)]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for name in [*names, *links]:
            if not (_is_litter(name) or Path(folder, name) in ignored):
                yield Path(folder, name)


def _on_disk(paths: list[Path], root: Path) -> list[SubmittedFile]:
    # Names that are not UTF-8 come from a zip that was unpacked without being decoded.
    readable = decoding.file_names(part for path in paths for part in path.relative_to(root).parts)
    return [
        SubmittedFile(
            PurePosixPath(*(readable[part] or "_" for part in path.relative_to(root).parts)),
            datetime.fromtimestamp(path.lstat().st_mtime),
            functools.partial(_read_from_disk, path, root),
        )
        for path in paths
    ]


def _read_from_disk(path: Path, root: Path) -> bytes:
    if not Path(os.path.realpath(path)).is_relative_to(root):
        raise Ungradable("the file is a link to somewhere outside the submissions")
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise Ungradable("this is not an ordinary file")
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Ungradable(f"the file cannot be read: {error.strerror}") from None


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Ungradable(f"the file is larger than {LARGEST_FILE >> 20} MB")


def _in_zip(archive: zipfile.ZipFile, place: Path) -> Iterator[SubmittedFile]:
    entries = archive.infolist()
    size = sum(entry.file_size for entry in entries)
    if size > LARGEST_ZIP or len(entries) > MOST_ENTRIES:
        raise ClassroomError(
            f"{place} is refused: it unpacks to {size >> 20:,} MB in {len(entries):,} entries, and the limit "
            f"is {LARGEST_ZIP >> 20:,} MB in {MOST_ENTRIES:,}"
        )
    lock = threading.Lock()

    def read(entry: zipfile.ZipInfo) -> bytes:
        _check_size(entry.file_size)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others inflate unbounded.
            raise Ungradable("the zip packs this file in an unusual way; unpack it and grade the folder")
        try:
            with lock, archive.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except Exception as error:  # zipfile raises many classes, for damage and for passwords.
            why = "it needs a password" if entry.flag_bits & 1 else error
            raise Ungradable(f"the file cannot be read from the zip: {why}") from None

    readable = decoding.file_names(map(_stored_name, entries))
    for entry in entries:
        name = readable[_stored_name(entry)].replace("\\", "/")
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", name):
            raise ClassroomError(f"{place} is refused: its entry {name!r} points outside the zip's folder")
        if path.parts and not name.endswith("/") and not any(map(_is_litter, path.parts)):
            modified = None
            with contextlib.suppress(ValueError):
                modified = datetime(*entry.date_time)
            yield SubmittedFile(path, modified, functools.partial(read, entry))


def _stored_name(entry: zipfile.ZipInfo) -> str:
    """An entry's name as a folder would give it. zipfile reads every name that is not marked as CP437."""
    if not entry.flag_bits & _UTF8_NAME:
        # This fails if Python has already found a Unicode name in an extra field.
        with contextlib.suppress(UnicodeEncodeError):
            return entry.orig_filename.encode("cp437").decode("utf-8", "surrogateescape")
    return entry.filename


def _unwrapped(found: list[SubmittedFile], assignment_name: str) -> list[SubmittedFile]:
    """Without the folder that comes from zipping a folder, unless it is a lone student's own."""
    while len(tops := {file.path.parts[0] for file in found}) == 1:
        work = [file.path for file in found if _looks_like_work(file.path)]
        is_student = len(work) == 1 and work[0].name.startswith(assignment_name) and len(work[0].parts) == 2
        if is_student or _MOODLE.fullmatch(tops.pop()) or len(found[0].path.parts) == 1:
            break
        found = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in found]
    return found


def _looks_like_work(path: PurePosixPath) -> bool:
    return bool({".ipynb", ".py"} & {suffix.lower() for suffix in path.suffixes})


def _canvas_name(name: str) -> re.Match[str] | None:
    return _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name)


def _is_from_canvas(found: list[SubmittedFile]) -> bool:
    """A name such as `ann_2027_01_hw.py` is not enough: most must fit, and no two people share an id."""
    tops = {file.path.parts[0] for file in found if _looks_like_work(file.path)}
    fitting = list(filter(None, map(_canvas_name, tops)))
    people = {(each["id"], each["name"]) for each in fitting}
    return 2 * len(fitting) >= len(tops) and len(people) == len(dict(people))


def _by_student(found: list[SubmittedFile]) -> list[Submission]:
    from_canvas = _is_from_canvas(found)
    groups: dict[tuple[str, str, str], list[SubmittedFile]] = defaultdict(list)
    names: dict[tuple[str, str, str], str] = {}
    for file in sorted(found, key=lambda file: file.path):
        top = file.path.parts[0]
        canvas = from_canvas and _canvas_name(top)
        if moodle := _MOODLE.fullmatch(top):
            key, name = ("moodle", moodle["id"], ""), moodle["name"]
        elif canvas:
            key, name = ("canvas", canvas["id"], ""), canvas["name"]
            number = int(canvas["attachment"]) if (canvas["attachment"] or "").isdecimal() else 0
            file = replace(file, attachment=number, late=bool(canvas["late"]))
        else:
            name = top if len(file.path.parts) > 1 else re.sub(r"(?i)\.(ipynb|py)$", "", file.path.stem)
            key = ("", "", name)
        groups[key].append(file)
        names.setdefault(key, name or key[1])

    namesakes = Counter(names.values())
    submissions = []
    for key, files in groups.items():
        platform, identifier, _ = key
        name = names[key]
        student = f"{name} ({identifier})" if identifier and namesakes[name] > 1 else name
        files.sort(key=recency, reverse=True)
        submissions.append(Submission(student, name, platform, identifier, tuple(files)))
    return sorted(submissions, key=lambda each: (each.student.casefold(), each.student))


def recency(file: SubmittedFile) -> tuple[object, ...]:
    copy = re.search(r"(?:-| ?\()(\d{1,3})\)?$", file.path.stem)
    is_notebook = file.path.suffix.lower() == ".ipynb"
    number = int(copy[1]) if copy else 0
    return _looks_like_work(file.path), file.attachment, number, is_notebook, file.modified or datetime.min
