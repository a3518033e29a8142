"""Rules for the source that `lint-imports` and ruff cannot check."""

import ast
from collections import defaultdict
from pathlib import Path

import tflite_edu

ROOT = Path(tflite_edu.__file__).parent
NODES = [
    (path.relative_to(ROOT).as_posix(), node)
    for path in ROOT.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
]


def test_no_class_shares_its_name_with_another():
    homes = defaultdict(list)
    for file, node in NODES:
        if isinstance(node, ast.ClassDef) and not file.startswith("models/"):  # Keras chose those names.
            homes[node.name.lstrip("_")].append(file)
    assert homes["Cell"] == ["widgets/grids.py"]
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_no_private_name_is_imported():
    """The modules at the top are for every package. Their underscore keeps them apart from TensorFlow's."""
    imported = {
        f"{node.module}.{alias.name}"
        for _, node in NODES
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name.startswith("_")
    }
    assert imported == {"tflite_edu._names", "tflite_edu._paths"}
