"""`tf.DeviceSpec`: a device's name, taken apart."""

import re
from typing import Any, Self

from tflite_edu.core.exports import export
from tflite_edu.locale import tr

_FIELDS = ("job", "replica", "task", "device_type", "device_index")
_PART = re.compile(
    r"job:(?P<job>[^:]*)|replica:(?P<replica>\d+)|task:(?P<task>\d+)"
    r"|(?:device:(?=\w+:)|(?=(?i:cpu|gpu|tpu)\b))(?P<device_type>\w+)(?::(?:(?P<device_index>\d+)|\*))?"
)


def _parsed(spec: str | None) -> dict[str, str]:
    fields: dict[str, str] = {}
    for part in filter(None, (spec or "").split("/")):
        if (match := _PART.fullmatch(part)) is None:
            raise ValueError(
                f"Unknown attribute '{part.partition(':')[0]}' is encountered while parsing the device "
                f"spec: '{spec}'.\n" + tr("A full name is like '/job:worker/replica:0/task:0/device:GPU:0'.")
            )
        if match["device_type"] and "device_type" in fields:
            raise ValueError(
                f"Multiple device types are not allowed while parsing the device spec: {spec}.\n"
                + tr("A spec names one device.")
            )
        fields.update({key: value for key, value in match.groupdict().items() if value is not None})
    return fields


@export("DeviceSpec", v1=[])
class DeviceSpec:
    """The parts of a device's name. Any of them may be left open. `tf.device` takes one in place of a string.

    >>> spec = tf.DeviceSpec.from_string("/job:worker/gpu:1")
    >>> spec.device_index, spec.replace(job=None).to_string()
    (1, '/device:GPU:1')
    """

    def __init__(
        self,
        job: str | None = None,
        replica: int | None = None,
        task: int | None = None,
        device_type: str | None = None,
        device_index: int | None = None,
    ) -> None:
        if device_type is not None and device_type.upper() in ("CPU", "GPU", "TPU"):
            device_type = device_type.upper()
        self.job = None if job is None else str(job)
        self.replica = None if replica is None else int(replica)
        self.task = None if task is None else int(task)
        self.device_type = device_type
        self.device_index = None if device_index is None else int(device_index)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            raise AttributeError(
                f"property '{name}' of 'DeviceSpec' object has no setter\n"
                + tr("Write spec.replace({}=...).", name)
            )
        vars(self)[name] = value

    @classmethod
    def from_string(cls, spec: str | None) -> Self:
        """Take a name apart."""
        return cls().replace(**_parsed(spec))

    def parse_from_string(self, spec: str | None) -> Self:
        """The same as `from_string`."""
        return self.from_string(spec)

    def to_string(self) -> str:
        """The name, without the parts that are left open."""
        host = [f"/{key}:{value}" for key in _FIELDS[:3] if (value := getattr(self, key)) is not None]
        index = "*" if self.device_index is None else self.device_index
        return "".join(host) + ("" if self.device_type is None else f"/device:{self.device_type}:{index}")

    def replace(self, **kwargs: Any) -> Self:
        """A copy with some parts changed."""
        return type(self)(**{key: getattr(self, key) for key in _FIELDS} | kwargs)

    def make_merged_spec(self, dev: "DeviceSpec") -> Self:
        """A copy that has each part which `dev` does not leave open."""
        return self.replace(**{key: value for key in _FIELDS if (value := getattr(dev, key)) is not None})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DeviceSpec) and self.to_string() == other.to_string()

    def __hash__(self) -> int:
        return hash(self.to_string())

    def __repr__(self) -> str:
        return f"<DeviceSpec({', '.join(f'{key}={getattr(self, key)}' for key in _FIELDS)})>"


@export(v1=["DeviceSpec"])
class DeviceSpecV1(DeviceSpec):
    """1.x's `DeviceSpec`, which can be changed."""

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[name] = getattr(DeviceSpec(**{name: value}), name)

    def parse_from_string(self, spec: str | None) -> Self:
        """Take on the parts of a name."""
        vars(self).update(vars(self.from_string(spec)))
        return self

    def merge_from(self, dev: DeviceSpec) -> None:
        """Take on each part which `dev` does not leave open."""
        vars(self).update(vars(self.make_merged_spec(dev)))
