"""An explorer as a picture that needs no Python, and the files that dress every explorer."""

from dataclasses import dataclass
from pathlib import Path

from tflite_edu.widgets.explorer import State
from tflite_edu.widgets.explorers import EXPLORERS

SCRIPT = Path(__file__).parent / "static" / "explorer.js"
STYLE = Path(__file__).parent / "static" / "explorer.css"


@dataclass(frozen=True, repr=False)
class Still:
    name: str
    state: State

    def __repr__(self) -> str:
        return EXPLORERS[self.name].summary(self.state)

    def _repr_html_(self) -> str:
        return f"<style>{STYLE.read_text(encoding='utf-8')}</style>{EXPLORERS[self.name].still(self.state)}"
