"""What the debugging tools say, which a recorded case does not compare; and generators among threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tflite_edu as tf


@pytest.fixture
def numerics_checked():
    tf.debugging.enable_check_numerics()
    yield
    tf.debugging.disable_check_numerics()


def message_of(function, *args):
    with pytest.raises(tf.errors.InvalidArgumentError) as caught:
        function(*args)
    return caught.value.message


def share(part, whole):
    return part / whole


@pytest.mark.parametrize("function", [share, tf.function(share)])
def test_the_numerics_check_names_the_op_its_inputs_and_the_line(numerics_checked, function):
    message = message_of(function, tf.constant([[1.0], [3.0]]), tf.constant([2.0, 0.0]))
    assert 'op "RealDiv"' in message.splitlines()[0]
    assert "in 2 of 4 places. At index [0, 1] it is inf" in message
    assert "the first input is 1.0" in message
    assert "the second input is 0.0" in message
    assert message.endswith("test_debugging.py:\n    return part / whole")


def test_the_numerics_check_says_when_a_gradient_is_at_fault(numerics_checked):
    x = tf.Variable(0.0)
    with tf.GradientTape() as tape:
        y = tf.sqrt(x)
    assert "as part of a gradient" in message_of(tape.gradient, y, x)


def test_the_numerics_check_says_when_the_data_is_at_fault(numerics_checked):
    message = message_of(tf.matmul, [[1.0, np.nan]], [[1.0], [1.0]])
    assert "the first input, of shape (1, 2)" in message
    assert "already not finite" in message


def test_a_traced_assert_shows_the_values_and_its_line():
    @tf.function
    def checked(x):
        tf.debugging.assert_positive(x, "ages")

    message = message_of(checked, tf.constant([3, -1, 5, 7]))
    assert message.startswith("assertion failed: [ages] [Condition x > 0 did not hold element-wise:]")
    assert "[3 -1 5...]" in message
    assert message.endswith('tf.debugging.assert_positive(x, "ages")')


def test_the_old_print_runs_only_when_used_and_only_first_n_times(capsys):
    with tf.release("1.15") as old, old.Session() as session:
        x = old.constant([[1, 2], [3, 4]])
        printed = old.Print(x, [x, "text"], "x: ", first_n=2)
        session.run(x)
        assert not capsys.readouterr().err
        for _ in range(3):
            session.run(printed)
    assert capsys.readouterr().err == "x: [[1 2][3...]...][text]\n" * 2


def test_placement_is_logged_only_while_it_is_asked_for(capsys):
    tf.debugging.set_log_device_placement(True)
    try:
        total = tf.add(1, 2)
    finally:
        tf.debugging.set_log_device_placement(False)
    tf.add(1, 2)
    assert capsys.readouterr().err == f"Executing op AddV2 in device {total.device}\n"


def test_threads_that_share_a_generator_never_get_the_same_state():
    source = tf.random.Generator.from_seed(0)
    with ThreadPoolExecutor(4) as pool:
        counters = list(pool.map(lambda _: int(source.skip(1)[0]), range(400)))
    assert sorted(counters) == list(range(0, 400 * 256, 256))
