"""These tests run on the double. benchmarks/gpu.py sets the two variables below to run them on a real GPU."""

import os
import sys
from pathlib import Path

import pytest

import tflite_edu
from tests.gpu.double import MODULES, hardware
from tflite_edu.core.devices import Machine, machine

ON_A_REAL_GPU = os.environ.get("TFLITE_EDU_TEST_GPU") == "real"
SHARE = os.environ.get("TFLITE_EDU_TEST_SHARE")  # "2/8" runs the third of eight parts.
_NEIGHBOURS = 20  # Tests that stay together, since they tend to need the same compiled kernels.


def pytest_collection_modifyitems(items):
    if SHARE:
        part, parts = map(int, SHARE.split("/"))
        items[:] = [item for number, item in enumerate(items) if number // _NEIGHBOURS % parts == part]


@pytest.fixture
def tf(monkeypatch):
    """The engine as in a new process, which has not yet looked for a GPU."""
    monkeypatch.delenv("TFLITE_EDU_DEFAULT_DEVICE", raising=False)
    monkeypatch.setattr(machine, "__dict__", vars(Machine()))
    with tflite_edu.release("2.21") as tf:
        yield tf


@pytest.fixture
def double(tf, monkeypatch):
    """The double, with one GPU. Set its `count` before the first op to have more, or none."""
    hardware.reset()
    for name, module in MODULES.items():
        monkeypatch.setitem(sys.modules, name, module)
    return hardware


@pytest.fixture
def gpu(tf, request):
    """A GPU: the double's, whose transfers can be read from this fixture, or else a real one and None."""
    found = None if ON_A_REAL_GPU else request.getfixturevalue("double")
    assert tf.config.list_physical_devices("GPU"), machine.why_no_gpu
    return found


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]
