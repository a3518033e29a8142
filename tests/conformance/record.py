"""Ask the installed TensorFlow for the `expect` of every case of its release in a file that has none yet.

python -m tests.conformance.record further
"""

import json
import sys

from tests.conformance.replay import CASES, load, observe


def record(tf, case):
    if case["release"] < "2":
        tf.reset_default_graph()
    else:
        tf.random.set_seed(None)
    seen = observe(tf, case)
    if "error" in seen:
        seen["error"] = seen["error"][0]
    return seen


def main(name):
    import tensorflow as tf

    cases = load(name)
    for case in cases:
        if "expect" not in case and tf.__version__.startswith(case["release"] + "."):
            case["expect"] = record(tf, case)
    lines = [json.dumps(case, separators=(",", ":")) + "\n" for case in cases]
    (CASES / (name + ".jsonl")).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
