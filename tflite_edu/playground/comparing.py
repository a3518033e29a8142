"""Where two releases disagree about a line."""

from collections import defaultdict

from tflite_edu.playground.findings import LineFindings, RunFindings, SeenTensor


def _by_label(line: LineFindings) -> dict[str, list[SeenTensor]]:
    found = defaultdict(list)
    for tensor in line.tensors.values():
        found[tensor.label].append(tensor)
    return found


def _dynamic(tensors: list[SeenTensor]) -> set[str]:
    return {text for each in tensors if each.dynamic for text in each.dynamic.texts()}


def _static(tensors: list[SeenTensor]) -> set[str]:
    return {each.static for each in tensors if each.static}


def _tensors_differ(ours: list[SeenTensor], theirs: list[SeenTensor]) -> bool:
    if {each.dtype for each in ours} != {each.dtype for each in theirs}:
        return True
    # An eager tensor has no static shape of its own, and one that never ran has no dynamic shape.
    pairs = [(_static(ours), _static(theirs)), (_dynamic(ours), _dynamic(theirs))]
    comparable = [(a, b) for a, b in pairs if a and b]
    if comparable:
        return any(a != b for a, b in comparable)
    fixed = [_static(each) | _dynamic(each) for each in (ours, theirs)]
    has_gaps = any("None" in text or "unknown" in text for texts in fixed for text in texts)
    return fixed[0] != fixed[1] and not has_gaps


def differing_lines(first: RunFindings, second: RunFindings) -> list[int]:
    """Those on which both runs have a tensor of one name, with another shape or dtype."""
    found = []
    for number in sorted(first.lines.keys() & second.lines.keys()):
        ours, theirs = _by_label(first.lines[number]), _by_label(second.lines[number])
        if any(_tensors_differ(ours[label], theirs[label]) for label in ours.keys() & theirs.keys()):
            found.append(number)
    return found
