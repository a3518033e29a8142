"""What a handed-out notebook imports. Students hold copies of those, so this module's name must stay."""

from tflite_edu.grading.selfcheck import hidden_test, self_checks

__all__ = ["hidden_test", "self_checks"]
