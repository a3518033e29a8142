"""The name under which older copies of `_config.yml` load `site.downloads`."""

from tflite_edu.site.downloads import setup

__all__ = ["setup"]
