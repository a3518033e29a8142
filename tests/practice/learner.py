"""What a learner does to a box, without a browser."""

import re

from markupsafe import Markup

import tflite_edu as tf
from tflite_edu.practice import boxes
from tflite_edu.practice.predictions import HeldOutput

CODE = """\
x = tf.constant([7, -7])
try:
    print("halves", (x // 2).numpy())
except TypeError:
    pass"""


class Box:
    def __init__(self, name, state):
        self.name, self.state = name, state
        self.press("open")

    def press(self, do, **more):
        self.state, self.html = boxes.respond(self.name, self.state, {"do": do, **more})
        return self

    def check(self, *typed):
        return self.press("check", typed=list(typed))

    @property
    def text(self):
        """What shows without opening a fold."""
        return Markup(
            re.sub(r"(?s)</summary>.*</details>", "", self.html).replace("</p>", " </p>")
        ).striptags()


def asked(cases, code=CODE, **names):
    """The box that a cell shows, or None."""
    texts = {
        "name": "page#cell",
        "chapter": "A chapter",
        "question": "What *now*?",
        "explanation": "Because.",
    }
    namespace = {"tf": tf, **names}
    held = HeldOutput({**texts, "code": code, "cases": cases}, namespace)
    exec(code, namespace)
    state = held.finish(failed=False)
    return state and Box("prediction", state)
