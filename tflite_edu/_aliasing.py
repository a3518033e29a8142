"""Making `import tensorflow` mean this engine, in one process. Nothing on disk has that name."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from tflite_edu import _names
from tflite_edu._releases import use_release
from tflite_edu.core import releases
from tflite_edu.core.exports import export
from tflite_edu.locale import tr

_PACKAGES = ("tensorflow", "keras")
# The corner of TensorFlow's private package that tutorials import. Its names are all in compat.v1 too.
_FRAMEWORK_OPS = """Graph GraphKeys Operation Tensor add_to_collection control_dependencies convert_to_tensor
    device disable_eager_execution enable_eager_execution get_collection get_default_graph
    get_default_session name_scope reset_default_graph"""


def _package(**members: Any) -> ModuleType:
    package = ModuleType("private")
    vars(package).update(members, __all__=list(members))
    return package


class _Importer:
    """Answers every import under `tensorflow` and `keras`, so that none reaches a real one."""

    def __init__(self, tf: Any, release: str) -> None:
        v1 = import_module("tflite_edu.compat.v1")
        ops = _package(**{name: getattr(v1, name) for name in _FRAMEWORK_OPS.split()})
        self._private = _package(python=_package(framework=_package(ops=ops, dtypes=v1.dtypes)))
        self._tf = tf
        self._release = release

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, *parts = name.split(".")
        if top not in _PACKAGES:
            return None
        parts = parts if top == "tensorflow" else [top, *parts]
        source = self._private if parts[:1] == ["python"] else self._tf
        for part in parts:
            source = getattr(source, part, None) if part in source.__all__ else None
            if not isinstance(source, ModuleType):
                self._refuse(name)
        loader: Any = self
        return ModuleSpec(name, loader, origin="tflite_edu", loader_state=source, is_package=True)

    def _refuse(self, name: str) -> NoReturn:
        inner = name.removeprefix("tensorflow.")
        is_v1 = inner.startswith("compat.v1.")
        advice = _names.advice_on(inner.removeprefix("compat.v1."), "1.15" if is_v1 else self._release)
        if inner.startswith(("python.", "examples", "core", "models")):
            advice = tr("tflite_edu leaves out {}. The op reference lists what is here.", name)
        # Given a `name`, Python would swap this message for its own in `from tensorflow import keras`.
        raise ModuleNotFoundError(f"No module named '{name}'\n{advice}")

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        """Copy the names, so that a script which patches `tf` does not patch the engine."""
        source = module.__spec__.loader_state
        names = [*source.__all__, "__all__", "__doc__", "__file__", "__getattr__", "__dir__", "__version__"]
        vars(module).update({name: vars(source)[name] for name in names if name in vars(source)})


@export("as_tensorflow", v1=[])
def as_tensorflow(version: str) -> Any:
    """From now on, in this process, `import tensorflow` gives that release of this engine. So does this call.

    `import keras` gives its `tf.keras`. It switches the release as `use_release` does.
    Call it again to change to another.

    >>> tf = tflite_edu.as_tensorflow("1.15")  # doctest: +SKIP
    >>> from tensorflow.python.framework import ops  # doctest: +SKIP
    """
    imported = sys.modules.get("tensorflow")
    if imported is not None and not isinstance(getattr(imported, "__loader__", None), _Importer):
        raise RuntimeError(
            "The real TensorFlow is already imported in this process.\n"
            + tr("Restart Python or the kernel, and call as_tensorflow before any `import tensorflow`.")
        )
    importer = _Importer(use_release(version), releases.find(version).name)
    sys.meta_path[:] = [importer, *(each for each in sys.meta_path if not isinstance(each, _Importer))]
    for name in [name for name in sys.modules if name.partition(".")[0] in _PACKAGES]:
        del sys.modules[name]
    return import_module("tensorflow")
