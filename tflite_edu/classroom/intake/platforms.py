"""Read the names that Canvas and Moodle give to the files of a download."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.sources import SubmittedFile

# The default group has no number.
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+)|_)?_assignsubmission_(?:file|onlinetext)(?:_(?P<own>.*))?"
)
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]+))_(?:(?P<attachment>\d+)_)?(?P<own>.+)"
)
_AFTER_THE_NAME = re.compile(
    r"(?=(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<attachment>\d+|text|link)[_.](?P<own>.+))"
)


@dataclass(frozen=True)
class Upload:
    """What a name in a download says."""

    platform: str
    name: str
    id: str
    own_name: str  # Of the student's file.
    attachment: int = 0
    late: bool = False
    is_guess: bool = False  # Other numbers in the name could be the id.


def is_moodle(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name))


def origin(file: SubmittedFile) -> Upload | None:
    """What its name said, if a platform gave it. For a group's work, that is the group's name and number."""
    for part in file.path.parts:
        if moodle := _MOODLE.fullmatch(part):
            return Upload("moodle", moodle["name"], moodle["id"] or "", file.name)
    readings = [each for part in file.path.parts for each in _readings(part)]
    is_canvas = file.attachment or file.own_name
    return next((each for each in readings if is_canvas and each.attachment == file.attachment), None)


def uploads(names: Collection[str], work: Collection[str], people: Sequence[Person]) -> dict[str, Upload]:
    """For those of the names that a platform gave. `work` has the ones that look like code."""
    found = _from_canvas([name for name in names if not is_moodle(name)], work, people)
    for name in names:
        if moodle := _MOODLE.fullmatch(name):
            found[name] = Upload("moodle", moodle["name"], moodle["id"] or "", moodle["own"] or "")
    return found


def _from_canvas(names: Sequence[str], work: Collection[str], people: Sequence[Person]) -> dict[str, Upload]:
    options = {name: possible for name in names if (possible := list(_readings(name)))}
    widths = Counter(_widths(possible[0]) for possible in options.values() if len(possible) == 1)
    by_id = {person.id: person for person in people if person.platform != "moodle"}
    found = {name: _likeliest(possible, by_id, widths) for name, possible in options.items()}

    # A name such as `ann_2027_01_hw.py` is not enough: most must fit, and no two people share an id.
    fitting = [found[name] for name in work if name in found]
    owners = {(each.id, each.name) for each in fitting}
    if len(owners) != len(dict(owners)):
        return {}
    if 2 * len(fitting) < len(work):
        return {name: each for name, each in found.items() if _is_confirmed(each, by_id)}
    if any(each.name.startswith("anon_") and not each.id.isdecimal() for each in found.values()):
        # These ids are made up for the assignment, and one may happen to equal a user's.
        return {
            name: replace(each, platform="anonymous") if _ANONYMOUS.fullmatch(name) else each
            for name, each in found.items()
        }
    return found


def _readings(name: str) -> Iterator[Upload]:
    """A student's or a group's name may hold underscores and digits, and so may the file's."""
    if anonymous := _ANONYMOUS.fullmatch(name):
        matches = [(anonymous["name"], anonymous)]
    else:
        matches = [(name[: each.start()], each) for each in _AFTER_THE_NAME.finditer(name)]
    for owner, match in matches:
        if not owner.endswith(("_LATE", "_late")):
            attachment = int(match["attachment"]) if (match["attachment"] or "").isdecimal() else 0
            yield Upload("canvas", owner, match["id"], match["own"], attachment, bool(match["late"]))


def _widths(upload: Upload) -> tuple[int, int]:
    return len(upload.id), len(str(upload.attachment))


def _is_confirmed(upload: Upload, by_id: dict[str, Person]) -> bool:
    return upload.id in by_id and by_id[upload.id].could_be(upload.name)


def _likeliest(
    options: Sequence[Upload], by_id: dict[str, Person], widths: Counter[tuple[int, int]]
) -> Upload:
    """By the class list, and then by how long the numbers are in the names that are clear."""

    def evidence(each: Upload) -> tuple[bool, bool, bool]:
        return _is_confirmed(each, by_id), each.id in by_id, widths[_widths(each)] > 0

    def plausibility(each: Upload) -> tuple[object, ...]:
        return *evidence(each), min(len(each.id), 2)  # A lone digit is likelier to number a group.

    best = max(options, key=plausibility)
    return replace(best, is_guess=sum(evidence(each) == evidence(best) for each in options) > 1)
