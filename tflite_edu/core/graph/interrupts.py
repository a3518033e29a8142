"""Recovery from Ctrl-C.

Python may raise KeyboardInterrupt just as it enters or leaves a `with` block, and the block is then never
closed. No context manager that is written in Python can prevent that.
"""

import traceback

from tflite_edu.core.context import state
from tflite_edu.core.graph.graph import get_default_graph
from tflite_edu.core.graph.session import InteractiveSession


def close_all_blocks(interruption: BaseException) -> None:
    """Call this where no `with` block can be open, as between two cells of a notebook."""
    earlier = state.sessions
    # The garbage collector would end a forgotten block much later, and so bring back the state around it.
    # Those that the traceback holds are ended now, and `recoveries` disarms the others.
    for frame, _ in traceback.walk_tb(interruption.__traceback__):
        if frame.f_globals.get("__name__") == "contextlib":
            frame.clear()
    seen = dict.fromkeys([*earlier, *state.sessions])  # Either may be hidden by a `release` block.
    sessions = tuple(each for each in seen if isinstance(each, InteractiveSession))
    graphs = tuple(each._default_graph for each in sessions if each._default_graph is not None)
    recoveries = state.recoveries + 1
    vars(state).clear()
    state.sessions, state.graphs, state.recoveries = sessions, graphs, recoveries
    graph = get_default_graph()
    graph._scope, graph._control_inputs = "", ()
