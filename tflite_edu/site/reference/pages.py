"""Replace a page's `<!-- reference: ... -->` line with Markdown.

The line holds `index`, `old names`, or the modules whose functions and classes belong on that page.
"""

import inspect
import re
import textwrap
from itertools import groupby
from pathlib import Path
from typing import Any

from tflite_edu import _names, locale
from tflite_edu.locale import N_, tr
from tflite_edu.site.reference import entries as listing
from tflite_edu.site.reference.entries import Entry, description, entries
from tflite_edu.site.reference.facts import code, facts
from tflite_edu.site.reference.probes import probe

MARKER = re.compile(r"^<!-- reference: (.+) -->$", re.MULTILINE)
FOLDER = "reference"  # Of the families' pages, inside the book.
SOURCES = "source"  # Of the source files' pages, inside the site.
_CODE = re.compile(
    r"(?:tf|variable|(?<= ))\.[\w.]*\w(?:\(\w*\))?|x //? y", re.ASCII
)  # In an error's plain advice.


def expand(text: str, book: Path | None = None) -> str:
    """The page with its generated part. Without a `book`, as in a workspace, nothing links to an entry."""

    def generated(marker: re.Match[str]) -> str:
        if marker[1] == "index":
            parts = [_index(homes(book) if book else {})]
        elif marker[1] == "old names":
            parts = [_old_names(homes(book) if book else {})]
        else:
            parts = list(map(_entry, placed(marker[0])))
        if locale.language() != locale.ENGLISH:
            parts.insert(0, tr("What follows is written from the engine's source, and is partly in English."))
        return "\n\n".join(parts)

    return MARKER.sub(generated, text)


def placed(text: str) -> list[Entry]:
    """The entries that a page asks for."""
    modules = " ".join(MARKER.findall(text)).split()
    return [entry for entry in entries() if entry.module in modules]


def homes(book: Path) -> dict[Entry, str]:
    """The page of each entry."""
    pages = sorted((book / FOLDER).glob("*.md"))
    return {entry: f"{FOLDER}/{page.name}" for page in pages for entry in placed(page.read_text("utf-8"))}


def _link(entry: Entry, text: str, homes: dict[Entry, str]) -> str:
    slug = entry.title.lower().replace(".", "")
    return f"[`{text}`]({homes[entry]}#{slug})" if entry in homes else f"`{text}`"


def _entry(entry: Entry) -> str:
    value = entry.value
    source = f"../{SOURCES}/{entry.module}.html#line-{listing.source_line(value)}"
    rows = facts(entry)
    for name, old in entry.old_forms.items():
        if listing.parameters(old) != listing.parameters(value):
            rows["In 1.x"] += f". Its 1.x form is `tf.{name}({', '.join(listing.parameters(old))})`"
    rows["Source"] = f'<a href="{source}">{entry.module.replace(".", "/")}.py</a>'
    parts = [
        f"## {entry.title}",
        f"```{{code-block}} python\n:class: signature\n\n{_signature(entry.title, value)}\n```",
        description(value),
        _members(value) if inspect.isclass(value) else "",
        f"```pycon\n{transcript}\n```" if (transcript := probe(value).transcript) else "",
        "\n\n".join([":::{div} facts", *(f"{label}\n: {text}" for label, text in rows.items()), ":::"]),
    ]
    return "\n\n".join(filter(None, parts))


def _signature(name: str, value: Any) -> str:
    return textwrap.fill(f"{name}({', '.join(listing.parameters(value))})", 76, subsequent_indent="    ")


def _members(cls: type) -> str:
    lines, others = [], []
    for name, member in listing.members(cls).items():
        if callable(member):
            name += f"({', '.join(text for text in listing.parameters(member) if text != 'self')})"
        if summary := _summary(member):
            lines.append(f"- `.{name}`: {summary}")
        else:
            others.append(name)
    return "\n".join([*lines, f"- {code(others, '.')}"] if others else lines)


def _summary(value: Any) -> str:
    return " ".join(description(value).partition("\n\n")[0].split())


def _index(homes: dict[Entry, str]) -> str:
    def last_word(entry: Entry) -> str:
        return entry.name.rpartition(".")[2].lower()

    parts = []
    for letter, group in groupby(sorted(entries(), key=last_word), lambda entry: last_word(entry)[0]):
        lines = [f"- {_link(entry, entry.title, homes)}: {_summary(entry.value)}" for entry in group]
        parts += [f"### {letter.upper()}", "\n".join(lines)]
    return "\n\n".join(parts)


def _old_names(homes: dict[Entry, str]) -> str:
    renamed, changed, dropped = [], [], []
    for entry in entries():
        today = _link(entry, entry.title, homes)
        gone = [name for name in entry.old_names if name not in entry.names]
        if entry.names:
            gone += entry.oldest_names
            renamed += [(f"`tf.{name}`", today) for name in gone]
        else:
            dropped += [(_link(entry, f"tf.{name}", homes), _replacement(name, entry)) for name in gone]
        for name, old in entry.old_forms.items():
            abridged = "*" in listing.parameters(old)  # It leaves out some of TensorFlow's parameters.
            if not abridged and (difference := _changed_arguments(old, entry.value)):
                changed.append((_link(entry, f"tf.{name}", homes), difference))
    sections = {
        N_("Moved or renamed"): _table(("1.x", "2.21"), renamed),
        N_("Other arguments"): _table(("1.15", tr("What 2.21 changed")), changed),
        N_("Only in `tf.compat.v1`"): _table(("1.x", tr("What it does, or what replaced it")), dropped),
    }
    return "\n\n".join(f"## {title}\n\n{table}" for title, table in sections.items())


def _replacement(name: str, entry: Entry) -> str:
    advice = _names.replacement(name) or _names.replacement(name.partition(".")[0])
    return _CODE.sub(r"`\g<0>`", tr(advice)) if advice else _summary(entry.value)


def _changed_arguments(old: Any, new: Any) -> str:
    before, after = (
        [text.partition("=")[0] for text in listing.parameters(value) if text[0] != "_" and text != "*"]
        for value in (old, new)
    )
    gone = [name for name in before if name not in after]
    added = [name for name in after if name not in before]
    reordered = [name for name in before if name in after] != [name for name in after if name in before]
    notes = [
        gone and tr("Gone: {}.", code(gone)),
        added and tr("New: {}.", code(added)),
        reordered and tr("Another order."),
    ]
    return " ".join(note for note in notes if isinstance(note, str))


def _table(header: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    ordered = sorted(rows, key=lambda row: row[0].lstrip("[").lower())
    return "\n".join(f"| {left} | {right} |" for left, right in [header, ("---", "---"), *ordered])
