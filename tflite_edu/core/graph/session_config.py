"""The options that a `Session` can be given."""

from types import SimpleNamespace
from typing import Any

from tflite_edu.core.exports import export


@export(v1=["ConfigProto"])
class ConfigProto:
    """A session's options. Those about threads and GPU memory tune TensorFlow, and change no result.

    >>> tf.compat.v1.ConfigProto(allow_soft_placement=True).allow_soft_placement
    True
    """

    def __init__(
        self,
        *,
        allow_soft_placement: bool | None = None,
        log_device_placement: bool = False,
        device_count: dict[str, int] | None = None,
        gpu_options: Any = None,
        intra_op_parallelism_threads: int = 0,
        inter_op_parallelism_threads: int = 0,
    ) -> None:
        self.allow_soft_placement = allow_soft_placement
        self.log_device_placement = log_device_placement
        self.device_count = device_count or {}
        self.gpu_options = gpu_options or GPUOptions()
        self.intra_op_parallelism_threads = intra_op_parallelism_threads
        self.inter_op_parallelism_threads = inter_op_parallelism_threads


@export(v1=["GPUOptions"])
class GPUOptions(SimpleNamespace):
    """How TensorFlow is to reserve GPU memory. This engine always takes it as it needs it.

    >>> tf.compat.v1.GPUOptions(allow_growth=True).allow_growth
    True
    """

    def __init__(
        self,
        *,
        allow_growth: bool = False,
        per_process_gpu_memory_fraction: float = 0.0,
        allocator_type: str = "",
    ) -> None:
        self.allocator_type = allocator_type
        self.allow_growth = allow_growth
        self.per_process_gpu_memory_fraction = per_process_gpu_memory_fraction
