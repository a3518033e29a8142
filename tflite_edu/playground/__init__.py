"""The playground: run any code, and see each line's shapes and dtypes, and its graphs.

`show` is public. The modules beside this one are internal.
"""

from tflite_edu.playground import display as _display, examples as _examples, settings as _settings

__all__ = ["show"]


def show(
    code: str | None = None, release: str | None = None, compare_with: str | None = None
) -> _display.ShownPlayground:
    """Open the playground with this code, or with an example. Call it as a cell's last expression.

    Without a `release`, one is guessed from the names that the code uses. `compare_with` names a second.
    """
    return _display.shown(
        _settings.PlaygroundSettings(
            _examples.FIRST.code if code is None else code,
            _settings.AUTOMATIC if release is None else release,
            _settings.NOTHING if compare_with is None else compare_with,
        )
    )
