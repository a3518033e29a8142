"""Build HTML in which a plain string is always text."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that is already safe."""


Content: TypeAlias = "str | int | float | None | Iterable[Content]"


def join(*content: Content) -> Html:
    """Concatenate content: text is escaped, None is skipped and iterables are flattened."""
    parts: list[str] = []
    for item in content:
        if isinstance(item, Html):
            parts.append(item)
        elif isinstance(item, str | int | float):
            parts.append(escape(str(item), quote=False))
        elif item is not None:
            parts.append(join(*item))
    return Html("".join(parts))


def tag(selector: str, /, *content: Content, **attributes: object) -> Html:
    """One element: `tag("p.note", "Hi", data_key=1)` is `<p class="tfx-note" data-key="1">Hi</p>`.

    Classes get a prefix, which keeps them apart from the host page's. An attribute that is None or
    False is left out.
    """
    name, *classes = selector.split(".")
    attributes = {"class": " ".join(f"tfx-{each}" for each in classes if each) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    if name == "input":
        return Html(f"<input{written}>")
    return Html(f"<{name}{written}>{join(*content)}</{name}>")
