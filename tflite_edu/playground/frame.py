"""What surrounds a report: the controls of the live playground, or nothing but a title in a still one."""

import dataclasses
from pathlib import Path

from markupsafe import Markup

from tflite_edu.playground.examples import EXAMPLES
from tflite_edu.playground.report import DrawnReport
from tflite_edu.playground.settings import AUTOMATIC, COMPARE_WITH, NOTHING, RELEASE
from tflite_edu.widgets import still
from tflite_edu.widgets.controls import draw_examples
from tflite_edu.widgets.markup import Content, tag

_STATIC = Path(__file__).with_name("static")
STYLE, SCRIPT = _STATIC / "playground-panel.css", _STATIC / "playground-panel.js"
_OUT_OF_DATE = "Out of date: this result is for other code or releases. Press Run."


def stylesheet() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in (still.STYLE, STYLE))


def _frame(*content: Content) -> Markup:
    return tag(
        "div.explorer.playground",
        content,
        role="group",
        aria_label="Playground",
        data_lm_suppress_shortcuts="true",  # Or JupyterLab takes keys as notebook commands.
    )


def live() -> Markup:
    """The controls, with empty places for the editor and the report. A host's script fills those."""
    examples = {name: dataclasses.asdict(settings) for name, settings in EXAMPLES.items()}
    actions = tag(
        "div.pg-actions",
        tag("button.pg-run", "Run", type="button", title="Shift+Enter"),
        tag("button.pg-halt", "Stop", type="button", disabled=True),
    )
    visit = tag(
        "div.pg-visit",
        tag("p", role="status"),
        tag("button.pg-leave", type="button"),
        tag("button.pg-adopt", "Make this my draft", type="button"),
        hidden=True,
    )
    return _frame(
        tag(
            "div.header",
            draw_examples(examples, "Examples"),
            visit,
            tag("div.pg-editor"),
            tag("div.pg-toolbar", RELEASE.draw(AUTOMATIC), COMPARE_WITH.draw(NOTHING), actions),
            tag("p.pg-progress", role="status"),
        ),
        tag("p.pg-outdated", _OUT_OF_DATE, hidden=True),
        tag("div.picture.pg-report"),
        tag("div.pg-displayed"),
    )


@dataclasses.dataclass(frozen=True, repr=False)
class StillPlayground:
    report: DrawnReport

    def __repr__(self) -> str:
        return "<playground>"

    def _repr_html_(self) -> str:
        frame = _frame(
            tag("div.header", tag("p.title", "Playground")),
            tag("div.picture.pg-report", Markup(self.report["html"])),
            tag("div.pg-displayed", map(Markup, self.report["pictures"])),
        )
        return f"<style>{stylesheet()}</style>{frame}"
