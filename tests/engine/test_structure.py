"""Rules about the source itself, which would otherwise break without a sign."""

import inspect
import shutil
import subprocess
import sys
from pathlib import Path

import tflite_edu
from tflite_edu._names import public_names
from tflite_edu.core.call_site import ENGINE

ROOT = Path(__file__).parents[2]


def test_all_of_tensorflows_names_are_defined_where_call_sites_take_the_engine_to_be():
    ours = (tflite_edu.release, tflite_edu.use_release, tflite_edu.as_tensorflow)
    values = [value for space in (tflite_edu, tflite_edu.compat.v1) for _, value in public_names(space)]
    files = {inspect.getfile(inspect.unwrap(each)) for each in values if callable(each) and each not in ours}
    assert [file for file in files if not file.startswith(ENGINE)] == []


def write_namespaces(root, *options):
    command = [sys.executable, root / "scripts" / "write_namespaces.py", *options]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_public_modules_are_current():
    done = write_namespaces(ROOT, "--check")
    assert done.returncode == 0, done.stderr


NEW_OP = """
from tflite_edu.core.exports import export

@export("math.cube", v1=["cube", "math.cube"], since="1.8", shape="The input's.")
def cube(x):
    return x * x * x
"""
USE_OF_IT = """
import tflite_edu as tf
print(tf.math.cube(2), hasattr(tf, "cube"), *(hasattr(tf.use_release(v), "cube") for v in ("1.7", "1.8")))
"""


def test_one_block_in_one_file_makes_a_name_public_and_removing_it_takes_the_name_away(tmp_path):
    for folder in ("scripts", "tflite_edu"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    block = tmp_path / "tflite_edu" / "ops" / "math" / "cubes.py"
    block.write_text(NEW_OP)
    assert "compat/v1/math.py" in write_namespaces(tmp_path, "--check").stderr
    assert len(write_namespaces(tmp_path).stdout.split()) == 3
    used = subprocess.run([sys.executable, "-c", USE_OF_IT], cwd=tmp_path, capture_output=True, text=True)
    assert used.stdout.split() == ["8", "False", "False", "True"], used.stderr

    block.unlink()  # The public modules no longer load, and the script must not need them.
    write_namespaces(tmp_path)
    assert "cube" not in (tmp_path / "tflite_edu" / "math.py").read_text("utf-8")
