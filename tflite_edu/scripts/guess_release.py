"""Telling from a script's text which TensorFlow it was written for. Nothing is run."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import tflite_edu

_NEED_A_GRAPH = {"Session", "InteractiveSession", "placeholder"}
_CHOOSE_A_MODE = {"disable_v2_behavior", "disable_eager_execution", "Graph", "numpy"}


def _parsed_with_its_neighbours(script: Path, source: bytes) -> Iterator[ast.AST]:
    """The script, and the modules in its folder that it imports, directly or not."""
    pending, seen = [source], {script.stem}
    while pending:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(pending.pop())
        except (SyntaxError, ValueError, RecursionError):  # Python reports it when it gets there.
            continue
        yield tree
        for name in {dotted.partition(".")[0] for _, dotted in _imports(tree)} - seen:
            seen.add(name)
            if (path := script.with_name(f"{name}.py")).is_file():
                pending.append(path.read_bytes())


def _imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each imported variable, with the dotted name that it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"


def _dotted_names(tree: ast.AST) -> Iterator[str]:
    """Everything that the code looks up, spelt in full: `tf.nn.relu` as "tensorflow.nn.relu"."""
    imported = dict(_imports(tree))
    yield from imported.values()
    for node in ast.walk(tree):
        parts: list[str] = []
        while isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            parts.insert(0, node.attr)
            node = node.value
        if parts:
            yield ".".join([imported.get(getattr(node, "id", ""), ""), *parts])


def _count_lacking(release: str, names: list[str]) -> int:
    with tflite_edu.release(release) as tf:
        return sum(_lacks(tf, name) for name in names)


def _lacks(tf: ModuleType, name: str) -> bool:
    found = tf
    for part in name.split(".")[1:]:
        if not hasattr(found, "__all__"):  # What follows is an attribute of a class or a value.
            return False
        if part not in vars(found) and part not in found.__all__:  # Some names load on first use.
            return True
        found = getattr(found, part)
    return False


def guess_release(script: Path, source: bytes) -> str:
    """Of 2.21, 1.15 and 0.12, the release that lacks the fewest of the names used, or else the newest."""
    names = {name for tree in _parsed_with_its_neighbours(script, source) for name in _dotted_names(tree)}
    ours = [name for name in names if name.startswith("tensorflow.")]
    # A script that uses compat.v1's sessions and never leaves eager mode can only have run on 1.x.
    needs_a_graph = any(name.rpartition(".")[2] in _NEED_A_GRAPH for name in ours)
    chooses_a_mode = any(name.rpartition(".")[2] in _CHOOSE_A_MODE for name in names)
    order = ["1.15", "2.21", "0.12"] if needs_a_graph and not chooses_a_mode else ["2.21", "1.15", "0.12"]
    return min(order, key=lambda release: _count_lacking(release, ours))
