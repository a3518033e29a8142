"""What surrounds a report: the controls of the live playground, or nothing but a title in a still one."""

import dataclasses
from pathlib import Path

from markupsafe import Markup

from tflite_edu.locale import N_, tr
from tflite_edu.playground.examples import EXAMPLES
from tflite_edu.playground.report import DrawnReport
from tflite_edu.playground.settings import AUTOMATIC, COMPARE_WITH, NOTHING, RELEASE
from tflite_edu.widgets import still
from tflite_edu.widgets.controls import draw_examples
from tflite_edu.widgets.markup import Content, as_json, tag

_STATIC = Path(__file__).with_name("static")
STYLE, SCRIPT = _STATIC / "playground-panel.css", _STATIC / "playground-panel.js"
_OUT_OF_DATE = N_("Out of date: this result is for other code or releases. Press Run.")
# What playground-panel.js says. In JupyterLab it has no catalogue of its own.
_SCRIPT_WORDS = {
    "code": N_("Code"),
    # By the status of the run.
    "idle": N_("Shift+Enter runs the code."),
    "loading": N_("Loading Python…"),
    "running": N_("Running…"),
    "stopped": N_("Stopped."),
    "done": N_("Finished."),
    # By the kind of visit.
    "example": N_("This is an example. Your own draft is kept."),
    "link": N_(
        "This code came from a link. Read it first: it runs only when you press Run. "
        "It is not saved as your draft."
    ),
    "back": N_("Back to my draft"),
    "close": N_("Close it"),
    "discard": N_("You changed this code, and it is not your draft. Discard your changes?"),
    "replace": N_("Replace your draft with this code? Your old draft will be lost."),
}


def stylesheet() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in (still.STYLE, STYLE))


def _frame(*content: Content, **attributes: object) -> Markup:
    return tag(
        "div.explorer.playground",
        content,
        role="group",
        aria_label=tr("Playground"),
        data_lm_suppress_shortcuts="true",  # Or JupyterLab takes keys as notebook commands.
        **attributes,
    )


def live() -> Markup:
    """The controls, with empty places for the editor and the report. A host's script fills those."""
    examples = {name: dataclasses.asdict(settings) for name, settings in EXAMPLES.items()}
    actions = tag(
        "div.pg-actions",
        tag("button.pg-run", tr("Run"), type="button", title="Shift+Enter"),
        tag("button.pg-halt", tr("Stop"), type="button", disabled=True),
    )
    visit = tag(
        "div.pg-visit",
        tag("p", role="status"),
        tag("button.pg-leave", type="button"),
        tag("button.pg-adopt", tr("Make this my draft"), type="button"),
        hidden=True,
    )
    return _frame(
        tag(
            "div.header",
            draw_examples(examples, N_("Examples")),
            visit,
            tag("div.pg-editor"),
            tag("div.pg-toolbar", RELEASE.draw(AUTOMATIC), COMPARE_WITH.draw(NOTHING), actions),
            tag("p.pg-progress", role="status"),
        ),
        tag("p.pg-outdated", tr(_OUT_OF_DATE), hidden=True),
        tag("div.picture.pg-report"),
        tag("div.pg-displayed"),
        data_words=as_json({name: tr(text) for name, text in _SCRIPT_WORDS.items()}),
    )


@dataclasses.dataclass(frozen=True, repr=False)
class StillPlayground:
    report: DrawnReport

    def __repr__(self) -> str:
        return "<playground>"

    def _repr_html_(self) -> str:
        frame = _frame(
            tag("div.header", tag("p.title", tr("Playground"))),
            tag("div.picture.pg-report", Markup(self.report["html"])),
            tag("div.pg-displayed", map(Markup, self.report["pictures"])),
        )
        return f"<style>{stylesheet()}</style>{frame}"
