"""The comparisons can fail: they reach every op, and they notice when one is broken on purpose."""

from functools import partial
from itertools import chain

import pytest

from tests.agreement import checks, exemptions, faults, ragged_calls, test_ragged
from tests.agreement.calls import EXAMPLES, draws
from tests.agreement.checks import check_enough
from tests.agreement.comparison import Disagreement
from tflite_edu.ops.array.reshaping import IDENTITY
from tflite_edu.ops.control import tensor_lists

# These have no recipe. Of the three ops of type Identity, the one behind tf.identity has.
OUT_OF_REACH = {
    "variables": """VariableV2 VarHandleOp ReadVariableOp InitializedValue Assign AssignAdd AssignSub
        ScatterNdAdd ScatterNdSub ScatterInPlace""",
    "control flow": "If While Case PartitionedCall StatefulPartitionedCall Grad SavedTensors",
    "run for their effect": "Assert NoOp Print PrintV2",
    "never the same twice": "Timestamp RngReadAndSkip",
    "fed": "Placeholder PlaceholderWithDefault",
    "the plumbing of variables, traces and custom gradients": "Identity IdentityN",
    "in 1.x alone": "Add ClipByValue",
    "compared in test_language.py": """ScatterNdUpdate EagerPyFunc PyFunc PyFuncStateless TensorListReserve
        TensorListLength TensorListClear TensorListSetItem TensorListGetItem TensorListSplit
        TensorListConcat""",
}
OPS = faults.every_op()
ON_STRINGS = faults.every_op(["tflite_edu.ops.strings"])
_APART = {*ON_STRINGS, tensor_lists.ADD_LISTS}  # The latter has the type of `add_n`.
_NO_RECIPE = " ".join(OUT_OF_REACH.values()).split()
IN_REACH = [op for op in OPS if op is IDENTITY or not (op.type in _NO_RECIPE or op in _APART)]


def op_of(type):
    return next(op for op in OPS if op.type == type)


def test_every_op_is_reached_by_some_recipe():
    reached = {op for op, _ in faults.uses()}
    assert [op.type for op in IN_REACH if op not in reached] == []
    assert set(_NO_RECIPE) <= {op.type for op in OPS}


@pytest.mark.tensorflow
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("logical_and", "LogicalAnd", "LogicalOr"),
        ("logical_or", "LogicalOr", "LogicalAnd"),
        ("reduce_all", "All", "Any"),
        ("reduce_any", "Any", "All"),
        ("less", "Less", "LessEqual"),
        ("truncatemod", "TruncateMod", "FloorMod"),
    ],
)
def test_an_op_with_the_kernel_of_another_fails(tensorflow, monkeypatch, name, right, wrong):
    check = partial(checks.eager_result, tensorflow)
    check_enough(check, name, EXAMPLES)
    monkeypatch.setattr(op_of(right), "kernel", op_of(wrong).kernel)
    with pytest.raises(Disagreement, match="Different values"):
        check_enough(check, name, EXAMPLES)


def test_a_check_that_compares_no_values_fails():
    with pytest.raises(AssertionError, match="only 0 calls of negative"):
        check_enough(lambda call: False, "negative", EXAMPLES)


def is_noticed(tensorflow, trials, op, attribute, wrong):
    """Whether some check passes as the op is, and fails with the wrong rule."""
    for check, call in trials:
        check(tensorflow, call)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(op, attribute, wrong)
            try:
                check(tensorflow, call)
            except Disagreement:
                return True
    return False


@pytest.mark.slow
@pytest.mark.tensorflow
@pytest.mark.parametrize("op", IN_REACH, ids=lambda op: op.type)
def test_a_small_error_in_each_result_of_a_kernel_is_noticed(tensorflow, op):
    results = {index: trials for (used, index), trials in faults.uses().items() if used is op}
    assert results
    for index, trials in results.items():
        assert is_noticed(tensorflow, trials, op, "kernel", faults.wrong_kernel(op, index)), f"result {index}"


@pytest.mark.slow
@pytest.mark.tensorflow
@pytest.mark.parametrize("op", ON_STRINGS, ids=lambda op: op.type)
def test_a_small_error_in_a_kernel_on_strings_is_noticed(tensorflow, monkeypatch, op):
    monkeypatch.setattr(op, "kernel", faults.wrong_kernel(op, 0))
    with pytest.raises(AssertionError, match="seed"):
        for name in ragged_calls.CALLS:
            test_ragged.check(tensorflow, test_ragged.eagerly, name, range(3))


@pytest.mark.slow
@pytest.mark.tensorflow
@pytest.mark.parametrize(
    ("op", "index"),
    [
        pytest.param(op, index, id=f"{op.type}-{index}")
        for op in IN_REACH
        if op.type not in ("BroadcastLike", "MaxPoolGradGrad")  # Only a third derivative uses their rules.
        for index in faults.differentiable_inputs(op)
    ],
)
def test_a_small_error_in_each_gradient_rule_is_noticed(tensorflow, op, index):
    trials = [(check, call) for check, call in faults.uses()[op, 0] if check is not checks.eager_result]
    assert is_noticed(tensorflow, trials, op, "gradient", faults.wrong_gradient(op, index))


CHECKS = {
    "result": lambda tensorflow, call: [
        checks.eager_result(tensorflow, call),
        checks.graph_result(tensorflow, call),
    ],
    "gradient": checks.gradient,
    "graph gradient": lambda _, call: checks.graph_gradient(call),
    "slope": lambda _, call: checks.slope(call),
    "second slope": lambda _, call: checks.second_slope(call),
}


@pytest.mark.slow
@pytest.mark.tensorflow
@pytest.mark.parametrize("exemption", exemptions.EXEMPTIONS, ids=lambda each: each.applies.__name__)
def test_every_exemption_is_still_needed(tensorflow, monkeypatch, exemption):
    monkeypatch.setattr(
        exemptions, "EXEMPTIONS", [each for each in exemptions.EXEMPTIONS if each is not exemption]
    )
    in_turn = zip(*(draws(name, smooth=exemption.topic != "result") for name in exemption.names))
    with pytest.raises(Disagreement, match=f"Different {exemption.aspect}"):
        for call in chain.from_iterable(in_turn):
            CHECKS[exemption.topic](tensorflow, call)
