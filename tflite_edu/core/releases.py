"""How TensorFlow's releases differ in behaviour. (Which names each has is said by `@export`.)"""

from dataclasses import dataclass

from tflite_edu.core.exports import export_constant
from tflite_edu.locale import tr


@dataclass(frozen=True)
class Release:
    name: str
    version: str
    eager: bool = False  # Ops run at once, outside any graph.
    plain_dimensions: bool = False  # shape[0] is an int or None, not a Dimension.
    tensor_equality: bool = False  # == compares elements, and so tensors cannot be hashed.
    resource_variables: bool = False  # Variables report float32, not float32_ref.
    fused_clip: bool = False  # clip_by_value is one op, which does not broadcast.
    early_asserts: bool = False  # Every comparison of constants is checked at once, not only assert_equal.

    @property
    def is_v2(self) -> bool:
        """Whether this is 2.x code, even if it has been told to behave as 1.x."""
        return self.name.startswith("2.")


LATEST = Release(
    "2.21",
    "2.21.0",
    eager=True,
    plain_dimensions=True,
    tensor_equality=True,
    resource_variables=True,
    early_asserts=True,
)

VERSION = LATEST.version  # The release that is imitated, since scripts branch on it.
export_constant(
    __name__, "VERSION", "__version__", "version.VERSION", v1=["__version__", "VERSION", "version.VERSION"]
)

RELEASES = {
    release.name: release
    for release in (
        Release("0.12", "0.12.1"),
        Release("1.6", "1.6.0"),
        Release("1.7", "1.7.0"),
        Release("1.8", "1.8.0", fused_clip=True),
        Release("1.9", "1.9.0"),
        Release("1.15", "1.15.5", early_asserts=True),
        LATEST,
    )
}


def find(name: object) -> Release:
    """Look up a release by its short or full version."""
    for release in RELEASES.values():
        if name in (release.name, release.version):
            return release
    known = ", ".join(map(repr, RELEASES))
    raise ValueError(f"Unknown release {name!r}.\n" + tr("Choose one of {}, written as a string.", known))
