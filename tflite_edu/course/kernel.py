"""An IPython extension for the workspace's kernel.

Tracebacks show the learner's lines, not the engine's, and an interrupted cell leaves no `with` block open.
"""

from types import TracebackType

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

from tflite_edu.core.graph.interrupts import close_all_blocks


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.set_custom_exc((Exception,), _show)
    shell.events.register("post_run_cell", _recover)


def _recover(result: ExecutionResult | None) -> None:
    if isinstance(error := getattr(result, "error_in_exec", None), KeyboardInterrupt):
        close_all_blocks(error)


def _show(
    shell: InteractiveShell,
    kind: type,
    error: Exception,
    traceback: TracebackType,
    tb_offset: int | None = None,
) -> None:
    if shell.InteractiveTB.mode != "Verbose":  # `%xmode Verbose` is the way into the engine.
        traceback = without_engine_frames(error) or traceback
    shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)


def without_engine_frames(error: BaseException) -> TracebackType | None:
    """Trim the error's traceback, and hide a cause that arose and was caught inside the engine."""
    entries = []
    entry, in_engine = error.__traceback__, False
    while entry is not None:
        module = entry.tb_frame.f_globals.get("__name__", "")
        # What the engine calls is hidden with it, unless it calls back into the notebook.
        in_engine = module.partition(".")[0] == "tflite_edu" or (in_engine and module != "__main__")
        if not in_engine:
            entries.append(entry)
        entry = entry.tb_next

    trimmed = None
    for entry in reversed(entries):
        trimmed = TracebackType(trimmed, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    error.__traceback__ = trimmed

    earlier = error.__cause__ or error.__context__
    if (
        earlier is not None
        and earlier is not error
        and earlier.__traceback__
        and not without_engine_frames(earlier)
    ):
        error.__cause__ = error.__context__ = None
    return trimmed
