"""Build the book as a static website, and serve it. Internal: the public face is `tflite-edu book`."""

from tflite_edu.common.errors import UserError

URL_VARIABLE = "TFLITE_EDU_SITE_URL"  # Where the site will be published, if that is known.
LANGUAGES_VARIABLE = "TFLITE_EDU_SITE_LANGUAGES"  # All that the site has. The first is at its root.


class SiteError(UserError):
    """A build that failed or was refused. The message is written for the person who asked for it."""
