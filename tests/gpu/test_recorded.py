import pytest

from tests.conformance.replay import agrees, load, names, replay
from tests.gpu.watching import leaks, strays
from tests.needs import sampled

CASES = {case["id"]: case for name in names() for case in load(name)}


@pytest.mark.parametrize("name", sampled(CASES, *list(CASES)[::4]))
def test_a_gpu_does_what_tensorflow_did(gpu, name):
    case = CASES[name]
    with strays() as left_the_gpu:
        got = replay(case)
    assert agrees(case, got), f"{case['code']}\nTensorFlow: {case['expect']}\nengine: {got}"
    assert not left_the_gpu
    if gpu and "error" not in got:  # A message may quote the values that are at fault.
        assert not leaks(gpu.downloads)
