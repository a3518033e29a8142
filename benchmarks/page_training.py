"""How long a reader waits for a network to train in the page, on the 8 by 8 digits.

    pip install scikit-learn    # It carries the UCI's handwritten digits.
    python -m benchmarks.page_training

Exits with status 1 if a target is missed. It needs Chromium on PATH, or named in TFLITE_EDU_CHROMIUM.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from sklearn.datasets import load_digits

from tests.site.browsing import Visitor, served
from tests.site.live.reading import in_worker, wait_for_python
from tests.site.live.sample import write_sample
from tflite_edu.site.build import build

EPOCHS = 20
LEAST_ACCURACY = 0.9

# The layers before the last, and the most seconds that training may take.
NETWORKS = {
    "Dense": ("Flatten(), Dense(64, 'relu')", 15),
    "Convolutional": (
        "Conv2D(16, 3, padding='same', activation='relu'), MaxPool2D(), "
        "Conv2D(32, 3, padding='same', activation='relu'), MaxPool2D(), Flatten()",
        60,
    ),
}

TRAINING = """
import numpy as np
import tflite_edu as tf
from tflite_edu.keras.layers import Conv2D, Dense, Flatten, MaxPool2D

images = np.frombuffer({pixels!r}, np.uint8).reshape(-1, 8, 8, 1) / 16
labels = np.frombuffer({labels!r}, np.uint8).astype("int32")
is_test = np.arange(len(labels)) % 5 == 0
tf.keras.utils.set_random_seed(0)
model = tf.keras.Sequential([{layers}, Dense(10, "softmax")])
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(images[~is_test], labels[~is_test], epochs={epochs}, verbose=0)
print(model.evaluate(images[is_test], labels[is_test], verbose=0)[1])
"""


def main() -> int:
    pixels, labels = (part.astype("uint8").tobytes() for part in load_digits(return_X_y=True))
    program = os.environ.get("TFLITE_EDU_CHROMIUM") or shutil.which("chromium")
    missed = False
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = Path(scratch, "site")
        build(site, write_sample(Path(scratch, "source")), live=True)
        browser = playwright.chromium.launch(executable_path=program)
        for name, (layers, most) in NETWORKS.items():
            with served(site) as url, Visitor(browser, url) as visitor:
                page = visitor.open("chapter.html", save_data=False)
                wait_for_python(page)
                source = TRAINING.format(pixels=pixels, labels=labels, layers=layers, epochs=EPOCHS)
                start = time.perf_counter()
                failed, printed = in_worker(page, source)
                seconds = time.perf_counter() - start
            if failed:
                sys.exit(printed)
            is_met = seconds <= most and float(printed) >= LEAST_ACCURACY
            verdict = f"{'within' if is_met else 'MISSES'} {most} s and {LEAST_ACCURACY:.0%}"
            print(f"{name:<16}{seconds:6.1f} s{float(printed):8.1%} right   {verdict}", flush=True)
            missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
