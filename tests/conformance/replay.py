"""Replay what real TensorFlow releases were recorded doing. README.md beside this file has the format.

It needs only NumPy and Python 3.6, because the old releases record through it and a browser replays it.
"""

import json
import linecache
import platform
from pathlib import Path

import numpy as np

CASES = Path(__file__).parent / "cases"
TOLERANCE = {
    "float16": 4e-3,
    "bfloat16": 3e-2,
    "float32": 2e-5,
    "complex64": 2e-5,
    "float64": 1e-9,
    "complex128": 1e-9,
}

# The cases that the engine refuses with another class than TensorFlow did, and that class.
# docs/differences.md lists them. They are here because the browser gets this file alone.
OTHER_ERROR_CLASS = {
    "ops/reduce_all/complex64": "InvalidArgumentError",
    "ops/reduce_all/empty": "InvalidArgumentError",
    "ops/reduce_all/int16": "InvalidArgumentError",
    "ops/reduce_all/int32": "InvalidArgumentError",
    "ops/reduce_all/int32-2": "InvalidArgumentError",
    "ops/reduce_any/float64": "InvalidArgumentError",
    "ops/reduce_any/float64-2": "InvalidArgumentError",
    "ops/reduce_any/int16": "InvalidArgumentError",
    "ops/reduce_any/int64": "InvalidArgumentError",
}

# Which of 0.0 and -0.0 is the larger depends on the processor, and these were recorded on x86.
X86_ONLY = {"clip/negative-zero-watched-or-not@2.21", "math/first-zero-wins-a-tie@2.21"}


def suits_this_processor(case):
    return case["id"] not in X86_ONLY or platform.machine().lower() in ("x86_64", "amd64")


def names():
    return sorted(path.stem for path in CASES.glob("*.jsonl"))


def load(name):
    """The cases of one file, such as "articles"."""
    text = (CASES / (Path(name).stem + ".jsonl")).read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def plain(x):
    if isinstance(x, bytes):
        return x.decode("latin-1")
    if isinstance(x, complex):
        return [plain(x.real), plain(x.imag)]
    if isinstance(x, float) and not np.isfinite(x):
        return repr(x)
    return x


def encode(x):
    """Turn a result into JSON: arrays keep their dtype and shape, containers their structure."""
    if hasattr(x, "numpy"):
        x = x.numpy()
    if isinstance(x, (np.ndarray, np.generic, bytes)):
        a = np.array(x, dtype=object) if isinstance(x, bytes) else np.asarray(x)
        dtype = "string" if a.dtype.kind in "OS" else a.dtype.name
        a = a.astype(np.float32) if dtype == "bfloat16" else a
        return {"dtype": dtype, "shape": list(a.shape), "values": [plain(v) for v in a.ravel().tolist()]}
    if isinstance(x, (list, tuple)):
        return [encode(v) for v in x]
    if isinstance(x, dict):
        return {"dict": [[k, encode(x[k])] for k in sorted(x)]}
    if x is None or isinstance(x, (bool, int, float, str)):
        return plain(x)
    raise TypeError("cannot encode a result of type " + type(x).__name__)


def public_classes(error):
    """The names of the error's class and its bases, without those that are internal to TensorFlow."""
    classes = (each.__name__ for each in type(error).__mro__)
    return [name for name in classes if not name.startswith(("_", "OperatorNot", "Inaccessible"))]


def failure(error, stage):
    return {
        "error": public_classes(error),
        "stage": stage,
        "message": str(error).split("\n")[0][:200],
    }


def observe(tf, case):
    """Run one case. In a graph release, tensors left in `result` are run with `feed`."""
    scope, seen = {"tf": tf, "np": np, "nan": np.nan, "inf": np.inf, "feed": None}, {}
    name = "<string>"
    if case.get("source"):  # As a notebook does for its cells, so that AutoGraph can read them.
        name, scope["__name__"] = f"<ipython-input-{case['id']}>", "__main__"
        linecache.cache[name] = (len(case["code"]), None, case["code"].splitlines(True), name)
    try:
        exec(compile(case["code"], name, "exec"), scope)
    except Exception as error:
        return failure(error, "build")
    result = scope["result"]
    parts = list(result) if isinstance(result, (list, tuple)) else [result]
    if case["release"] < "2" and parts and all(isinstance(p, tf.Tensor) for p in parts):
        shapes = [p.get_shape() for p in parts]
        seen["static"] = [None if s.ndims is None else s.as_list() for s in shapes]
        try:
            with tf.Session() as session:
                result = session.run(result, scope["feed"])
        except Exception as error:
            return failure(error, "run")
    seen["value"] = encode(result)
    return seen


def numbers(array):
    return np.array([complex(*map(float, v)) if isinstance(v, list) else float(v) for v in array["values"]])


def same(want, got):
    if isinstance(want, dict) and "dtype" in want:
        if not isinstance(got, dict) or [got.get("dtype"), got.get("shape")] != [
            want["dtype"],
            want["shape"],
        ]:
            return False
        tolerance = TOLERANCE.get(want["dtype"])
        if tolerance is None:
            return want["values"] == got["values"]
        return np.allclose(numbers(got), numbers(want), rtol=tolerance, atol=tolerance, equal_nan=True)
    if isinstance(want, dict):
        return isinstance(got, dict) and "dict" in got and same(want["dict"], got["dict"])
    if isinstance(want, list):
        return isinstance(got, list) and len(want) == len(got) and all(map(same, want, got))
    if isinstance(want, float) and isinstance(got, float):
        return bool(np.isclose(got, want, rtol=2e-5, atol=2e-5))
    return type(want) is type(got) and want == got


def agrees(case, got):
    want = case["expect"]
    if "error" not in want:
        return (
            "value" in got and want.get("static") == got.get("static") and same(want["value"], got["value"])
        )
    error = OTHER_ERROR_CLASS.get(case.get("id"), want["error"])
    return "error" in got and (got["error"][0], got["stage"]) == (error, want["stage"])


def replay(case):
    """What the engine does with a case."""
    import tflite_edu

    with tflite_edu.release(case["release"]) as tf:
        return observe(tf, case)
