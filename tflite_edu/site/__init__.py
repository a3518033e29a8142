"""Build the book as a static website, and serve it. Internal: the public face is `tflite-edu book`."""

from tflite_edu.common.errors import UserError


class SiteError(UserError):
    """A build that failed or was refused. The message is written for the person who asked for it."""
