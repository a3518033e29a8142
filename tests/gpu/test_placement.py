"""Where values go. Tests that take `gpu` also run on a real one; those that take `double` need its knobs."""

import numpy as np
import pytest

from tests.gpu.watching import leaks, strays
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.primitives.op import Op

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def place(tensor):
    return tensor.device.removeprefix("/job:localhost/replica:0/task:0/device:")


def test_a_gpu_is_the_default_device(tf, gpu):
    x = tf.constant([1.0, 2.0])
    assert [place(y) for y in (x, x + 1, tf.zeros([2000]), tf.shape(x), tf.range(3))] == ["GPU:0"] * 5
    assert tf.config.list_physical_devices("GPU")[0] == ("/physical_device:GPU:0", "GPU")
    assert tf.test.is_gpu_available()
    assert not tf.test.is_gpu_available(min_cuda_compute_capability=(99, 0))


@pytest.mark.parametrize(
    "name",
    ["gpu", "gpu:0", "GPU:0", "/gpu:0", "/device:GPU:0", "/job:localhost/replica:0/task:0/device:GPU:0"],
)
def test_the_innermost_block_decides_whatever_the_spelling(tf, gpu, name):
    with tf.device("cpu"):
        with tf.device(name):
            inner = tf.ones([2])
        outer = inner * 2
        with tf.device(None):
            lifted = outer * 2
    assert [place(inner), place(outer), place(lifted)] == ["GPU:0", "CPU:0", "GPU:0"]
    assert lifted.numpy().tolist() == [4, 4]


def test_copies_keep_the_value_and_the_gradient(tf, gpu):
    x = tf.constant([1.0, 2.0])
    with tf.GradientTape() as tape:
        tape.watch(x)
        there = x.cpu()
        back = there.gpu()
        y = back * there
    assert [place(there), place(back), place(y)] == ["CPU:0", "GPU:0", "GPU:0"]
    assert tape.gradient(y, x).numpy().tolist() == [2, 4]


def test_what_the_user_gets_back_is_numpy(tf, gpu):
    x = tf.constant([1.5, 2.5])
    assert type(x.numpy()) is type(np.asarray(x)) is np.ndarray
    assert type(x[0].numpy()) is np.float32
    assert str(x) == "tf.Tensor([1.5 2.5], shape=(2,), dtype=float32)"


def test_text_stays_on_the_cpu(tf, gpu):
    text = tf.as_string(tf.constant([1, 2]))
    number = tf.strings.to_number(text)
    letters = tf.sparse.from_dense([[1, 2]])
    results = [
        tf.constant("a"),
        text,
        text.gpu(),
        number,
        tf.edit_distance(letters, letters),
        tf.Variable("a"),
    ]
    assert {place(result) for result in results} == {"CPU:0"}
    assert place(number + 1) == "GPU:0"


def test_the_default_can_be_the_cpu(tf, gpu, monkeypatch):
    monkeypatch.setenv("TFLITE_EDU_DEFAULT_DEVICE", "cpu")
    x = tf.constant([1.0])
    with tf.device("gpu"):
        y = x + 1
    assert [place(x), place(y), place(x.gpu()), place(y + 1)] == ["CPU:0", "GPU:0", "GPU:0", "CPU:0"]


def test_an_unknown_default_is_refused(tf, monkeypatch):
    monkeypatch.setenv("TFLITE_EDU_DEFAULT_DEVICE", "tpu")
    with pytest.raises(ValueError, match="must be cpu or gpu"):
        tf.constant(1)


def test_inputs_are_copied_between_gpus(tf, double):
    double.count = 2
    x = tf.constant([1.0, 2.0])
    with tf.device("gpu:1"):
        y = x * 2
    assert [place(y), place(x.gpu(1)), place(x + y)] == ["GPU:1", "GPU:1", "GPU:0"]
    assert not double.downloads
    assert (x + y).numpy().tolist() == [3, 6]


def test_a_missing_second_gpu_falls_back_to_the_first(tf, double):
    with pytest.warns(RuntimeWarning, match="first GPU is used: CuPy finds 1 GPU"), tf.device("gpu:1"):
        x = tf.constant(1)
    assert place(x) == "GPU:0"
    with pytest.raises(RuntimeError, match="GPU:1"):
        x.gpu(1)


@pytest.mark.parametrize("device", ["CPU:0", "GPU:0", "GPU:1"])
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "int32"])
def test_a_variable_stays_where_it_was_made(tf, double, device, dtype):
    double.count = 2
    start = tf.constant([1, 2], dtype)
    with tf.device(device):
        v = tf.Variable(start)
    for update in (v.assign, v.assign_add, v.assign_add, v.assign_sub):
        update([3, 4])
        assert place(v) == device
    v[0].assign(1)
    assert (place(v), v.numpy().tolist()) == (device, [1, 8])


def test_a_graph_variable_lives_on_its_own_device_whatever_it_is_given(tf, double):
    double.count = 2
    with tf.release("1.15") as v1:
        start = v1.constant([1.0, 2.0])
        with v1.device("gpu:1"):
            v = v1.Variable(start)
        with v1.Session() as session:
            for fill in (v.initializer.run, lambda: v.load([1.0, 2.0])):
                fill()
                assert session.run(v.assign_add([1.0, 1.0])).tolist() == [2, 3]
                assert session._memory[v.op]["storage"].array.device.id == 1


def test_a_session_places_each_node(tf, gpu, capsys):
    with tf.release("1.15") as v1:
        x = v1.placeholder(v1.float32)
        with v1.device("/cpu:0"):
            y = v1.square(x)
        z = v1.negative(y)
        assert v1.Session(config=v1.ConfigProto(log_device_placement=True)).run(z, {x: 3}) == -9
        assert [line[-5:] for line in capsys.readouterr().out.splitlines()] == ["CPU:0", "GPU:0"]
        with strays() as on_the_cpu:
            v1.Session(config=v1.ConfigProto(device_count={"GPU": 0})).run(z, {x: 3})
        assert on_the_cpu == ["Neg"]


def test_a_function_runs_where_it_is_called_unless_it_says_otherwise(tf, gpu):
    @tf.function
    def both(x):
        with tf.device("cpu"):
            pinned = x * 2
        return pinned, x * 3

    x = tf.constant(1.0)
    for device in ("CPU:0", "GPU:0", "CPU:0"):
        with tf.device(device):
            assert [place(y) for y in both(x)] == ["CPU:0", device]
    assert [place(y) for y in both(x)] == ["CPU:0", "GPU:0"]


def test_control_flow_on_a_second_gpu(tf, double):
    double.count = 2
    with tf.release("1.15") as v1, v1.device("gpu:1"):
        total = v1.while_loop(lambda i: i < 5, lambda i: i + 2, [0])
        chosen = v1.case([(total > 5, lambda: total)], lambda: -total, exclusive=True)
        assert v1.Session().run(chosen) == 6


def test_training_reads_nothing_back(tf, double):
    with tf.release("1.15") as v1:
        w = v1.Variable(v1.random_normal([3, 2]))
        loss = v1.reduce_mean(v1.nn.softplus(v1.ones([4, 3]) @ w))
        step, session = v1.train.AdamOptimizer(0.1).minimize(loss), v1.Session()
        session.run(v1.global_variables_initializer())
        before = session.run(loss)
        double.downloads.clear()
        session.run(step)
        assert not [each for each in double.downloads if each.dtype.kind == "f"]
        assert session.run(loss) < before


def test_random_numbers_are_made_on_the_gpu(tf, double):
    draws = [draw([5000]) for draw in (tf.random.uniform, tf.random.normal, tf.random.truncated_normal)]
    assert {place(x) for x in draws} == {"GPU:0"}
    assert max(each.size for each in double.uploads + double.downloads) == 1


@pytest.mark.parametrize(
    "code",
    [
        "tf.constant(np.ones(1000))",
        "tf.ones([100, 100])",
        "x[:, None] * x",
        "tf.random.uniform([5000])",
        "on_the_cpu.gpu()",
        "v.assign_add(big)",
        "v.assign(on_the_cpu)",
        "tf.function(lambda: x[:, None] * x)()",
    ],
)
def test_running_out_of_memory_is_tensorflows_error_and_loses_nothing(tf, double, code):
    x, big = tf.ones([100]), tf.ones([5000])
    scope = {"tf": tf, "np": np, "x": x, "big": big, "on_the_cpu": big.cpu(), "v": tf.Variable(big)}
    double.largest_allocation = 4000
    with pytest.raises(tf.errors.ResourceExhaustedError, match="OOM when allocating tensor with shape"):
        eval(code, scope)
    assert scope["v"].numpy().sum() == 5000
    assert float(tf.reduce_sum(x)) == 100


def test_a_terabyte_does_not_fit(tf, gpu):
    if gpu:
        gpu.largest_allocation = 2**30
    with pytest.raises(tf.errors.ResourceExhaustedError):
        tf.zeros([2**20, 2**18])


def test_the_checks_notice_a_kernel_that_leaves_the_gpu(tf, double):
    x = tf.constant([1.0, 2.0])
    apply(Op("RoundTrip", lambda xp, x: xp.asarray(np.sqrt(x.get()))), x)
    assert len(leaks(double.downloads)) == 1
    with strays() as left_the_gpu:
        apply(Op("OnTheHost", lambda xp, x: x, cpu_only=True), x)
    assert left_the_gpu == ["OnTheHost"]
