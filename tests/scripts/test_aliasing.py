"""Each test has a process of its own, and a decoy `tensorflow` that stands for an installed one."""

import pytest


@pytest.fixture
def output(python, tmp_path):
    decoy = tmp_path / "installed" / "tensorflow"
    decoy.mkdir(parents=True)
    (decoy / "__init__.py").write_text("__version__ = 'real'")
    (decoy / "keras.py").touch()

    def run(code):
        done = python("-c", "import tflite_edu\n" + code, path=[decoy.parent])
        return (done.stdout + done.stderr).strip()

    return run


IMPORTS = """
import tensorflow as tf, tensorflow.math, tensorflow.compat.v1 as v1, importlib.util
from tensorflow import nn
from tensorflow.compat.v1.train import AdamOptimizer
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import disable_eager_execution
disable_eager_execution()
x = tensorflow.math.add(nn.relu(1.0), 1.0)
assert x.graph is ops.get_default_graph() and isinstance(x, ops.Tensor) and x.dtype is dtypes.float32
assert importlib.util.find_spec("tensorflow") and AdamOptimizer is v1.train.AdamOptimizer
print(tf.__name__, tf.__version__, v1.Session().run(x))
ops.reset_default_graph()
assert x.graph is not ops.get_default_graph()
"""


@pytest.mark.parametrize("release", ["1.15.5", "2.21.0"])
def test_the_usual_imports_work(output, release):
    assert output(f"tflite_edu.as_tensorflow({release!r})" + IMPORTS) == f"tensorflow {release} 2.0"


@pytest.mark.parametrize(
    "statement",
    [
        "from tensorflow.keras.datasets import mnist",
        "from tensorflow.keras import datasets",
        "from tensorflow.examples.tutorials.mnist import input_data",
        "import tensorflow.contrib.eager as tfe",
        "from tensorflow.python.client import device_lib",
        "import tensorflow.core",
    ],
)
def test_what_is_left_out_says_so(output, statement):
    *_, error, advice = output(f"tflite_edu.as_tensorflow('2.21')\n{statement}").splitlines()
    assert error.startswith("ModuleNotFoundError: No module named 'tensorflow.")
    assert "tflite_edu leaves out" in advice


KERAS = """
import keras, tensorflow as tf, tensorflow.keras.layers
from keras.layers import Dense
from tensorflow.keras import layers, models
assert Dense is layers.Dense is tf.keras.layers.Dense is keras.layers.Dense
model = models.Sequential([keras.Input([2]), Dense(3)])
model.summary(print_fn=lambda text: print(text.splitlines()[-3]))
"""


@pytest.mark.parametrize("release", ["1.15", "2.21"])
def test_keras_is_there_under_both_its_names(output, release):
    assert output(f"tflite_edu.as_tensorflow({release!r})" + KERAS) == "Total params: 9 (36.00 B)"


def test_a_notebook_can_change_its_mind(output):
    code = """
for release in ("1.15", "2.21", "1.8"):
    given = tflite_edu.as_tensorflow(release)
    import tensorflow as tf, tensorflow.nn
    print(given is tf, tf.__version__, tflite_edu.executing_eagerly())
    tf.add = None
print(tflite_edu.add is not None)
"""
    assert output(code) == "True 1.15.5 False\nTrue 2.21.0 True\nTrue 1.8.0 False\nTrue"


def test_an_installed_tensorflow_is_never_shadowed_unasked_nor_replaced_once_imported(output):
    text = output("import tensorflow\nprint(tensorflow.__version__)\ntflite_edu.as_tensorflow('1.15')")
    assert text.startswith("real\n") and "RuntimeError: The real TensorFlow is already imported" in text
