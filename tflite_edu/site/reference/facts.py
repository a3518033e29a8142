"""What the reference says of one entry, as short pieces of Markdown."""

from collections.abc import Iterable

from tflite_edu import _names
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.site.reference.entries import Entry
from tflite_edu.site.reference.probes import probe

_GROUPS = {
    "any dtype": dtypes.ALL,
    "any number": dtypes.NUMBERS,
    "integers": dtypes.INTEGERS,
    "signed integers": dtypes.SIGNED,
    "floats": dtypes.FLOATS,
    "complex numbers": dtypes.COMPLEX,
}
_GRADIENTS = {
    "none": "No gradient passes back through it.",
    "undefined": "Asking for one raises `LookupError` here.",
}


def code(names: Iterable[str], prefix: str = "") -> str:
    return ", ".join(f"`{prefix}{name}`" for name in names)


def facts(entry: Entry) -> dict[str, str]:
    found = probe(entry.value)
    everything = {
        "Dtypes": accepted(entry),
        "Shape": shape_rule(entry),
        "Gradient": _GRADIENTS.get(found.gradient or "", ""),
        "Ops": code(op.type for op in found.ops),
        "In 2.21": code(entry.names, "tf.") or f"only as `tf.compat.v1.{entry.name}`",
        "In 1.x": old_spellings(entry) or "not there",
    }
    return {} if entry.is_our_own else {label: text for label, text in everything.items() if text}


def in_words(accepted: Iterable[DType]) -> str:
    """A set of dtypes, by its largest whole groups."""
    rest, words = set(accepted), []
    for name, group in _GROUPS.items():
        if group <= rest:
            words.append(name)
            rest -= group
    return ", ".join(
        [*words, *(f"`{each.name}`" for each in sorted(rest, key=lambda d: (d.name[0], d.size)))]
    )


def accepted(entry: Entry) -> str:
    found = probe(entry.value)
    if not found.results:
        return ""
    changed: dict[DType, list[DType]] = {}
    for given, result in found.results.items():
        if result not in (None, given):
            changed.setdefault(result, []).append(given)
    together = ", all of one dtype" if len(found.varied) > 1 else ""
    text = f"{code(found.varied)}{together}: {in_words(found.results)}."
    if len(set(found.results.values())) == 1 and changed:
        return f"{text} The result is `{next(iter(changed)).name}`."
    for result in sorted(changed, key=lambda dtype: dtype.name):
        text += f" The result is `{result.name}` for {in_words(changed[result])}."
    return text


def shape_rule(entry: Entry) -> str:
    ops = probe(entry.value).ops
    rule = entry.export.shape or (ops[0].shape if len(ops) == 1 else "")
    return rule if isinstance(rule, str) else " ".join((rule.__doc__ or "").split())


def old_spellings(entry: Entry) -> str:
    spellings = [f"`tf.{name}`{since(name)}" for name in sorted(entry.old_names, key=len)]
    return ", ".join([*spellings, *(f"`tf.{name}` (before 1.0)" for name in entry.oldest_names)])


def since(old_name: str) -> str:
    first = _names.first_release(old_name)
    return {"0.12": "", "2.21": " (in `compat.v1` only)"}.get(first, f" (from {first})")
