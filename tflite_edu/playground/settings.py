"""What a reader chooses: the code, and one or two releases."""

from dataclasses import dataclass

from tflite_edu.core.releases import RELEASES
from tflite_edu.widgets.controls import InvalidValue, Menu

MOST_CHARACTERS, MOST_LINES = 50_000, 1000
AUTOMATIC, NOTHING = "automatic", "nothing"

RELEASE = Menu("release", "Release", [AUTOMATIC, *reversed(RELEASES)])
COMPARE_WITH = Menu("compare_with", "Compare with", [NOTHING, *reversed(RELEASES)])


@dataclass(frozen=True)
class PlaygroundSettings:
    code: str
    release: str = AUTOMATIC
    compare_with: str = NOTHING

    def __post_init__(self) -> None:
        if not isinstance(self.code, str):
            raise InvalidValue(f"Give the code as a string, not as a {type(self.code).__name__}.")
        sizes = [
            (len(self.code), MOST_CHARACTERS, "characters"),
            (len(self.code.splitlines()), MOST_LINES, "lines"),
        ]
        for size, most, unit in sizes:
            if size > most:
                raise InvalidValue(
                    f"This code has {size:,} {unit}, and the playground takes at most {most:,}."
                )
        RELEASE.read(self.release)
        COMPARE_WITH.read(self.compare_with)
