"""What an answer writes to standard error stays out of the cell's output."""

import logging
import os
import sys

from tflite_edu.grading import catalog, runner, selfcheck
from tflite_edu.grading.judge import Judge

RELU6 = "def relu6(x):\n    {}\n    return tf.clip_by_value(x, 0, 6)"


def test_tf_print_is_recorded_as_print_is(capsys):
    judge = Judge(catalog.find("clipping.relu6"))
    attempt = runner.run_text(judge.task, RELU6.format("print('a'); tf.print('b')"))
    assert judge.verdict(attempt).passed
    assert {outcome["printed"] for outcome in attempt["outcomes"]} == {"a\nb\n"}
    assert capsys.readouterr() == ("", "")


def test_a_logging_handler_is_quiet_only_during_the_check(capsys):
    task = Judge(catalog.find("clipping.relu6")).task
    logger = logging.Logger("answer")
    logger.addHandler(logging.StreamHandler())

    def relu6(x):
        logger.addHandler(logging.StreamHandler())
        logger.warning("during")

    runner.run(task, {"relu6": relu6})
    logger.warning("after")
    assert capsys.readouterr().err == "after\n" * (1 + len(task["cases"]))


def test_a_self_check_silences_the_descriptor_and_restores_it(capfd):
    namespace = {"check": selfcheck.self_checks(selfcheck.record([catalog.find("clipping.relu6")], (0,)))}
    answer = RELU6.format("os.write(2, b'during'); sys.__stderr__.write('during')")
    exec(f"import os, sys\n{answer}\nresult = check('relu6')", namespace)
    sys.__stderr__.flush()
    os.write(2, b"after")
    assert namespace["result"].passed and capfd.readouterr().err == "after"
