"""Turn MyST into the Markdown that every notebook shows: Colab, VS Code and a stock Jupyter have no MyST."""

import html
import re

from tflite_edu.locale import tr

_OPENING = re.compile(
    r"(?P<fence>`{3,}|~{3,}|:{3,})(?:\{(?P<directive>[\w-]+)\})?(?P<argument>(?(directive).*|[^`]*))"
)
_OPTION = re.compile(r":([\w-]+):\s*(.*)")
_LABEL = re.compile(r"\(\S+\)=")
_ROLE = re.compile(r"(?<![`\w])\{([a-z:-]+)\}`([^`]+)`")
_BOXES = {"attention", "caution", "danger", "error", "hint", "important", "note", "seealso", "tip", "warning"}


def convert(text: str) -> str:
    lines = iter(text.split("\n"))
    converted = []
    for line in lines:
        if opening := _OPENING.fullmatch(line):
            body = []
            for closing in lines:
                if closing.startswith(opening["fence"]) and not closing.strip().strip(opening["fence"][0]):
                    break
                body.append(closing)
            if opening["directive"]:
                converted.append(_directive(opening["directive"], opening["argument"].strip(), body))
            else:
                converted += [line, *body, opening["fence"]]
        elif not _LABEL.fullmatch(line):
            converted.append(_ROLE.sub(_role, line))
    return "\n".join(converted)


def _role(found: re.Match[str]) -> str:
    return f"${found[2]}$" if found[1] == "math" else f"`{found[2]}`"


def _directive(name: str, argument: str, lines: list[str]) -> str:
    options = {}
    while lines and (option := _OPTION.fullmatch(lines[0])):
        options[option[1]] = option[2]
        lines = lines[1:]
    body = "\n".join(lines).strip("\n")
    if name in ("code", "code-block"):
        return f"```{argument}\n{body}\n```"
    if name == "math":
        return f"$$\n{argument}{body}\n$$"
    if name in ("image", "figure"):
        return f"![{options.get('alt', '')}]({argument})\n\n{convert(body)}".strip()
    if name == "dropdown":
        summary = tr("{} (show or hide)", html.escape(argument))  # JupyterLab draws no arrow.
        return f"<details>\n<summary>{summary}</summary>\n\n{convert(body)}\n\n</details>"
    if name in _BOXES:
        argument, body = name.title(), f"{argument}\n{body}".strip()
    title = f"[{argument}]({options['link']})" if "link" in options else argument
    quoted = f"**{title}**\n\n{convert(body)}" if title else convert(body)
    return "\n".join(f"> {line}".rstrip() for line in quoted.split("\n"))
