"""Describe what programs may rely on: names, parameters, members, flags, exercise ids and page addresses.

To record a release, run this file with that release installed and its book built:

    python tests/released/surface.py SITE > tests/released/COMMIT/surface.json
"""

import argparse
import importlib
import inspect
import json
import sys
from pathlib import Path
from types import ModuleType

import tflite_edu

RELEASES = ["0.12", "1.6", "1.7", "1.8", "1.9", "1.15", "2.21"]
MODULES = ["tflite_edu" + name for name in ("", ".extend", ".grading", ".grading.classroom", ".widgets")]
COMMANDS = ["lab", "book", "run", "exercises", "progress", "assign", "grade"]


def walk(module, prefix):
    for name in module.__all__:
        value = getattr(module, name)
        yield f"{prefix}.{name}", value
        if isinstance(value, ModuleType) and name != "compat":
            yield from walk(value, f"{prefix}.{name}")


def everything():
    for module in [*MODULES, "tflite_edu.compat.v1"]:
        yield from walk(importlib.import_module(module), module)


def parameters(value):
    """In order. A leading ** or * is Python's, and a leading : marks one that must be named."""

    def written(parameter):
        mark = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}.get(parameter.kind.name, "")
        default = parameter.default
        if default is parameter.empty:
            return mark + parameter.name
        is_readable = " at 0x" not in repr(default) and not isinstance(default, frozenset)
        return f"{mark}{parameter.name}={repr(default) if is_readable else '...'}"

    return [written(each) for each in inspect.signature(value).parameters.values()]


def own_members(cls):
    bases = [base for base in reversed(cls.__mro__) if base.__module__.startswith("tflite_edu")]
    members = {name: member for base in bases for name, member in vars(base).items()}
    return {
        name: getattr(member, "__func__", member)
        for name, member in members.items()
        if not name.startswith("_") or (name.endswith("__") and inspect.isfunction(member))
    }


def signatures():
    """Each public name and each member of a public class, with its parameters if it is a function."""
    found = {}
    for name, value in everything():
        members = own_members(value) if inspect.isclass(value) else {}
        for path, each in [(name, value), *((f"{name}.{key}", member) for key, member in members.items())]:
            found[path] = parameters(each) if inspect.isfunction(each) else None
    return found


def names_in(release):
    with tflite_edu.release(release) as tf:
        return sorted(name for name, _ in walk(tf, "tf"))


def flags():
    def of(parser, prefix):
        for action in parser._actions:
            yield from (f"{prefix} {flag}" for flag in action.option_strings or [action.dest])
            if isinstance(action.choices, dict):
                for name, subcommand in action.choices.items():
                    yield from of(subcommand, f"{prefix} {name}")

    found = []
    for command in COMMANDS:
        importlib.import_module(f"tflite_edu.cli.{command}").add_arguments(
            parser := argparse.ArgumentParser()
        )
        found += of(parser, command)
    return sorted(found)


def exercise_ids():
    from tflite_edu.grading import catalog

    return sorted(exercise.id for exercise in catalog.select(catalog.set_names()))


def pages(site):
    found = (path.relative_to(site).as_posix() for path in Path(site).rglob("*.html"))
    return sorted(name for name in found if not name.startswith("_static/"))


def describe(site):
    return {
        "signatures": signatures(),
        "importable": [name for name, value in everything() if name == getattr(value, "__name__", None)],
        "releases": {release: " ".join(names_in(release)) for release in RELEASES},
        "flags": flags(),
        "exercises": exercise_ids(),
        "pages": pages(site),
    }


if __name__ == "__main__":
    print(json.dumps(describe(sys.argv[1]), indent=0).replace('",\n"', '", "'))
