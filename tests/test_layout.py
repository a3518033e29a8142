"""Rules for the packages above the engine that `lint-imports` cannot check."""

import ast
from collections import defaultdict
from pathlib import Path

import tflite_edu

ROOT = Path(tflite_edu.__file__).parent
PACKAGES = ("classroom/", "cli/", "common/", "course/", "grading/", "scripts/", "site/", "widgets/")
# These describe the engine from the inside.
ENGINE_VIEWS = (
    "site/reference/",
    *(f"widgets/stepper/{name}.py" for name in ("copying", "recorder", "recording", "unknowns")),
)
SOURCES = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}
CHECKED = {name for name in SOURCES if name.startswith(PACKAGES) and not name.startswith(ENGINE_VIEWS)}


def test_no_class_shares_its_name_with_another():
    homes = defaultdict(list)
    for name, tree in SOURCES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(name)
    assert homes["Cell"] == ["widgets/grids.py"]
    assert {name: files for name, files in homes.items() if len(files) > 1 and CHECKED & set(files)} == {}


def test_no_private_name_is_imported():
    """`_paths` is for every package. Its underscore keeps it apart from TensorFlow's names."""
    imported = {
        f"{node.module}.{alias.name}"
        for name in CHECKED
        for node in ast.walk(SOURCES[name])
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    assert {name for name in imported if "._" in name} == {"tflite_edu._paths"}
