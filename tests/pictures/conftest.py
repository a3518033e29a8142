import builtins

import pytest

import tflite_edu
from tests.pictures.screen import Screen


@pytest.fixture
def screen(monkeypatch):
    screen = Screen()
    monkeypatch.setattr(builtins, "display", screen.display, raising=False)
    with tflite_edu.release("2.21"):
        yield screen
