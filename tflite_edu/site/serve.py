"""Serve a built site to this computer alone."""

import functools
import os
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from tflite_edu.site import SiteError

DEFAULT_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    # Windows reads these from its registry, which is often wrong, and a browser refuses a mistyped module.
    extensions_map = {
        ".css": "text/css",
        ".html": "text/html; charset=utf-8",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A reload shows the latest build.
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet."""


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # On Windows this would let two servers share a port.
    request_queue_size = 64  # A page asks for its scripts all at once.

    def __init__(self, site: Path, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), functools.partial(_Handler, directory=str(site)))

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A reader may leave during a download.
            super().handle_error(request, client_address)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


def listen(site: Path, port: int | None) -> Server:
    """Without a port, the default one, or any free one if that is taken."""
    try:
        return Server(site, DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return Server(site)
        raise SiteError(f"cannot use port {port} ({error.strerror}). Choose another with --port.") from None
