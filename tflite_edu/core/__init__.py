"""The machinery under every op. Internal: `tflite_edu.extend` has the parts that you may build on.

docs/architecture.md has a path for reading it.
"""

# A few modules here call back into `ops`, which is built on them. Python can load such a circle only from
# the top, so loading starts there, whichever module was asked for.
import tflite_edu.ops  # noqa: F401
