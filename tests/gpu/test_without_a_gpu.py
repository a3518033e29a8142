import importlib.util
import os
import subprocess
import sys
import warnings

import pytest

from tests.gpu.double import MODULES
from tests.needs import missing
from tflite_edu.core import devices


def _broken(*arguments):
    raise RuntimeError("CuPy failed to load libnvrtc.so.12")


@pytest.fixture(params=["not installed", "driver", "cudaErrorNoDevice", "libnvrtc"])
def reason(request, double, monkeypatch):
    """Each way to have no GPU, as a phrase that the engine's explanation must contain."""
    if request.param == "libnvrtc":
        monkeypatch.setattr(MODULES["cupy"], "arange", _broken)
    elif request.param == "cudaErrorNoDevice":
        double.count = 0
    else:
        monkeypatch.delitem(sys.modules, "cupy")
        monkeypatch.setattr(devices, "find_spec", lambda name: name if request.param == "driver" else None)
        monkeypatch.setattr(devices, "_DRIVER", "no-such-driver")
    return request.param


@pytest.mark.filterwarnings("error")
def test_nothing_is_said_until_a_gpu_is_asked_for(tf, reason):
    assert (tf.constant(1) + 1).device.endswith("CPU:0")
    assert tf.config.list_physical_devices("GPU") == []
    assert not tf.test.is_gpu_available()


def test_asking_for_one_warns_once_at_the_users_line(tf, reason):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for name in ("gpu:0", "gpu:1"):
            with tf.device(name):
                x = tf.Variable([1.0]) + 1
    assert x.device.endswith("CPU:0") and x.numpy() == 2
    [warning] = caught
    assert reason in str(warning.message) and "the CPU is used" in str(warning.message)
    assert warning.filename == __file__


def test_copying_to_one_is_an_error(tf, reason):
    with pytest.raises(RuntimeError, match=reason):
        tf.constant(1).gpu()


def test_without_soft_placement_it_is_an_error(tf, reason):
    x = tf.constant(1)
    tf.config.set_soft_device_placement(False)
    for make in (lambda: tf.constant(1), lambda: -x):
        with pytest.raises(tf.errors.InvalidArgumentError, match=reason), tf.device("gpu:0"):
            make()


@pytest.mark.parametrize(
    ("overall", "own", "falls_back"),
    [(True, None, True), (True, True, True), (False, True, True), (True, False, False), (False, None, False)],
)
def test_a_session_falls_back_unless_told_not_to(tf, double, overall, own, falls_back):
    double.count = 0
    with tf.release("1.15") as v1:
        v1.config.set_soft_device_placement(overall)
        with v1.device("/gpu:0"):
            x = v1.constant(2) * 3
        assert x.device == "/device:GPU:0"  # A node keeps what was asked for.
        session = v1.Session(config=None if own is None else v1.ConfigProto(allow_soft_placement=own))
        if falls_back:
            with pytest.warns(RuntimeWarning, match="the CPU is used"):
                assert session.run(x) == 6
        else:
            with pytest.raises(v1.errors.InvalidArgumentError, match="Could not satisfy device"):
                session.run(x)


def _warnings_of_refusal(tf, overall, config, made_in_the_block, device):
    if overall is not None:
        tf.config.set_soft_device_placement(overall)
    v1, graph = tf.compat.v1, tf.Graph()
    config = None if config is None else v1.ConfigProto(**config)
    session = v1.Session(graph=graph, config=config)
    with graph.as_default(), tf.device(device):
        x = v1.placeholder_with_default(2.0, []) * 3
        if made_in_the_block:
            session = v1.Session(config=config)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert session.run(x) == 6
    return [each for each in caught if "Real TensorFlow refuses" in str(each.message)]


@pytest.mark.parametrize(
    ("overall", "config", "made_in_the_block", "device", "refused"),
    [  # As TensorFlow 2.21 does.
        (None, None, False, "gpu:0", False),
        (None, None, True, "gpu:0", True),
        (None, None, True, "cpu:1", True),
        (None, None, True, "cpu", False),
        (True, None, True, "gpu:0", False),
        (None, {}, False, "gpu:0", True),
        (True, {}, True, "gpu:0", True),
        (None, {"allow_soft_placement": True}, True, "gpu:0", False),
        (None, {"device_count": {"GPU": 0}}, True, "gpu:0", True),
    ],
)
def test_a_session_warns_where_tensorflow_refuses(
    tf, double, overall, config, made_in_the_block, device, refused
):
    double.count = 0
    said = _warnings_of_refusal(tf, overall, config, made_in_the_block, device)
    assert {each.filename for each in said} == ({__file__} if refused else set())


def test_unless_it_is_set_placement_is_soft_only_for_eager_ops(tf):
    assert tf.config.get_soft_device_placement() is True
    with tf.Graph().as_default():
        assert tf.config.get_soft_device_placement() is False
        tf.config.set_soft_device_placement(True)
        assert tf.config.get_soft_device_placement() is True


@pytest.mark.parametrize("name", ["gpu0", "/gpu:first", "cuda:0"])
def test_a_misspelt_device_is_refused(tf, name):
    with pytest.raises(ValueError, match="Devices are named like"), tf.device(name):
        pass


_WITH_THE_REAL_PACKAGE = """
import sys, warnings
import tflite_edu as tf
x = tf.math.erf(tf.constant([1.0]))
print(x.device[-5:], bool(sys.modules.get("cupy")))
warnings.simplefilter("always")
with tf.device("gpu:0"):
    print((x + x).device[-5:])
"""


@pytest.mark.parametrize("first", ["", "import cupy"])
def test_real_cupy_without_a_driver_is_neither_noticed_nor_paid_for(root, first):
    if importlib.util.find_spec("cupy") is None:
        missing("CuPy is not installed")
    code = first + _WITH_THE_REAL_PACKAGE
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1"}  # On a machine that does have a GPU.
    done = subprocess.run([sys.executable, "-c", code], cwd=root, env=hidden, capture_output=True, text=True)
    has_no_driver = "NVIDIA's driver" in done.stderr
    assert done.stdout.split() == ["CPU:0", str(not has_no_driver), "CPU:0"], done.stderr
    assert done.stderr.count("Warning") == 1 and "the CPU is used: CuPy" in done.stderr
