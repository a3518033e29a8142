"""Build HTML in which a plain string is always text. MarkupSafe does the escaping."""

import json
import re
from collections.abc import Iterable
from typing import TypeAlias

from markupsafe import Markup, escape

Content: TypeAlias = "str | int | float | None | Iterable[Content]"


def join(*content: Content) -> Markup:
    """Concatenate content: text is escaped, None is skipped and iterables are flattened."""
    parts = [
        escape(item) if isinstance(item, str | int | float) else join(*item)
        for item in content
        if item is not None
    ]
    return Markup("".join(parts))


def filled(message: str, *content: Content) -> Markup:
    """A whole sentence, which a translation may reorder. Content goes in its {}, and **this** is bold."""
    template = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(message)))
    return Markup(template).format(*map(join, content))


def tag(selector: str, /, *content: Content, **attributes: object) -> Markup:
    """One element: `tag("p.note", "Hi", data_key=1)` is `<p class="tfx-note" data-key="1">Hi</p>`.

    Classes get a prefix, which keeps them apart from the host page's. An attribute that is None or
    False is left out.
    """
    name, *class_names = selector.split(".")
    attributes = {"class": " ".join(f"tfx-{each}" for each in class_names if each) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{"" if value is True else escape(value)}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    if name == "input":
        return Markup(f"<input{written}>")
    return Markup(f"<{name}{written}>{join(*content)}</{name}>")


def as_json(value: object) -> str:
    """For an attribute. The page's sanitiser drops one that holds text such as `]>` or `-->`."""
    return json.dumps(value).replace("<", "\\u003c").replace(">", "\\u003e")


def classes(selector: str, **wanted: object) -> str:
    """A selector with the classes that apply: `classes("p", lit=True, copy=False)` is "p.lit"."""
    return ".".join([selector, *(name for name, applies in wanted.items() if applies)])
