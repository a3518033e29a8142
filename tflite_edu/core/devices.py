"""Where values live: in NumPy arrays on the CPU, or in CuPy arrays on a GPU."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core.call_site import find_call_site
from tflite_edu.core.context import executing_eagerly, overridden, state
from tflite_edu.core.cupy_corrections import CorrectedCupy
from tflite_edu.core.errors import Refusal, out_of_memory, unsupported
from tflite_edu.core.exports import export
from tflite_edu.locale import tr

ArrayModule = ModuleType  # NumPy, or CuPy on a GPU.
Array = Any  # An array of either. CuPy is optional, so its class cannot be named.

_TASK = "/job:localhost/replica:0/task:0"
_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
_DEVICE = re.compile(r"(?:device:(\w+)|(cpu|gpu|tpu))(?::(\d+|\*))?", re.IGNORECASE)
_HOST = re.compile(r"job:\w+|replica:\d+|task:\d+|")


class PhysicalDevice(NamedTuple):
    name: str
    device_type: str


def _has_cupy() -> bool:
    return bool(sys.modules.get("cupy") or find_spec("cupy"))


def _why_not_to_import_cupy() -> str:
    """Importing CuPy takes about a second, which a machine with no use for it is spared."""
    if sys.modules.get("cupy"):
        return ""
    if not _has_cupy():
        return tr("CuPy is not installed; the extras cuda12 and cuda13 bring it")
    import ctypes

    try:
        ctypes.CDLL(_DRIVER)
    except OSError:
        return tr("CuPy is installed, but NVIDIA's driver ({}) is not", _DRIVER)
    return ""


class Machine:
    """The GPUs of this machine, looked for when the first op runs."""

    def __init__(self) -> None:
        self.gpu_count = 0
        self.why_no_gpu = ""
        self.warned: set[str] = set()

    @cached_property
    def cupy(self) -> Any:
        """The CuPy module if there is a GPU to use, else None."""
        self.why_no_gpu = _why_not_to_import_cupy()
        if self.why_no_gpu:
            return None
        try:
            import cupy

            count = cupy.cuda.runtime.getDeviceCount()
            cupy.arange(1)  # A GPU is no use without the CUDA libraries that compile its kernels.
        except Exception as error:  # An old driver or a missing library fails in many ways; none is fatal.
            self.why_no_gpu = tr("CuPy cannot use a GPU ({})", " ".join(str(error).split())[:200])
            return None
        self.gpu_count, self.why_no_gpu = count, tr("CuPy finds {} GPU(s)", count)
        return cupy if count else None

    @cached_property
    def corrected_cupy(self) -> ArrayModule:
        return CorrectedCupy(self.cupy)

    @cached_property
    def default_gpu(self) -> int | None:
        """Where an op runs if no device is asked for: on this GPU, or on the CPU if None."""
        setting = os.environ.get("TFLITE_EDU_DEFAULT_DEVICE", "").lower()
        if setting not in ("", "cpu", "gpu"):
            raise ValueError(f"TFLITE_EDU_DEFAULT_DEVICE must be cpu or gpu, not {setting!r}.")
        return None if setting == "cpu" or self.cupy is None else 0

    def has_gpu(self, index: int) -> bool:
        return self.cupy is not None and index < self.gpu_count


machine = Machine()

# Linux's malloc hands freed memory back to the system, and getting it again can cost more than an op. It
# keeps up to twice the largest block that it has seen freed, if that was under 32 MB. This is such a block.
if sys.platform == "linux":
    np.empty(31 * 2**20, np.uint8)


def _canonical(name: Any) -> str:
    """Turn any of TensorFlow's spellings into /device:GPU:0, or into "" if it names no device."""
    if hasattr(name, "make_merged_spec"):  # A tf.DeviceSpec.
        name = name.to_string()
    if not isinstance(name, str):
        raise TypeError(f"A device is named by a string such as 'gpu:0', not by {name!r}.")
    found = ""
    for part in name.split("/"):
        if match := _DEVICE.fullmatch(part):
            found = f"/device:{(match[1] or match[2]).upper()}:{match[3] or '*'}"
        elif not _HOST.fullmatch(part):
            raise ValueError(
                f"Unknown attribute '{part}' is encountered while parsing the device spec: '{name}'.\n"
                + tr("Devices are named like 'cpu', 'gpu:0' or '/device:GPU:0'.")
            )
    return found


@export("device", v1=[])
@contextmanager
def device(device_name: str | None) -> Iterator[None]:
    """Run the ops made in a `with` block on one device. None lifts an outer block's choice.

    >>> with tf.device("cpu"):
    ...     print(tf.constant(1).device)
    /job:localhost/replica:0/task:0/device:CPU:0
    """
    with overridden(device="" if device_name is None else _canonical(device_name) or state.device):
        yield


@export(v1=["device"])
def device_v1(device_name_or_function: Any) -> AbstractContextManager[None]:
    """1.x's `device`."""
    unsupported("tf.device (as a function)", device_name_or_function=callable(device_name_or_function))
    return device(device_name_or_function)


def _kind_and_index(requested: str) -> tuple[str, int]:
    _, kind, number = requested.split(":")
    return kind, 0 if number == "*" else int(number)


def is_granted(requested: str, gpu: int | None) -> bool:
    """Whether to run on `gpu`, or on the CPU for None, is what was asked for."""
    return not requested or _kind_and_index(requested) == (("CPU", 0) if gpu is None else ("GPU", gpu))


def choose(requested: str, soft: bool | None = None) -> int | None:
    """The index of the GPU on which to run, or None for the CPU. `soft` overrules the global setting."""
    if not requested:
        return machine.default_gpu
    kind, index = _kind_and_index(requested)
    if kind == "GPU" and machine.has_gpu(index):
        return index
    if kind == "CPU" and index == 0:
        return None
    reason = machine.why_no_gpu if kind == "GPU" else tr("this machine has no such device")
    if soft is None:
        soft = state.runtime.soft_placement is not False
    if not soft:
        raise Refusal(
            f"Could not satisfy device specification '{requested}'",
            tr("That device is not available: {}. With soft placement on, another would be used.", reason),
        )
    fallback = 0 if kind == "GPU" and machine.has_gpu(0) else None
    if reason not in machine.warned:
        machine.warned.add(reason)
        call_site = find_call_site()
        used = tr("the CPU" if fallback is None else "the first GPU")
        message = tr("{} is not available, so {} is used: {}.", requested, used, reason)
        warnings.warn_explicit(message, RuntimeWarning, call_site.file, call_site.line)
    return fallback


def current_gpu() -> int | None:
    """Where an eager op runs now."""
    return choose(state.device) if state.device else machine.default_gpu


def require_gpu(index: int) -> None:
    if not machine.has_gpu(index):
        raise RuntimeError(f"Error copying tensor to device: GPU:{index}.\n{machine.why_no_gpu}.")


def gpu_of(array: Array) -> int | None:
    return None if isinstance(array, np.ndarray) else array.device.id


def full_name(gpu: int | None) -> str:
    return f"{_TASK}/device:CPU:0" if gpu is None else f"{_TASK}/device:GPU:{gpu}"


def moved(array: Array, gpu: int | None) -> Array:
    """The array on the given GPU, or on the CPU, copied only if it is elsewhere. A GPU holds no text."""
    if gpu_of(array) == gpu or array.dtype == object:
        return array
    if gpu is None:
        return array.get()
    with machine.cupy.cuda.Device(gpu):
        return machine.cupy.asarray(array)


_ON_THE_CPU = nullcontext(np)


def computing_on(gpu: int | None) -> AbstractContextManager[ArrayModule]:
    """Give the array module of a device, set up to compute there."""
    return _ON_THE_CPU if gpu is None else _computing_on_gpu(gpu)


@contextmanager
def _computing_on_gpu(gpu: int) -> Iterator[ArrayModule]:
    import cupyx

    # Left to itself, CuPy answers a singular matrix with meaningless numbers, and no error.
    with machine.cupy.cuda.Device(gpu), cupyx.errstate(linalg="raise"):
        yield machine.corrected_cupy


def to_numpy(array: Array) -> Any:
    """A copy for the user to keep: a NumPy array, or a scalar for rank 0."""
    try:
        host = array.copy() if isinstance(array, np.ndarray) else array.get()
    except MemoryError:
        raise out_of_memory(array.shape).while_running("Identity") from None
    return host if host.ndim else host[()]


@export(
    "config.list_physical_devices",
    "config.experimental.list_physical_devices",
    since={"config.list_physical_devices": "2.21"},
)
def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    """List the devices that ops can run on.

    >>> tf.config.list_physical_devices("CPU")
    [PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')]
    """
    gpus = range(machine.gpu_count if machine.cupy else 0)
    found = [PhysicalDevice("/physical_device:CPU:0", "CPU")]
    found += [PhysicalDevice(f"/physical_device:GPU:{index}", "GPU") for index in gpus]
    return [each for each in found if device_type in (None, each.device_type)]


@export("config.set_soft_device_placement")
def set_soft_device_placement(enabled: bool) -> None:
    """Choose whether asking for a missing device falls back to another one, or is an error.

    >>> tf.config.set_soft_device_placement(True)
    """
    state.runtime.soft_placement = bool(enabled)


@export("config.get_soft_device_placement")
def get_soft_device_placement() -> bool:
    """Tell whether asking for a missing device falls back to another one. Unless set, it does eagerly.

    >>> tf.config.get_soft_device_placement()
    True
    """
    chosen = state.runtime.soft_placement
    return executing_eagerly() if chosen is None else chosen


@export("test.is_gpu_available")
def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: Any = None) -> bool:
    """Tell whether ops can run on a GPU. Every GPU here is a CUDA one, so `cuda_only` changes nothing.

    >>> tf.test.is_gpu_available() == bool(tf.config.list_physical_devices("GPU"))
    True
    """
    if machine.cupy is None:
        return False
    major, minor = min_cuda_compute_capability or (0, 0)
    capabilities = [machine.cupy.cuda.Device(index).compute_capability for index in range(machine.gpu_count)]
    return max(map(int, capabilities)) >= 10 * major + minor


@export("test.gpu_device_name")
def gpu_device_name() -> str:
    """The name of the first GPU, or "" if there is none.

    >>> tf.test.gpu_device_name() in ("", "/device:GPU:0")
    True
    """
    return "/device:GPU:0" if machine.has_gpu(0) else ""


@export("test.is_built_with_cuda")
def is_built_with_cuda() -> bool:
    """Tell whether this installation could use a GPU, which here means that it has CuPy.

    >>> tf.test.is_built_with_cuda() or not tf.test.is_gpu_available()
    True
    """
    return _has_cupy()


@export("config.experimental.set_memory_growth")
def set_memory_growth(device: PhysicalDevice, enable: bool) -> None:
    """Ask for GPU memory to be taken only as it is needed. This engine always does that.

    >>> for gpu in tf.config.experimental.list_physical_devices("GPU"):
    ...     tf.config.experimental.set_memory_growth(gpu, True)
    """
    if device not in list_physical_devices("GPU"):
        raise ValueError(
            f"Unrecognized device: {device!r}\n" + tr("Give one from list_physical_devices('GPU').")
        )
