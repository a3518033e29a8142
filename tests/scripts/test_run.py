import pytest

from tflite_edu.scripts.guess_release import guess_release

LIKE_PYTHON = {
    "facts": b"import sys, __main__\nprint(sys.argv, __name__, __file__, sys.path[0], __main__.sys is sys)",
    "status": b"import sys\nsys.exit(7)",
    "message": b"raise SystemExit('no data')",
    "traceback": b"def f():\n    try: 1 / 0\n    finally: open('absent')\nf()",
    "python 2": b"print 'hello'",
    "input": b"print(input()[::-1])",
    "neighbour": b"import helper\nprint(helper.NAME)",
    "pickle": b"import atexit, pickle\nclass A: pass\natexit.register(lambda: print(len(pickle.dumps(A()))))",
    "latin-1": b"# coding: latin-1\r\nprint('caf\xe9')\r\n",
    "byte order mark": b"\xef\xbb\xbfprint('caf\xc3\xa9')",
    "empty": b"",
}


@pytest.mark.parametrize("source", LIKE_PYTHON.values(), ids=LIKE_PYTHON)
def test_a_script_runs_as_under_python(run, python, tmp_path, source):
    (tmp_path / "my lessons").mkdir()
    (tmp_path / "my lessons" / "helper.py").write_text("NAME = 'next door'")
    (tmp_path / "my lessons" / "één.py").write_bytes(source)
    command = [tmp_path / "my lessons" / "één.py", "--", "--release", "x", "-h", "two words"]
    ours, theirs = run(*command, input="abc\n"), python(*command, input="abc\n")
    assert (ours.returncode, ours.stdout, ours.stderr) == (theirs.returncode, theirs.stdout, theirs.stderr)


@pytest.mark.parametrize(
    ("source", "release"),
    [
        ("import tensorflow as tf; tf.constant(1)", "2.21"),
        ("import tensorflow as tf; tf.placeholder(tf.float32)", "1.15"),
        ("import tensorflow; tensorflow.train.AdamOptimizer", "1.15"),
        ("from tensorflow import Session", "1.15"),
        ("from tensorflow import nn; nn.softmax_cross_entropy_with_logits_v2", "1.15"),
        ("import tensorflow as tf; tf.enable_eager_execution(); tf.ones(1).numpy()", "1.15"),
        ("import tensorflow as tf; tf.Session(); tf.layers.dense", "1.15"),
        ("import tensorflow as tf; tf.Session().run(tf.mul(1, 2))", "0.12"),
        ("import tensorflow as tf; tf.random.set_seed(1)  # tf.Session", "2.21"),
        ("import requests as tf, tensorflow; tf.Session()", "2.21"),
        ("import tensorflow.compat.v1 as tf; tf.disable_v2_behavior(); tf.Session()", "2.21"),
        ("import tensorflow.compat.v1 as tf; tf.placeholder(tf.float32)", "1.15"),
        ("import model", "1.15"),
        ("import tensorflow as tf; tf.Module, tf.ragged.constant, tf.strings.join, tf.keras.Model", "2.21"),
        ("print 'not Python 3'", "2.21"),
    ],
)
def test_the_release_is_told_from_the_names(tmp_path, source, release):
    (tmp_path / "model.py").write_text("import model, tensorflow as tf\nx = tf.placeholder(tf.int32)")
    assert guess_release(tmp_path / "script.py", source.encode()) == release


def test_the_flag_overrules_the_guess(run, tmp_path):
    (tmp_path / "s.py").write_text("import tensorflow as tf\nprint(tf.__version__, tf.constant(1))")
    assert run("--release", "1.8", "s.py").stdout == '1.8.0 Tensor("Const:0", shape=(), dtype=int32)\n'
    assert run("s.py").stdout == "2.21.0 tf.Tensor(1, shape=(), dtype=int32)\n"


def test_a_wrong_guess_names_the_flag(run, tmp_path):
    (tmp_path / "s.py").write_text("import tensorflow as tf\ngetattr(tf, 'Session')()")
    assert run("s.py").stderr.endswith("pass --release 1.15\n")
    assert run("--release", "1.15", "s.py").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a script"),
        (["absent.py"], "can't open file 'absent.py'"),
        (["."], "can't open file '.'"),
        (["lesson.ipynb"], "as_tensorflow"),
        (["--release", "1.14", "s.py"], "choose from 0.12, 1.6"),
    ],
)
def test_a_mistaken_command_gets_one_line(run, tmp_path, arguments, cause):
    (tmp_path / "s.py").touch()
    done = run(*arguments)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1
