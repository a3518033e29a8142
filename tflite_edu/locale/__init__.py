"""The language that the project speaks, and its gettext catalogues. docs/translating.md describes them.

A message is looked up when it is said, and not when its module is imported, so the language can change.
"""

import contextlib
import functools
import gettext
import io
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

VARIABLE = "TFLITE_EDU_LANGUAGE"
ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "zh": "中文"}
FOLDER = Path(__file__).parent
MESSAGES = "messages"  # The folder of catalogues of what the code says. Each page and set has its own too.
LABELS = "labels"  # The catalogue of the words that cells give to pictures and predictions.
SCRIPT = "script"  # The context of what the page's scripts say.
NUMBER = re.compile(r"\d+(?:\.\d+)?")


@functools.cache
def parse(name: str) -> str:
    """The language of a name such as `zh`, `zh-CN` or `zh_CN.UTF-8`."""
    code = re.split(r"[-_.]", name.strip().lower())[0]
    if code not in LANGUAGES:
        raise ValueError(f"there is no language {name!r}. The languages are: {', '.join(LANGUAGES)}")
    return code


def language() -> str:
    try:
        return parse(os.environ.get(VARIABLE) or ENGLISH)
    except ValueError as error:  # The message that is being written matters more.
        warnings.warn(f"{VARIABLE} is ignored: {error}", stacklevel=1)
        return ENGLISH


def choose(name: str) -> None:
    """Speak this language, here and in the programs that this one starts."""
    os.environ[VARIABLE] = parse(name)


@contextlib.contextmanager
def using(name: str) -> Iterator[None]:
    before = os.environ.get(VARIABLE)
    choose(name)
    try:
        yield
    finally:
        os.environ.pop(VARIABLE, None)
        if before is not None:
            os.environ[VARIABLE] = before


def tr(message: str, *values: object, context: str = "") -> str:
    """A message in the current language, with `values` in its {} fields.

    `context` tells apart two uses of one English text that another language says differently.
    """
    text = translated(message, MESSAGES, context)
    return text.format(*values) if values else text


def N_(message: str) -> str:
    """Mark a message in a constant. Whatever says it calls `tr`."""
    return message


def translated(text: str, catalog: str, context: str = "") -> str:
    """The English text, if the catalogue has no translation of exactly this text."""
    code = language()
    if code == ENGLISH or not text:  # gettext keeps its header under the empty text.
        return text
    found = _load(code, catalog)
    return found.pgettext(context, text) if context else found.gettext(text)


def compiled(code: str, catalog: str) -> bytes:
    """A catalogue, or a folder of them, as one .mo file."""
    place = FOLDER / code / catalog
    if (ready := FOLDER / code / f"{catalog}.mo").is_file():  # The live page has only these.
        return ready.read_bytes()
    paths = [path for path in (FOLDER / code / f"{catalog}.po", *place.glob("*.po")) if path.is_file()]
    if not paths:
        return b""
    import polib  # Not at the top: English needs none of it.

    whole = polib.POFile()
    whole.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    whole.extend(entry for path in sorted(paths) for entry in polib.pofile(str(path), encoding="utf-8"))
    return whole.to_binary()


def label(text: str) -> str:
    """A word that the course's cells give to a picture or a prediction. Any other text stays as it is."""
    if (said := translated(text, LABELS)) != text:
        return said
    pattern = NUMBER.sub("{}", text)  # As in "after step 20".
    said = translated(pattern, LABELS)
    return text if said == pattern or "{" in text else said.format(*NUMBER.findall(text))


@functools.cache
def _load(code: str, catalog: str) -> gettext.NullTranslations:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.encoding.lower().startswith("utf"):
        sys.stdout.reconfigure(errors="backslashreplace")  # As on Windows, when output goes to a pipe.
    contents = compiled(code, catalog)
    return gettext.GNUTranslations(io.BytesIO(contents)) if contents else gettext.NullTranslations()


def script_messages() -> dict[str, str]:
    """What the page's scripts say, by its English."""
    if language() == ENGLISH:
        return {}
    import polib

    entries = polib.pofile(str(FOLDER / language() / MESSAGES / "page.po"), encoding="utf-8")
    return {each.msgid: each.msgstr for each in entries.translated_entries()}
