import pytest

from tflite_edu.course import practice_log
from tflite_edu.course.mastery import HOUR


class Clock:
    time = 1_800_000_000_000

    def wait(self, days):
        self.time += round(days * 24 * HOUR)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(practice_log, "now", lambda: clock.time)
    return clock
