"""Objects that a checkpoint can look inside."""

from typing import Any


class Trackable:
    """A checkpoint saves the variables that it finds in the attributes, under the attributes' names."""

    _restoring: Any = None  # Set by a restore that has values for attributes which do not exist yet.

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        self._track_new(name, value)

    def _tracked_children(self) -> dict[str, Any]:
        return vars(self)

    def _after_restore(self) -> None:
        """For a class whose variables only stand for its state."""

    def _track_new(self, name: str, child: Any) -> None:
        """Tell a waiting restore of a new child. It is for a class with its own `_tracked_children`."""
        if self._restoring is not None:
            self._restoring.offer(name, child)
