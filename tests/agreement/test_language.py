"""The names that take functions or structures, each in a short program with drawn data, beside 2.21."""

from textwrap import dedent

import numpy as np
import pytest

from tests.agreement.calls import DEFAULT_EXAMPLES, EXAMPLES
from tests.conformance.record import record
from tests.conformance.replay import agrees, replay

SEEDS = range(1 if EXAMPLES == DEFAULT_EXAMPLES else 8)

# Each is the body of a function of a float matrix `x`, and `k`, which is -1 to 4.
BODIES = {
    "foldl": "return tf.foldl(lambda a, row: tf.tanh(a) * row + 1., x)",
    "foldr": "return tf.foldr(lambda a, row: tf.tanh(a) * row + 1., x, initializer=x[0] * 2.)",
    "scan": "return tf.scan(lambda a, row: a * .5 + row * row, x, reverse=True)",
    "map_fn": "return tf.map_fn(lambda p: tf.tensordot(*p, 1), (x, x * x), fn_output_signature=tf.float32)",
    "vectorized_map": "return tf.vectorized_map(lambda row: row[:, None] * tf.sin(row), x)",
    "switch_case": "return tf.switch_case(k, [lambda: x * x, lambda: tf.exp(x), lambda: -x])",
    "switch_case with a default": "return tf.switch_case(k, {1: lambda: x * x, 0: lambda: -x}, lambda: x)",
    "py_function": "return tf.py_function(lambda v: v * v * float(v.shape[0]), [x], tf.float32)",
    "numpy_function": "return x * tf.numpy_function(np.cumsum, [x[0]], tf.float32)",
    "v1.py_func": "return x * tf.compat.v1.py_func(np.sort, [x[0]], tf.float32, stateful=False)",
    "grad_pass_through": "return tf.grad_pass_through(tf.round)(x * 3.) * x",
    "identity_n, shape_n": """
        a, b = tf.identity_n([x, x[0] * x[0]])
        return a * b * tf.cast(tf.concat(tf.shape_n([a, b]), 0)[0], tf.float32)""",
    "TensorArray: write, read, stack": """
        rows = tf.TensorArray(tf.float32, 0, dynamic_size=True, clear_after_read=False).write(0, x[0])
        for i in tf.range(1, tf.shape(x)[0]):
            rows = rows.write(i, rows.read(i - 1) * x[i])
        return rows.stack() * tf.cast(rows.size(), tf.float32)""",
    "TensorArray: unstack, gather": """
        rows = tf.TensorArray(tf.float32, len(x), clear_after_read=False).unstack(x * x)
        return rows.gather([1, 0]) + rows.read(0)""",
    "TensorArray: scatter, concat": """
        return tf.TensorArray(tf.float32, len(x)).scatter(tf.range(len(x))[::-1], x * x).concat()""",
    "TensorArray: split": """
        parts = tf.TensorArray(tf.float32, 2, infer_shape=False).split(x * x, [1, len(x) - 1])
        return parts.concat()""",
    "init_scope, inside_function": """
        with tf.init_scope():
            outside = tf.constant(2.).numpy()
        return x * outside + float(tf.inside_function())""",
    "get_static_value, is_symbolic_tensor": """
        known = [tf.get_static_value(each) is not None for each in (tf.shape(x), tf.constant(2), x)]
        return x * tf.constant([*known, tf.is_symbolic_tensor(x)], tf.float32)[:, None, None]""",
    "do_not_convert": """
        @tf.autograph.experimental.do_not_convert
        def plain(v):
            return v * v if v.shape[0] > 2 else v
        return plain(x) if k > 1 else -x""",
    "nest": """
        nested = {"b": (x, [x[0]]), "a": x * x}
        doubled = tf.nest.map_structure(lambda p, q: p * q, nested, nested)
        tf.nest.assert_same_structure(nested, doubled)
        turned = tf.nest.pack_sequence_as(nested, tf.nest.flatten(doubled)[::-1])
        return turned["a"] - turned["b"][1][0] * float(tf.nest.is_nested(turned["b"]))""",
}
CALL = """
f = {wrapper}(f)
with tf.GradientTape() as tape:
    tape.watch(x)
    y = f(x, tf.constant(k))
    loss = tf.reduce_sum(tf.sin(y))
result = [y, tf.convert_to_tensor(tape.gradient(loss, x))]
"""

PROGRAMS = {
    "hessians": """
        result = tf.function(lambda x: tf.hessians(tf.reduce_sum(tf.sin(x) * x[::-1]), x))(x)""",
    "Module": """
        class Part(tf.Module):
            def __init__(self, rows):
                super().__init__(name=f"part{len(rows)}")
                with self.name_scope:
                    self.w = tf.Variable(rows[0], name="w", trainable=len(rows) % 2 == 0)
                self.rest = {"next": [Part(rows[1:])]} if len(rows) > 1 else None
        m = Part(x)
        result = [[v.name, v] for v in (*m.variables, *m.trainable_variables, *m.non_trainable_variables)]
        result.append([each.name for each in m.submodules])""",
    "specs": """
        rows = tf.TensorArray(tf.float32, len(x)).write(0, x[0])
        values = [x, tf.sparse.from_dense(x), tf.RaggedTensor.from_tensor(x), rows]
        loose = [tf.TensorSpec([None, 2]), tf.SparseTensorSpec([None, 2]), tf.RaggedTensorSpec([3, None])]
        loose.append(tf.TensorArraySpec([2], dynamic_size=False))
        specs = [tf.type_spec_from_value(each) for each in values]
        result = [[type(s).__name__, isinstance(s, tf.TypeSpec), s.value_type.__name__] for s in specs]
        result += [[repr(s) for s in specs[:3]], [a.is_compatible_with(b) for a, b in zip(loose, specs)]]""",
    "scatter_nd_update": """
        v = tf.Variable(x)
        v.scatter_nd_update([[1, 0], [0, 0]], x[:2, -1] * 2.)
        result = v""",
    "DeviceSpec": """
        a = tf.DeviceSpec(job="ps", task=len(x), device_type="gpu", device_index=k + 1)
        b = tf.DeviceSpec.from_string(f"/replica:{k + 1}/cpu:{len(x)}")
        result = [s.to_string() for s in (a, b, a.make_merged_spec(b), b.replace(job="worker"))]""",
    "timestamp": """
        import time
        before, now, after = time.time(), tf.timestamp(), time.time()
        result = [now.dtype.name, now.shape.rank, bool(before - .01 <= now <= after + .01)]""",
    "to_code": """
        def f(x):
            while x < 3:
                x = x + 1 if x > 0 else 1
            return x
        import re
        result = re.findall(r"ag__\\.(\\w+_(?:stmt|exp))", tf.autograph.to_code(f))""",
    "run_functions_eagerly": """
        calls = []
        f = tf.function(lambda v: calls.append(tf.executing_eagerly()))
        result = [calls]
        for eagerly in (True, False):
            tf.config.run_functions_eagerly(eagerly)
            f(x), f(x)
            result.append(tf.config.functions_run_eagerly())""",
    "the global generator": """
        tf.random.get_global_generator().reset_from_seed(k + 7)
        result = [tf.random.get_global_generator().normal(x.shape) for _ in range(2)]""",
    "v1.multinomial": """
        tf.random.set_seed(k + 7)
        result = tf.compat.v1.multinomial(x, 9, seed=3)""",
    "check_numerics, switched on and off": """
        tf.debugging.enable_check_numerics()
        try:
            result = [tf.exp(x)]
            tf.math.log(-tf.abs(x))
        except tf.errors.InvalidArgumentError:
            result.append("refused")
        finally:
            tf.debugging.disable_check_numerics()
        result.append(tf.math.log(-tf.abs(x)))""",
    "set_log_device_placement": """
        result = []
        for logs in (True, False):
            tf.debugging.set_log_device_placement(logs)
            result.append(tf.debugging.get_log_device_placement())""",
    "gather with a negative batch_dims": """
        params, indices = tf.stack([x, -x], -1), tf.ones([len(x), 3], tf.int32)
        result = [tf.gather(params, indices, batch_dims=-1), tf.gather(params, indices * 0, batch_dims=-2)]
        result.append(tf.gather(params, indices * 0, axis=1, batch_dims=-1))""",
    "dropout with None in its noise_shape": """
        result = []
        for noise_shape in ([None, 1], tf.TensorShape([None, 1]), [None]):
            tf.random.set_seed(k + 7)
            try:
                result.append(tf.nn.dropout(tf.ones([4, 4]), .5, noise_shape, seed=3))
            except ValueError:
                result.append("refused")""",
    "tensordot with an axis repeated": """
        try:
            result = tf.tensordot(tf.ones([2, 3, 4]), tf.ones([2, 3, 4]), [[0, 0], [0, 0]])
        except ValueError:
            result = ["refused"]""",
}


def case_of(code, seed):
    random = np.random.default_rng([seed, *code.encode()])
    x = random.normal(size=random.integers([2, 1], 5)).round(2)
    code = f"x, k = tf.constant({x.tolist()}), {random.integers(-1, 5)}\n{code}"
    return {"id": f"language-{random.integers(10**9)}", "release": "2.21", "code": code, "source": True}


def check(tensorflow, code, seed):
    case = case_of(code, seed)
    want, got = record(tensorflow, case), replay(case)
    assert "value" in want, want
    assert agrees({"expect": want}, got), f"{case['code']}\nTensorFlow: {want}\nengine: {got}"


@pytest.mark.tensorflow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("wrapper", ["", "tf.function"], ids=["eager", "traced"])
@pytest.mark.parametrize("name", BODIES)
def test_a_result_and_its_gradient_are_tensorflows(tensorflow, name, wrapper, seed):
    check(tensorflow, f"def f(x, k): {BODIES[name]}{CALL.format(wrapper=wrapper)}", seed)


@pytest.mark.tensorflow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_what_tensorflow_gives(tensorflow, name, seed):
    check(tensorflow, dedent(PROGRAMS[name]), seed)
