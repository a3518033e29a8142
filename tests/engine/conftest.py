import pytest

import tflite_edu


@pytest.fixture(autouse=True)
def fresh_engine():
    with tflite_edu.release("2.21"):
        yield


@pytest.fixture
def tf1():
    with tflite_edu.release("1.15") as tf:
        yield tf
