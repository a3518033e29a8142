"""Send a picture to the notebook or the page, or print its words where nothing can show it."""

import builtins
import functools
import itertools
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from tflite_edu.widgets.markup import join

_LEAST_PAUSE = 0.2  # Seconds between two redraws.
_place_numbers = itertools.count()
_open_block: ContextVar["PictureBlock | None"] = ContextVar("block", default=None)


@functools.cache
def _stylesheet() -> str:
    """Every picture carries it, so it is made short."""
    text = Path(__file__).with_name("pictures.css").read_text(encoding="utf-8")
    return re.sub(r"/\*.*?\*/|\n *", "", text, flags=re.DOTALL)


@dataclass(frozen=True, repr=False)
class FinishedPicture:
    html: Markup
    words: str

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        # The other two classes stop a notebook from reading "$1 or $2" as mathematics.
        root = "tfx-pic tex2jax_ignore mathjax_ignore"
        return f'<style>{_stylesheet()}</style><div class="{root}">{self.html}</div>'


MakePicture = Callable[[], FinishedPicture]


def beside(pictures: Iterable[FinishedPicture]) -> FinishedPicture:
    listed = list(pictures)
    return FinishedPicture(join(each.html for each in listed), "\n".join(each.words for each in listed))


def draw(picture: FinishedPicture) -> None:
    if block := _open_block.get():
        block.take(object(), lambda: picture)
    else:
        getattr(builtins, "display", print)(picture)


class OutputPlace:
    """A place in a cell's output whose picture can be replaced. Changes that come quickly are skipped."""

    def __init__(self) -> None:
        self._block = _open_block.get()
        # Not a random id: the page would take that for a cell that draws random numbers.
        self._id = f"picture-{time.time_ns()}-{next(_place_numbers)}"
        self._waiting: MakePicture | None = None
        self._drawn = False
        self._due = time.monotonic()

    def put(self, make: MakePicture) -> None:
        if self._block:
            return self._block.take(self, make)
        self._waiting = make
        if hasattr(builtins, "display") and time.monotonic() >= self._due:
            self.flush()

    def flush(self) -> None:
        """Draw the last picture, if it was skipped."""
        if self._waiting is None:
            return
        began = time.monotonic()
        if display := getattr(builtins, "display", None):
            display(self._waiting(), display_id=self._id, update=self._drawn)
        else:
            print(self._waiting())
        self._waiting, self._drawn = None, True
        # A slow machine redraws less often, so that most of its time goes to the training.
        self._due = time.monotonic() + max(_LEAST_PAUSE, 9 * (time.monotonic() - began))


class PictureBlock:
    """The pictures of a `with` block: all of them in a row, or only the latest."""

    def __init__(self, keeps_all: bool) -> None:
        self._keeps_all = keeps_all
        self._makers: dict[object, MakePicture] = {}
        self._place = OutputPlace()

    def take(self, source: object, make: MakePicture) -> None:
        if not self._keeps_all:
            self._makers.clear()
        # A row waits until it is complete, unless a part of it is growing.
        is_ready = not self._keeps_all or source in self._makers
        self._makers[source] = make
        if is_ready:
            self._place.put(self._picture)

    def close(self) -> None:
        if self._makers:
            self._place.put(self._picture)
            self._place.flush()

    def _picture(self) -> FinishedPicture:
        return beside(make() for make in self._makers.values())


@contextmanager
def _collecting(keeps_all: bool) -> Iterator[None]:
    block = PictureBlock(keeps_all)
    token = _open_block.set(block)
    try:
        yield
    finally:
        _open_block.reset(token)
        block.close()


def side_by_side() -> AbstractContextManager[None]:
    """Put the pictures of a `with` block in one row, which wraps on a narrow screen."""
    return _collecting(keeps_all=True)


def in_place() -> AbstractContextManager[None]:
    """Let each picture of a `with` block replace the one before it, as in a film. The last one stays."""
    return _collecting(keeps_all=False)
