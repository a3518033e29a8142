"""Which nodes a run needs. All the others are pruned away."""

from collections.abc import Iterable, Sequence

from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.primitives.op import Attrs
from tflite_edu.core.values.tensor import SymbolicTensor

Wanted = Iterable[SymbolicTensor | Operation]


def needed_nodes(wanted: Wanted, fed: Iterable[SymbolicTensor] = ()) -> list[Operation]:
    """Walk back from what is wanted, stopping at what is fed."""
    given = set(map(id, fed))
    found: set[Operation] = set()
    pending = list(wanted)
    while pending:
        element = pending.pop()
        node = element if isinstance(element, Operation) else element.op
        is_fed = id(element) in given or (node.outputs and given.issuperset(map(id, node.outputs)))
        if not is_fed and node not in found:
            found.add(node)
            pending += [*node.inputs, *node.control_inputs]
    return sorted(found, key=lambda node: node._position)


def narrowed(wanted: Wanted, fed: Sequence[SymbolicTensor]) -> tuple[dict[Operation, Attrs], set[int]]:
    """Like `needed_nodes`, but a node that can compute just some of its results is asked for just those.

    It gives the attributes with which to run each node, and the ids of the tensors that are read.
    """
    wanted = list(wanted)
    given, needed = set(map(id, fed)), set(map(id, wanted))
    found = {}
    for node in reversed(needed_nodes(wanted, fed)):
        asked = {y.value_index for y in node.outputs if id(y) in needed and id(y) not in given}
        if not asked and id(node) not in needed:
            continue
        attrs, used = node._attrs, range(len(node.inputs))
        if node._op.narrow is not None and id(node) not in needed:
            attrs, used = node._op.narrow(asked, **attrs) or (attrs, used)
        found[node] = attrs
        needed.update(id(node.inputs[index]) for index in used)
        needed.update(map(id, node.control_inputs))
    return dict(reversed(found.items())), needed
