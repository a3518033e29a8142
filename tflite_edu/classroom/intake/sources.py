"""List the files in a folder or a zip. A zip is read where it is, and never unpacked."""

import contextlib
import functools
import io
import os
import re
import stat
import threading
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePath, PurePosixPath

from tflite_edu.classroom.errors import ClassroomError, Ungradable
from tflite_edu.classroom.intake import decoding
from tflite_edu.classroom.intake.reasons import Reason

LARGEST_FILE = 50 * 2**20
LARGEST_ZIP = 2048 * 2**20  # Unpacked.
MOST_ENTRIES = 100_000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages"}
_UTF8_NAME = 0x800
_NOT_A_ZIP = (zipfile.BadZipFile, ValueError, NotImplementedError)


@dataclass(frozen=True)
class SubmittedFile:
    path: PurePosixPath
    modified: datetime | None  # Without a zone, as a zip gives it.
    read: Callable[[], bytes]  # Raises Ungradable.
    attachment: int = 0  # Canvas numbers uploads in order.
    late: bool = False
    own_name: str = ""  # What the student called it, where a platform has put more in front.
    kept_from: str = ""  # The folder or zip of an earlier run, if this is the copy kept from that.
    instant: datetime | None = None  # The same as `modified`, with its zone, for a file on disk.
    receipt: tuple[str, ...] = ()  # The cells of a `worksheet.Receipt`.

    @property
    def name(self) -> str:
        return self.own_name or self.path.name

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"

    @property
    def looks_like_work(self) -> bool:
        return self.is_zip or bool({".ipynb", ".py"} & {suffix.lower() for suffix in self.path.suffixes})


@contextlib.contextmanager
def opened(place: Path, ignored: Collection[Path] = ()) -> Iterator[list[SubmittedFile]]:
    if place.is_dir():
        root = place.resolve()
        yield _on_disk(list(_paths_in(root, {path.resolve() for path in ignored})), root)
    elif not place.exists():
        raise ClassroomError(f"there is no folder or zip named {place}")
    elif place.suffix.lower() in (".ipynb", ".py"):
        yield _on_disk([place.resolve()], place.resolve().parent)
    else:
        try:
            archive = zipfile.ZipFile(place)
        except _NOT_A_ZIP as error:
            raise ClassroomError(f"{place} cannot be read as a zip ({error}); download it again") from None
        with archive:
            yield list(_in_zip(archive, place))


def inside(file: SubmittedFile) -> list[SubmittedFile]:
    """The files in a student's own zip. Raises Ungradable."""
    try:
        found = list(_in_zip(zipfile.ZipFile(io.BytesIO(file.read())), PurePath(file.path.name)))
    except _NOT_A_ZIP as error:
        raise Ungradable(Reason.DAMAGED_ZIP.format(error)) from None
    except ClassroomError as error:
        raise Ungradable(str(error)) from None
    return [replace(each, path=file.path / each.path) for each in found]


def unreadable(problem: str) -> Callable[[], bytes]:
    """The `read` of a file that cannot be read."""

    def read() -> bytes:
        raise Ungradable(problem)

    return read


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
            instant=datetime.fromtimestamp(path.lstat().st_mtime, UTC),
        )
        for path in paths
    ]


def _read_from_disk(path: Path, root: Path) -> bytes:
    if not Path(os.path.realpath(path)).is_relative_to(root):
        raise Ungradable(Reason.LINK)
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise Ungradable(Reason.SPECIAL_FILE)
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Ungradable(Reason.UNREADABLE.format(error.strerror)) from None


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Ungradable(Reason.TOO_LARGE.format(LARGEST_FILE >> 20))


def _in_zip(archive: zipfile.ZipFile, place: PurePath) -> Iterator[SubmittedFile]:
    entries = archive.infolist()
    size = sum(entry.file_size for entry in entries)
    if size > LARGEST_ZIP or len(entries) > MOST_ENTRIES:
        numbers = (size >> 20, len(entries), LARGEST_ZIP >> 20, MOST_ENTRIES)
        raise ClassroomError(Reason.HUGE_ZIP.format(place, *(f"{each:,}" for each in numbers)))
    lock = threading.Lock()

    def read(entry: zipfile.ZipInfo) -> bytes:
        _check_size(entry.file_size)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others inflate unbounded.
            raise Ungradable(Reason.UNUSUAL_ZIP)
        try:
            with lock, archive.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except Exception as error:  # zipfile raises many classes, for damage and for passwords.
            why = Reason.LOCKED_ZIP if entry.flag_bits & 1 else Reason.UNREADABLE_IN_ZIP.format(error)
            raise Ungradable(why) from None

    readable = decoding.file_names(map(_stored_name, entries))
    for entry in entries:
        name = readable[_stored_name(entry)].replace("\\", "/")
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", name):
            raise ClassroomError(Reason.ESCAPING_ZIP.format(place, repr(name)))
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
