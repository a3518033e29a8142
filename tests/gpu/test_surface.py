"""The double against the real `cupy`, which imports without a GPU: it may offer nothing that CuPy lacks."""

import ast
import importlib
import inspect
import itertools
import re

import ml_dtypes
import numpy as np
import pytest

from tests.gpu.double import MODULES
from tests.gpu.double.arrays import ATOMIC, ndarray, on_device, ufunc
from tests.needs import missing

MEMBERS = {
    f"{module}.{name}": value
    for module, namespace in MODULES.items()
    for name, value in vars(namespace).items()
    if not name.startswith("_")
}
UFUNCS = [name for name, value in MEMBERS.items() if isinstance(value, ufunc)]
FUNCTIONS = [name for name, value in MEMBERS.items() if inspect.isfunction(value)]
OF_ANY_CLASS = {"__firstlineno__", "__static_attributes__"}  # Python 3.13 adds these.
METHODS = [
    name
    for name in vars(ndarray)
    if name not in OF_ANY_CLASS and (name.startswith("__") or not name.startswith("_"))
]
DTYPES = {code: np.dtype(code) for code in "?bBhHiIlLqQefdFD"} | {"E": np.dtype(ml_dtypes.bfloat16)}


def real(dotted):
    try:
        importlib.import_module("cupyx.scipy.special")
    except ImportError:
        missing("CuPy is not installed")
    module, _, name = dotted.rpartition(".")
    return getattr(importlib.import_module(module), name)


def signature(function):
    """Compiled functions have their signature as the first line of the docstring."""
    try:
        if inspect.isroutine(function):
            return inspect.signature(function)
    except ValueError:
        pass
    listed = re.match(r"\s*[\w.]+\((.*?)\)( ->.*)?$", function.__doc__.strip().splitlines()[0])[1]
    untyped = re.sub(r"\b(?:int|Py_ssize_t|_ndarray_base) (?=\w)|\\", "", listed)
    return inspect.signature(eval(f"lambda {untyped}: None"))


def assert_takes_no_more(ours, theirs):
    ours, theirs = inspect.signature(ours).parameters.values(), signature(theirs)
    by_position = [p for p in ours if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    by_name = {p.name: p.name for p in ours if p.kind is p.KEYWORD_ONLY}
    bound = theirs.bind(*[p.name for p in by_position], **by_name).arguments
    assert all(bound.get(p.name) == p.name for p in by_position if p.kind is not p.POSITIONAL_ONLY), theirs


@pytest.mark.parametrize("name", MEMBERS)
def test_cupy_has_the_name(name):
    theirs, ours = real(name), MEMBERS[name]
    if inspect.isclass(ours) and issubclass(ours, Exception):
        assert issubclass(theirs, ours.__base__)
    else:
        assert (callable(theirs), inspect.ismodule(theirs)) == (callable(ours), inspect.ismodule(ours))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_cupy_takes_the_arguments(name):
    assert_takes_no_more(MEMBERS[name], real(name))


@pytest.mark.parametrize("name", METHODS)
def test_cupys_arrays_have_the_method(name):
    theirs = getattr(real("cupy.ndarray"), name)
    if inspect.isfunction(vars(ndarray)[name]) and not name.startswith("_"):
        assert_takes_no_more(vars(ndarray)[name], theirs)


@pytest.mark.parametrize("name", UFUNCS)
def test_cupy_has_a_loop_for_each_dtype_with_the_same_result(name):
    theirs, accepted = real(name), 0
    for dtype in DTYPES.values():
        try:
            result = MEMBERS[name](*[on_device(np.ones(1, dtype))] * theirs.nin)
        except TypeError:
            continue
        accepted += 1
        loops = [loop.split("->") for loop in theirs.types if "V" not in loop]
        fitting = [DTYPES[out] for ins, out in loops if all(np.can_cast(dtype, DTYPES[c]) for c in ins)]
        assert fitting, f"no loop for {dtype}"
        # SciPy and CuPy widen float16 differently, and the engine gives special functions only float64.
        assert fitting[0] == result.dtype or ("special" in name and dtype == np.float16), dtype
    assert accepted


def test_cupy_has_at_for_the_same_ufuncs():
    class Target:
        def _scatter_op(self, indices, value, op):
            self.op = op

    for name, op in zip(ATOMIC, ["add", "max", "min"], strict=True):
        real(f"cupy.{name}").at(target := Target(), 0, 1)
        assert target.op == op
    with pytest.raises(NotImplementedError):
        real("cupy.multiply").at(Target(), 0, 1)


def _dotted(node):
    return (
        f"{_dotted(node.value)}.{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")
    )


def test_the_double_has_every_name_that_a_kernel_uses(root):
    """Even in a branch that no case reaches."""
    sources = itertools.chain(*((root / "tflite_edu" / folder).rglob("*.py") for folder in ("core", "ops")))
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    used = {name for name in map(_dotted, nodes) if re.fullmatch(r"xp(\.(linalg|fft))?\.\w+", name)}
    assert len(used) > 50
    assert {"cupy" + name.removeprefix("xp") for name in used} <= set(MEMBERS)


@pytest.mark.parametrize(
    "code",
    [
        "np.asarray(x)",
        "np.sqrt(x)",
        "x + np.ones(3)",
        "np.ones(3) + x",
        "cupy.add(x, [1, 2, 3])",
        "cupy.concatenate([x, np.ones(3)])",
        "x[np.array([0])]",
        "cupy.asarray(np.array([b'a'], object))",
        "cupy.sort(x, kind='quicksort')",
        "cupy.add.at(x.astype(np.int8), cupy.arange(1), 1)",
        "cupy.errstate",
    ],
)
def test_the_double_refuses(double, code):
    cupy = MODULES["cupy"]
    with pytest.raises((TypeError, ValueError, AttributeError)):
        eval(code, {"np": np, "cupy": cupy, "x": cupy.arange(3)})


def test_the_double_wraps_indices_and_keeps_gpus_apart(double):
    cupy, double.count = MODULES["cupy"], 2
    x = cupy.arange(3)
    assert x[cupy.asarray([4, -5])].tolist() == cupy.take(x, cupy.asarray([4, -5])).tolist() == [1, 1]
    with pytest.raises(ValueError, match="is current"), cupy.cuda.Device(1):
        x + 1
