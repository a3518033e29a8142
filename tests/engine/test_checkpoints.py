"""The checkpoint file. What TensorFlow does is in the recorded cases `checkpoint/` and `saver/`."""

import gc
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tflite_edu as tf
from tflite_edu.library.checkpoints import archive


def pair(a, b):
    return tf.train.Checkpoint(a=tf.Variable(a), b=tf.Variable(b))


def values(checkpoint):
    return [checkpoint.a.numpy().tolist(), checkpoint.b.numpy().tolist()]


@pytest.fixture
def saved(tmp_path):
    return pair([1.0, 2.0], [3.0]).write(tmp_path / "my mödel")


@pytest.mark.parametrize("dtype", [tf.bfloat16, tf.float16, tf.complex128, tf.uint64, tf.bool, tf.string])
@pytest.mark.parametrize("shape", [(), (0, 2), (2, 1)])
def test_every_kind_of_value_comes_back(tmp_path, dtype, shape):
    value = tf.fill(shape, b"\0\xff\0") if dtype is tf.string else tf.ones(shape, dtype)
    fresh = tf.Variable(tf.zeros(shape, dtype))
    path = tf.train.Checkpoint(v=tf.Variable(value)).save(tmp_path / "c")
    tf.train.Checkpoint(v=fresh).restore(path).assert_consumed()
    assert np.array_equal(fresh.numpy(), value.numpy())


def test_a_file_that_is_cut_or_changed_anywhere_is_refused_or_restored_whole(saved):
    whole = archive.file_of(saved).read_bytes()
    cut = [whole[:length] for length in range(0, len(whole), 7)]
    changed = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(len(whole))]
    refused = 0
    for contents in cut + changed:
        archive.file_of(saved).write_bytes(contents)
        fresh = pair([0.0, 0.0], [0.0])
        try:
            fresh.read(saved)
        except tf.errors.DataLossError as error:
            assert "is damaged" in str(error) and values(fresh) == [[0, 0], [0]]
            refused += 1
        else:
            assert values(fresh) == [[1, 2], [3]]
    assert refused > len(cut)


def test_a_later_variable_that_does_not_fit_leaves_the_earlier_as_it_was(saved):
    fresh = pair([0.0, 0.0], [0.0, 0.0])
    with pytest.raises(ValueError, match="Nothing was restored"):
        fresh.read(saved)
    assert values(fresh) == [[0, 0], [0, 0]]


def test_a_newer_file_is_named_as_such(saved):
    with zipfile.ZipFile(archive.file_of(saved), "w") as file:
        file.writestr("index.json", json.dumps({"version": 2}))
    with pytest.raises(tf.errors.UnimplementedError, match="newer tflite-edu"):
        pair(0, 0).read(saved)


def test_a_file_of_version_1_opens():
    fresh = pair([0.0, 0.0], ["", ""])
    fresh.read(Path(__file__).with_name("version-1")).assert_consumed()
    assert values(fresh) == [[1.5, -2], [b"a", b"\xff"]]


@pytest.mark.tensorflow
def test_tensorflows_own_files_are_named_as_such(tensorflow, tmp_path):
    tensorflow.train.Checkpoint(a=tensorflow.Variable(1)).save(tmp_path / "c")
    with pytest.raises(tf.errors.UnimplementedError, match="real TensorFlow"):
        pair(0, 0).restore(tf.train.latest_checkpoint(tmp_path))
    theirs, ours = (k.Sequential([k.Input([1]), k.layers.Dense(1)]) for k in (tensorflow.keras, tf.keras))
    theirs.save_weights(tmp_path / "m.weights.h5")
    with pytest.raises(tf.errors.UnimplementedError, match="real TensorFlow or Keras"):
        ours.load_weights(tmp_path / "m.weights.h5")


def test_a_save_that_fails_leaves_the_old_file(saved, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        pair([5.0, 5.0], [5.0]).write(saved)
    assert tf.train.load_variable(saved, "b/.ATTRIBUTES/VARIABLE_VALUE") == [3]


@pytest.mark.parametrize("is_expected", [False, True])
def test_unused_values_are_reported_unless_they_were_expected(saved, monkeypatch, is_expected):
    gc.collect()
    said = []
    monkeypatch.setattr(tf.get_logger(), "warning", said.append)
    status = tf.train.Checkpoint(a=tf.Variable([0.0, 0.0])).read(saved)
    if is_expected:
        status.expect_partial()
    del status
    gc.collect()
    assert ["['b']" in text for text in said] == ([] if is_expected else [True])


@pytest.mark.parametrize("optimizer", ["keras.optimizers.Adam", "compat.v1.train.AdamOptimizer"])
def test_training_goes_on_from_a_checkpoint_in_objects_that_have_no_variables_yet(tmp_path, optimizer):
    def start():
        model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
        return tf.train.Checkpoint(model=model, optimizer=eval(f"tf.{optimizer}")(0.1))

    def step(run):
        with tf.GradientTape() as tape:
            loss = run.model(tf.ones([1, 2])) ** 2
        run.optimizer.apply_gradients(zip(tape.gradient(loss, run.model.weights), run.model.weights))
        return float(loss[0, 0])

    first, second = start(), start()
    step(first)
    status = second.restore(first.save(tmp_path / "c"))
    assert [step(second) for _ in range(3)] == [step(first) for _ in range(3)]
    status.assert_consumed()


def test_an_iterator_that_gives_other_elements_after_a_restore_says_so(tmp_path):
    first, second = (iter(tf.data.Dataset.range(100).shuffle(100, seed=seed)) for seed in (1, 2))
    next(first)
    path = tf.train.Checkpoint(it=first).save(tmp_path / "model")
    with pytest.warns(UserWarning, match="saved after 1 elements, but it gives other ones"):
        tf.train.Checkpoint(it=second).restore(path)
