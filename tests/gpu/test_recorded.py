import pytest

from tests.conformance.replay import agrees, load, names, replay
from tests.gpu.watching import leaks, strays

CASES = [case for name in names() for case in load(name)]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_gpu_does_what_tensorflow_did(gpu, case):
    with strays() as left_the_gpu:
        got = replay(case)
    assert agrees(case, got), f"{case['code']}\nTensorFlow: {case['expect']}\nengine: {got}"
    assert not left_the_gpu
    if gpu and "error" not in got:  # A message may quote the values that are at fault.
        assert not leaks(gpu.downloads)
