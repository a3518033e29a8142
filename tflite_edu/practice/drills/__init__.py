"""Every skill by name. A skill writes a question's code and draws the working. The engine answers."""

from tflite_edu.practice.drills import (
    broadcasting,
    convolution,
    dtypes,
    gather,
    gradients,
    joining,
    matmul,
    reductions,
    reshaping,
    retracing,
    segments,
    slicing,
    static_shapes,
)

# In the order of the course.
_MODULES = (
    dtypes,
    reshaping,
    static_shapes,
    slicing,
    joining,
    broadcasting,
    reductions,
    matmul,
    segments,
    gather,
    gradients,
    retracing,
    convolution,
)
DRILLS = {module.SKILL.name: module.SKILL for module in _MODULES}
