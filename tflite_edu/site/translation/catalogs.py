"""Compare a language's catalogues with the English, and bring them up to date."""

import difflib
from collections.abc import Iterator
from pathlib import Path

import polib

from tflite_edu import locale
from tflite_edu.common import files
from tflite_edu.site.translation import faults, originals
from tflite_edu.site.translation.originals import Original

_Key = tuple[str, str]


def path_of(language: str, name: str) -> Path:
    return locale.FOLDER / language / f"{name}.po"


def _entries(path: Path) -> dict[_Key, polib.POEntry]:
    entries = polib.pofile(str(path), encoding="utf-8") if path.is_file() else []
    return {(each.msgid, each.msgctxt or ""): each for each in entries if each.msgstr and not each.obsolete}


def _known(language: str, name: str) -> dict[_Key, polib.POEntry]:
    """A message may have moved to another part of the code."""
    path = path_of(language, name)
    paths = [*path.parent.glob("*.po"), path] if path.parent.name == locale.MESSAGES else [path]
    return {key: entry for each in paths for key, entry in _entries(each).items()}


def untranslated(language: str) -> Iterator[tuple[str, str]]:
    """Each English text that readers see, because it is new or has changed, with its catalogue."""
    for name, texts in originals.by_catalog().items():
        own = _entries(path_of(language, name))
        absent = [each for each in texts if each[:2] not in own or own[each[:2]].fuzzy]
        known = _known(language, name) if absent else {}
        yield from ((name, each.text) for each in absent if each[:2] not in known or known[each[:2]].fuzzy)


def problems(language: str) -> Iterator[str]:
    for path in sorted((locale.FOLDER / language).rglob("*.po")):
        name = path.relative_to(locale.FOLDER).as_posix()
        is_message = path.parent.name == locale.MESSAGES or path.stem == locale.LABELS
        for entry in _entries(path).values():
            if not entry.fuzzy:
                found = faults.find(entry.msgid, entry.msgstr, is_message=is_message)
                yield from (f"{name}:{entry.linenum}: {fault}" for fault in found)


def update(language: str, prefix: str = "") -> None:
    """Write the catalogues whose names start with `prefix`, in the order of the English."""
    wanted = originals.by_catalog(prefix)
    written = {name: _merged(language, texts, name) for name, texts in wanted.items()}
    for name, catalog in written.items():  # Only now, or a message that moved would be lost.
        files.write(path_of(language, name), str(catalog).removeprefix("#\n").encode())


def _merged(language: str, texts: list[Original], name: str) -> polib.POFile:
    known, current = _known(language, name), {each[:2] for each in texts}
    gone = {key[0]: entry for key, entry in _entries(path_of(language, name)).items() if key not in current}
    catalog = polib.POFile(wrapwidth=0)
    catalog.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
    for text, context, note in texts:
        entry = polib.POEntry(msgid=text, msgctxt=context or None, comment=note)
        if old := known.get((text, context)):
            entry.msgstr, entry.flags, entry.previous_msgid = old.msgstr, old.flags, old.previous_msgid
        elif close := difflib.get_close_matches(text, gone, 1):  # Kept for the translator, and not shown.
            entry.msgstr, entry.flags, entry.previous_msgid = gone[close[0]].msgstr, ["fuzzy"], close[0]
        catalog.append(entry)
    return catalog
