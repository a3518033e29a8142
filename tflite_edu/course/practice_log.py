"""A learner's answers to drills and predictions. The page's side of this is static/practice-log.js.

Every answer is kept under its time, and mastery is worked out from them. So two logs merge by a union,
which loses nothing, and which changes nothing when it is repeated.
"""

import re
import time
from dataclasses import dataclass, field
from typing import Any

from tflite_edu.common.files import NewerFormatError
from tflite_edu.locale import tr

VERSION = 1
KEY = "practice"  # In a progress file.
_TIME = re.compile("0|[1-9][0-9]{0,14}")


def now() -> int:
    """Milliseconds since 1970."""
    return int(time.time() * 1000)


def is_prediction(name: str) -> bool:
    """A prediction is named `PAGE#CELL`, and a skill has a plain name."""
    return "#" in name


@dataclass
class PracticeLog:
    answers: dict[str, dict[int, bool]] = field(default_factory=dict)  # By name and time: whether right.
    # By name: the prediction as it was last asked, with its `time`. A review asks it without its chapter.
    cards: dict[str, dict[str, Any]] = field(default_factory=dict)

    def count(self) -> int:
        return sum(map(len, self.answers.values()))

    def add(self, name: str, right: bool) -> None:
        answers = self.answers.setdefault(name, {})
        answers[max(now(), max(answers, default=0) + 1)] = right  # A clock may stand still, or go back.

    def keep_card(self, name: str, card: dict[str, Any]) -> None:
        self.cards[name] = card | {"time": max(now(), self.cards.get(name, {}).get("time", 0) + 1)}

    def merge(self, other: "PracticeLog") -> None:
        for name, theirs in other.answers.items():
            ours = self.answers.setdefault(name, {})
            for moment, right in theirs.items():
                ours[moment] = right and ours.get(moment, True)
        for name, card in other.cards.items():
            if name not in self.cards or card["time"] > self.cards[name]["time"]:
                self.cards[name] = card

    def to_json(self) -> dict[str, Any]:
        """The part of a progress file that holds this log. An empty log has none."""
        answers = {
            name: {str(moment): right for moment, right in sorted(each.items())}
            for name, each in sorted(self.answers.items())
        }
        log = {"version": VERSION, "answers": answers, "cards": dict(sorted(self.cards.items()))}
        return {KEY: log} if answers or self.cards else {}

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "PracticeLog":
        """The log in a progress file. Raises ValueError if it is damaged."""
        match document.get(KEY):
            case None:
                return cls()
            case {"version": int(version) | float(version)} if version > VERSION:
                raise NewerFormatError(
                    tr(
                        "this progress file's practice was written by a newer tflite-edu (format {}; "
                        "this one reads {}). It has been left as it is: upgrade tflite-edu to use it.",
                        version,
                        VERSION,
                    )
                )
            case {"version": version, "answers": dict(answers), "cards": dict(cards)} if (
                version == VERSION
                and all(map(_are_answers, answers.values()))
                and all(map(_is_card, cards.values()))
            ):
                timed = {
                    name: {int(at): right for at, right in each.items()} for name, each in answers.items()
                }
                return cls(timed, dict(cards))
        raise ValueError(tr("its practice is not valid"))


def _are_answers(answers: object) -> bool:
    return isinstance(answers, dict) and all(
        _TIME.fullmatch(moment) and isinstance(right, bool) for moment, right in answers.items()
    )


def _is_card(card: object) -> bool:
    return isinstance(card, dict) and type(card.get("time")) is int
