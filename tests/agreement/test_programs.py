"""Drawn whole programs, eagerly and traced, on the engine and on 2.21.

Those of 1.15 are recorded, in tests/conformance/cases/drawn.jsonl.
"""

import pytest

from tests.agreement import programs
from tests.agreement.calls import DEFAULT_EXAMPLES, EXAMPLES
from tests.conformance.record import record
from tests.conformance.replay import agrees, replay, same

SEEDS = range(3 if EXAMPLES == DEFAULT_EXAMPLES else EXAMPLES)  # TensorFlow takes seconds to trace each.


@pytest.mark.tensorflow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("traced", [False, True], ids=["eager", "traced"])
def test_a_program_gives_what_tensorflow_gives(tensorflow, seed, traced):
    case = programs.case(seed, traced, draws=seed % 2 == 1)
    want, got = record(tensorflow, case), replay(case)
    if "IndexedSlices" in want.get("message", ""):
        pytest.skip("TensorFlow fails inside its own gradient of a gradient of gather")
    assert "value" in want
    assert agrees({"expect": want}, got), f"{case['code']}\nTensorFlow: {want}\nengine: {got}"


@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_tracing_changes_no_result(seed):
    eager, traced = (replay(programs.case(seed, traced)) for traced in (False, True))
    assert same(eager["value"], traced["value"]), programs.case(seed)["code"]
