"""What Keras and datasets say and keep. Their results are in the recorded cases `keras/` and `data/`."""

import copy
import io
import pickle
import sys
import tracemalloc
import warnings

import numpy as np
import pytest

import tflite_edu as tf

keras, layers = tf.keras, tf.keras.layers
IMAGES, LABELS = np.ones([6, 4, 4, 1]), np.arange(6) % 3


def classifier(loss="sparse_categorical_crossentropy", last="softmax"):
    parts = [
        layers.Conv2D(2, 3, kernel_initializer="ones"),
        layers.Flatten(),
        layers.Dense(3, last, kernel_initializer="ones"),
    ]
    model = keras.Sequential([keras.Input([4, 4, 1]), *parts])
    model.compile("adam", loss)
    return model


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: classifier().fit(IMAGES, np.eye(3)[LABELS]), "use categorical_crossentropy"),
        (lambda: classifier("categorical_crossentropy").fit(IMAGES, LABELS), "use sparse_categorical"),
        (lambda: classifier("binary_crossentropy").fit(IMAGES, LABELS), "Dense(1)"),
        (lambda: classifier().predict(IMAGES[0, :, :, 0]), "the batch, is missing"),
        (lambda: classifier().fit(tf.data.Dataset.from_tensor_slices((IMAGES, LABELS))), "batch the dataset"),
        (lambda: classifier().fit(tf.data.Dataset.from_tensors((IMAGES, LABELS)).repeat()), "never ends"),
        (lambda: layers.Conv2D(1, 3)(IMAGES[..., 0]), "[..., tf.newaxis]"),
        (lambda: layers.Conv2D(1, 5)(IMAGES), "padding='same'"),
        (lambda: keras.Sequential([layers.Flatten()]).fit(IMAGES, LABELS), "model.compile("),
        (lambda: layers.Embedding(3, 2, mask_zero=True), "mask_zero"),
        (lambda: classifier().compile(jit_compile=True), "jit_compile"),
        (lambda: keras.optimizers.Adam(use_ema=True), "use_ema"),
    ],
)
def test_a_classic_mistake_is_explained(mistake, advice):
    with pytest.raises(ValueError) as caught:
        mistake()
    assert advice in str(caught.value)


def test_a_wrong_shape_is_still_explained_after_training():
    model = classifier()
    model.fit(IMAGES, LABELS, batch_size=4, verbose=0)
    with pytest.raises(ValueError, match=r"expected shape=\(None, 4, 4, 1\), found shape=\(6, 16\)"):
        model.fit(IMAGES.reshape(6, 16), LABELS, verbose=0)


def test_logits_for_probabilities_are_pointed_out_at_the_learners_line():
    with pytest.warns(UserWarning, match="from_logits=True") as caught:
        classifier(last=None).fit(IMAGES, LABELS, verbose=0)
    assert caught[0].filename == __file__


def test_an_error_inside_a_step_names_the_learners_line():
    with pytest.raises(tf.errors.InvalidArgumentError, match="LABELS . 1"):
        classifier().fit(IMAGES, LABELS + 1, verbose=0)


@pytest.mark.parametrize("is_a_terminal", [False, True])
def test_only_a_terminal_gets_a_bar_that_moves(monkeypatch, is_a_terminal):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="")
    monkeypatch.setattr(stream, "isatty", lambda: is_a_terminal)
    monkeypatch.setattr("sys.stdout", stream)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr("tflite_edu.models.display._PAUSE", -1)
    classifier().fit(IMAGES, LABELS, batch_size=2, epochs=2)
    lines = stream.buffer.getvalue().decode().removesuffix("\n").split("\n")
    assert lines[::2] == ["Epoch 1/2", "Epoch 2/2"]
    counts = ["1/3", "2/3", "3/3", "3/3"] if is_a_terminal else ["3/3"]
    assert [drawing[:3] for drawing in lines[1].split("\r")] == counts


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_of_a_model_trains_the_same_way_on_weights_of_its_own(duplicate):
    model = classifier()
    model.fit(IMAGES, LABELS // 2, verbose=0)
    twin = duplicate(model)
    first, second = (
        each.fit(IMAGES, LABELS // 2, epochs=2, shuffle=False, verbose=0) for each in (twin, model)
    )
    assert first.history == second.history


def test_memory_stays_flat_on_an_endless_dataset():
    rows = tf.data.Dataset.range(9).repeat().map(lambda n: tf.fill([2000], n)).shuffle(5).enumerate()
    batches = iter(rows.filter(lambda n, row: n >= 0).batch(2).window(2).prefetch(1))
    tracemalloc.start()
    try:
        used = []
        for _ in range(2):
            for _ in range(200):
                next(batches)
            used.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert used[1] - used[0] < 500_000  # 13 MB of elements went by in between.


def line(rate):
    model = keras.Sequential([keras.Input([1]), layers.Dense(1, kernel_initializer="zeros")])
    model.compile(keras.optimizers.SGD(rate), "mse")
    return model


POINTS = np.arange(8, dtype="float32")[:, None] / 8


@pytest.mark.parametrize(
    ("kind", "steps", "batches", "warning_count"),  # As counted in Keras 3.16, for data of four batches.
    [
        ("arrays", 2, [2, 2, 2, 2], 0),
        ("arrays", 3, [3, 1, 3, 1], 2),
        ("arrays", 4, [4, 4, 4, 4], 0),
        ("arrays", 5, [4, 4, 4, 4], 4),
        ("dataset", 2, [2, 2, 2, 2], 0),
        ("dataset", 4, [4, 4, 4, 4], 0),
        ("dataset of unknown length", 4, [4, 0, 4, 0], 2),
    ],
)
def test_an_epoch_that_uses_the_last_batch_is_followed_by_the_first(kind, steps, batches, warning_count):
    dataset = tf.data.Dataset.from_tensor_slices((POINTS, POINTS)).batch(2)
    data = {
        "arrays": (POINTS, POINTS, 2),
        "dataset": (dataset,),
        "dataset of unknown length": (dataset.filter(lambda x, y: True),),
    }
    model, totals = line(0.1), [0]
    counter = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda epoch, logs: totals.append(int(model.optimizer.iterations))
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(*data[kind], epochs=4, steps_per_epoch=steps, callbacks=[counter], verbose=0)
    assert np.diff(totals).tolist() == batches
    assert sum("ran out of data" in str(each.message) for each in caught) == warning_count


def test_early_stopping_forgets_the_best_loss_of_an_earlier_fit():
    stop = keras.callbacks.EarlyStopping("loss", patience=1)
    fast, slow = (
        line(rate).fit(POINTS, POINTS, epochs=5, callbacks=[stop], verbose=0) for rate in (0.3, 0.01)
    )
    assert len(fast.epoch) == len(slow.epoch) == 5


def test_a_numpy_iterator_gives_arrays_for_ragged_and_sparse_parts():
    element = tf.ragged.constant([[1, 2], [3]]), tf.SparseTensor([[2], [0]], [5, 7], [3])
    ((ragged, sparse),) = tf.data.Dataset.from_tensors(element).as_numpy_iterator()
    assert isinstance(ragged, np.ndarray) and [row.tolist() for row in ragged] == [[1, 2], [3]]
    assert sparse.tolist() == [7, 0, 5]
