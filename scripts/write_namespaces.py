"""Write the public modules (tflite_edu/__init__.py, math.py, compat/v1/ ...) from the `@export` records.

They are ordinary files, so that editors and type checkers see every name. With --check, nothing is written,
and the exit status is 1 if one is out of date.
"""

import argparse
import importlib
import sys
import textwrap
from collections import defaultdict
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).resolve().parents[1] / "tflite_edu"
DEFINING = [
    "core/**/*.py",
    "ops/**/*.py",
    "library/**/*.py",
    "training/**/*.py",
    "models/**/*.py",
    "_aliasing.py",
    "_releases.py",
]
# `import tflite_edu` does not wait for these packages. A name of theirs is imported when it is first used.
ON_FIRST_USE = tuple(
    f"tflite_edu.{name}." for name in ("library", "models", "ops.image", "ops.signal", "ops.strings")
)
LATE_MODULES = ("data", "image", "initializers", "keras", "losses", "metrics", "optimizers")  # The same.
MARK = "# Written by scripts/write_namespaces.py. To change a name, edit its @export and run that script."
V2, V1 = "tflite_edu", "tflite_edu.compat.v1"
ABOUT = {
    V2: "TensorFlow 2.21's names, on a small engine that you can read: `import tflite_edu as tf`.\n\n"
    "`release` and `use_release` give an older release's names and behaviour.\n",
    V1: "1.15's names and signatures, as in `tensorflow.compat.v1`. `disable_v2_behavior()` turns on graphs.",
}

Members = dict[str, tuple[str, str]]  # For each public name, the module and the attribute that it comes from.


def load_definitions() -> None:
    """Import the engine under an empty package, because the old public modules may no longer load."""
    package = sys.modules["tflite_edu"] = ModuleType("tflite_edu")
    package.__path__ = [str(PACKAGE)]
    for path in sorted(path for pattern in DEFINING for path in PACKAGE.glob(pattern)):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        importlib.import_module(module.removesuffix(".__init__"))


def namespaces() -> dict[str, Members]:
    from tflite_edu._names import NAMESPACES
    from tflite_edu.core.exports import EXPORTS

    found: dict[str, Members] = defaultdict(dict)
    for place, export in EXPORTS.items():
        for root, names in ((V2, export.names), (V1, export.v1)):
            for name in names:
                space, _, last = name.rpartition(".")
                if space and space not in NAMESPACES:
                    sys.exit(f"{'.'.join(place)} exports {name}, but _names.NAMESPACES lacks {space}.")
                members = found[f"{root}.{space}".rstrip(".")]
                if members.setdefault(last, place) != place:
                    sys.exit(f"{'.'.join(place)} and {'.'.join(members[last])} both export {root}.{name}.")
    for module in found.keys() - {V2, V1}:
        parent, _, last = module.rpartition(".")
        found[parent][last] = (parent, last)
    found[V2]["compat"] = found[V1]["compat"] = (V2, "compat")
    return found


def docstring(module: str) -> str:
    from tflite_edu._names import NAMESPACES

    if module in ABOUT:
        return ABOUT[module]
    space = module.removeprefix(f"{V1}.").removeprefix(f"{V2}.")
    return f"`tf.{space}`{' as 1.x had it' if module.startswith(V1) else ''}: {NAMESPACES[space].about}."


def enclosed(opening: str, items: list[str], closing: str, indent: str = "") -> str:
    """One line if it fits, or else as few as it takes."""
    if len(line := indent + opening + ", ".join(items) + closing) <= 110:
        return line
    glued = " ".join(item.replace(" ", "\0") + "," for item in items)  # So that no item is cut in two.
    margin = indent + "    "
    rows = textwrap.fill(glued, 110, initial_indent=margin, subsequent_indent=margin).replace("\0", " ")
    return f"{indent}{opening}\n{rows}\n{indent}{closing}"


def import_lines(imports: dict[str, list[str]], indent: str = "") -> str:
    lines = [
        enclosed(f"from {origin} import (", names, ")", indent) for origin, names in sorted(imports.items())
    ]
    return "\n".join(line if "\n" in line else line.replace("(", "").replace(")", "") for line in lines)


def source(module: str, members: Members) -> str:
    now = defaultdict(list, {"tflite_edu._names": ["explain_missing as _explain_missing"]})
    later, places = defaultdict(list), []
    for name, (origin, attribute) in sorted(members.items()):
        is_late_module = origin in (V2, V1) and name in LATE_MODULES
        waits = is_late_module or origin.startswith(ON_FIRST_USE)
        (later if waits else now)[origin].append(name if name == attribute else f"{attribute} as {name}")
        if waits:
            place = f"{origin}.{attribute}{'.' if is_late_module else ''}"
            places.append(f'"{name}": "{place[len(V2) + 1 :]}"')
    public = [f'"{name}"' for name in sorted(members) if not name.startswith("_")]
    parts = [
        f'"""{docstring(module)}"""',
        f"{MARK}\n# ruff: noqa: I001, F401, RUF100\n# fmt: off",
        import_lines(now),
        enclosed("__all__ = [", public, "]"),
        "__getattr__ = _explain_missing(__name__)",
    ]
    if later:
        for_editors = f"if _typing.TYPE_CHECKING:\n{import_lines(later, '    ')}"
        parts[2] = f"import typing as _typing\n\n{parts[2]}\n\n{for_editors}"
        parts[-1] = enclosed("__getattr__ = _explain_missing(__name__, {", places, "})")
        parts.append("__dir__ = __all__.copy")
    return "\n\n".join(parts) + "\n"


def wanted_files() -> dict[Path, str]:
    load_definitions()
    files, modules = {}, namespaces()
    for module, members in modules.items():
        path = PACKAGE.joinpath(*module.split(".")[1:])
        is_package = any(other.startswith(f"{module}.") for other in modules)
        files[path / "__init__.py" if is_package else path.with_suffix(".py")] = source(module, members)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_check = parser.parse_args().check
    wanted = wanted_files()
    present = {path: text for path in PACKAGE.rglob("*.py") if MARK in (text := path.read_text("utf-8"))}
    stale = sorted(path for path in wanted.keys() | present.keys() if wanted.get(path) != present.get(path))
    if only_check and stale:
        names = ", ".join(path.relative_to(PACKAGE).as_posix() for path in stale)
        sys.exit(f"Out of date: {names}. Run python scripts/write_namespaces.py")
    for path in stale:
        if path in wanted:
            path.parent.mkdir(exist_ok=True)
            path.write_text(wanted[path], "utf-8", newline="\n")
        else:
            path.unlink()
        print(path.relative_to(PACKAGE.parent).as_posix())


if __name__ == "__main__":
    main()
