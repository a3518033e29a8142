"""What a reader chooses: the code, and one or two releases."""

from dataclasses import dataclass

from tflite_edu.core.releases import RELEASES
from tflite_edu.locale import N_, tr
from tflite_edu.widgets.controls import InvalidValue, Menu

MOST_CHARACTERS, MOST_LINES = 50_000, 1000
AUTOMATIC, NOTHING = N_("automatic"), N_("nothing")
_TOO_MANY_CHARACTERS = N_("This code has {:,} characters, and the playground takes at most {:,}.")
_TOO_MANY_LINES = N_("This code has {:,} lines, and the playground takes at most {:,}.")

RELEASE = Menu("release", N_("Release"), [AUTOMATIC, *reversed(RELEASES)])
COMPARE_WITH = Menu("compare_with", N_("Compare with"), [NOTHING, *reversed(RELEASES)])


@dataclass(frozen=True)
class PlaygroundSettings:
    code: str
    release: str = AUTOMATIC
    compare_with: str = NOTHING

    def __post_init__(self) -> None:
        if not isinstance(self.code, str):
            raise InvalidValue(tr("Give the code as a string, not as a {}.", type(self.code).__name__))
        characters, lines = len(self.code), len(self.code.splitlines())
        if characters > MOST_CHARACTERS:
            raise InvalidValue(tr(_TOO_MANY_CHARACTERS, characters, MOST_CHARACTERS))
        if lines > MOST_LINES:
            raise InvalidValue(tr(_TOO_MANY_LINES, lines, MOST_LINES))
        RELEASE.read(self.release)
        COMPARE_WITH.read(self.compare_with)
