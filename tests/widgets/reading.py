"""Read an explorer's picture back from its HTML."""

from bs4 import BeautifulSoup

import tflite_edu
from tflite_edu import widgets
from tflite_edu.widgets.explorers import respond


def opened(name, *given, **arguments):
    """An explorer's widget. The stepper, which has no graph of its own, is lent a chain of 30 nodes."""
    if name != "graph_stepper":
        return getattr(widgets, name)(*given, **arguments)
    with tflite_edu.release("1.15") as tf:
        x = y = tf.placeholder(tf.float32, [None, 2], name="a_long_name" * 5)
        for _ in range(30):
            y = y + x
        return widgets.graph_stepper(y, {x: [[1, 2]]})


def draw(name, *given, **arguments):
    state = opened(name, *given, **arguments).state
    return BeautifulSoup(respond(name, state, {})[1], "html.parser")


def text(picture, part):
    return picture.select_one(f".tfx-{part}").get_text()


def cells(picture, tensor):
    [found] = [each for each in picture.select(".tfx-tensor") if each.b.get_text() == tensor]
    return found.select(".tfx-cell")


def value(cell):
    return float(cell.contents[0])


def values(picture, tensor):
    return [value(cell) for cell in cells(picture, tensor)]


def linked(picture, cell):
    """The values of the cells that light up with this one."""
    keys = cell["data-links"].split()
    return [value(each) for each in picture.select(".tfx-cell[data-key]") if each["data-key"] in keys]
