"""What `lab` and `import` print about a workspace, and `lab` and `book` about an edition."""

from pathlib import Path

from tflite_edu.common.words import counted, listed
from tflite_edu.course.edited_notebook import Placement
from tflite_edu.course.travel import TravelReport
from tflite_edu.course.work import EditKey
from tflite_edu.course.workspace import Changes

_WARNINGS: dict[Placement, str] = {
    "both kept": "Both sides changed {}. The cell is as it was, and the other version is just below it.",
    "no cell": "This edition has no place for {}. Your text is at the end of the notebook.",
}


def print_changes(folder: Path, changes: Changes, edition: str = "") -> None:
    print(f"Your workspace is {folder}")
    if edition:
        print(f'It has the edition "{edition}".')
    for verb, names in (("Added", changes.added), ("Updated", changes.refreshed)):
        if names:
            print(f"{verb} {', '.join(names) if len(names) < 4 else f'{len(names)} files'}.")
    for name in changes.outdated:
        print(f"Kept your {name}; the course has a newer version.")
    if notebooks := [Path(name).stem for name in changes.outdated if name.endswith(".ipynb")]:
        print("`tflite-edu lab --update` moves your edits into the newer versions.")
        print(f"`tflite-edu lab --reset {notebooks[0]}` starts that chapter afresh. Both keep a backup.")
    for notice in changes.notices:
        print(notice)


def mention_edition_here() -> None:
    if Path("edition.yml").is_file():
        print("To use the edition in this folder, add `--edition .` to the command.", flush=True)


def print_travel(report: TravelReport) -> None:
    for name, placed in report.placed.items():
        print(f"{name}: {counted(len(placed), 'edit')} brought in. Its backup is {report.backups[name]}.")
        for placement, warning in _WARNINGS.items():
            if keys := [key for key, each in placed if each == placement]:
                print(" ", warning.format(_described(keys)))
    for notice in report.notices:
        print(notice)
    if report.placed:
        print("If one of these notebooks is open, close it without saving, and open it again.")


def _described(keys: list[EditKey]) -> str:
    answers = [
        f"the answer to {key.cell.partition(':')[2]}" for key in keys if key.cell.startswith("answer:")
    ]
    others = len(keys) - len(answers)
    return listed([*answers, counted(others, "cell")] if others else answers)
