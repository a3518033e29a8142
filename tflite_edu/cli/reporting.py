"""What `lab` and `import` print about a workspace, and `lab` and `book` about an edition."""

from pathlib import Path

from tflite_edu.common.words import counted, listed
from tflite_edu.course.edited_notebook import Placement
from tflite_edu.course.travel import TravelReport
from tflite_edu.course.work import EditKey
from tflite_edu.course.workspace import Changes
from tflite_edu.locale import N_, tr

_WARNINGS: dict[Placement, str] = {
    "both kept": N_("Both sides changed {}. The cell is as it was, and the other version is just below it."),
    "no cell": N_("This edition has no place for {}. Your text is at the end of the notebook."),
}


def print_changes(folder: Path, changes: Changes, edition: str = "") -> None:
    print(tr("Your workspace is {}", folder))
    if edition:
        print(tr('It has the edition "{}".', edition))
    for message, names in ((tr("Added {}."), changes.added), (tr("Updated {}."), changes.refreshed)):
        if names:
            print(message.format(listed(names) if len(names) < 4 else counted(len(names), "file")))
    for name in changes.outdated:
        print(tr("Kept your {}; the course has a newer version.", name))
    if notebooks := [Path(name).stem for name in changes.outdated if name.endswith(".ipynb")]:
        print(tr("`tflite-edu lab --update` moves your edits into the newer versions."))
        print(tr("`tflite-edu lab --reset {}` starts that chapter afresh. Both keep a backup.", notebooks[0]))
    for notice in changes.notices:
        print(notice)


def mention_edition_here() -> None:
    if Path("edition.yml").is_file():
        print(tr("To use the edition in this folder, add `--edition .` to the command."), flush=True)


def print_travel(report: TravelReport) -> None:
    for name, placed in report.placed.items():
        print(
            tr(
                "{}: {} brought in. Its backup is {}.",
                name,
                counted(len(placed), "edit"),
                report.backups[name],
            )
        )
        for placement, warning in _WARNINGS.items():
            if keys := [key for key, each in placed if each == placement]:
                print(" ", tr(warning, _described(keys)))
    for notice in report.notices:
        print(notice)
    if report.placed:
        print(tr("If one of these notebooks is open, close it without saving, and open it again."))


def _described(keys: list[EditKey]) -> str:
    answers = [
        tr("the answer to {}", key.cell.partition(":")[2]) for key in keys if key.cell.startswith("answer:")
    ]
    others = len(keys) - len(answers)
    return listed([*answers, counted(others, "cell")] if others else answers)
