"""Growing curves, rows of pictures, and pictures that replace each other."""

import pytest
from numpy.testing import assert_allclose

import tflite_edu as tf
from tests.course.cells import cells_of, run
from tflite_edu import keras, pictures as pic
from tflite_edu.pictures import output


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(output.time, "monotonic", lambda: now[0])
    return now


def test_a_curve_is_redrawn_seldom_and_ends_complete_even_after_an_error(screen, clock):
    with pytest.raises(KeyboardInterrupt), pic.curve() as losses:
        for step in range(1000):
            clock[0] += 0.0011
            losses.add(tf.constant(1000.0 - step))
        assert 3 < screen.draws < 8 and "1,000 points" not in screen.words
        raise KeyboardInterrupt
    assert len(screen.outputs) == 1 and screen.texts(".legend > span") == ["loss: 1"]


def test_a_line_that_grows_less_often_keeps_in_step(screen):
    with pic.curve() as losses:
        for step in range(9):
            losses.add(loss=step)
            if step % 4 == 0:
                losses.add(val_loss=step)
    assert_allclose(screen.data(".s1"), [[0, 4, 8]] * 2, atol=0.02)
    with pytest.raises(RuntimeError, match="with"):
        losses.add(1)
    with losses:
        losses.add(3, step=20)
    assert len(screen.outputs) == 2 and "10 points, from (0, 0) to (20, 3)" in screen.words


def test_curves_grow_side_by_side(screen, clock):
    with pic.side_by_side(), pic.curve(title="a") as first, pic.curve(title="b") as second:
        first.add(1)
        assert screen.texts(".title") == ["a", "b"]
        second.add(2)
    assert len(screen.outputs) == 1 and screen.texts(".legend > span") == ["loss: 1", "loss: 2"]


def test_whole_rows_replace_each_other(screen, clock):
    with pic.in_place():
        for step in range(3):
            with pic.side_by_side():
                pic.show(step)
                assert not step or screen.texts(".cell") == ["0", "0"]
                pic.show(-step)
    assert len(screen.outputs) == 1 and screen.texts(".cell") == ["2", "-2"]


def test_keras_feeds_a_curve(screen):
    model = keras.Sequential([keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    with pic.curve() as losses:
        callback = keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: losses.add(**logs))
        history = model.fit(tf.ones([4, 1]), tf.ones([4, 1]), epochs=3, verbose=0, callbacks=[callback])
    grown = screen.select(".marks .line")
    pic.plot(history.history)
    assert screen.select(".marks .line") == grown


def test_a_script_prints_a_curve_once(capsys):
    with pic.curve() as losses:
        losses.add(2)
        losses.add(1)
    assert capsys.readouterr().out.count("Plot") == 1


def test_each_cell_of_the_books_page_draws_one_picture(screen):
    cells = cells_of("pictures")
    assert [outcome["message"] for outcome in run(cells)] == [""] * len(cells)
    assert len(screen.outputs) == len(cells)
    assert "It has 1 nan, at [30, 30]" in list(screen.outputs.values())[2][0]
