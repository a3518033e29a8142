"""Serve the marking page to this computer alone, and only to a browser that has its token."""

import hmac
import json
import os
import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from typing import cast
from urllib.parse import parse_qs, urlsplit

from tflite_edu.classroom.byhand.sitting import MarkingSitting
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.common.errors import UserError

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "json": "application/json"}
_FILES = ("marking.css", "marking.js", "drawing.js", "state.js")  # They say nothing of a class.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_LARGEST_REQUEST = 200_000


class MarkingServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # On Windows this would let two servers share a port.

    def __init__(self, sitting: MarkingSitting, port: int = 0) -> None:
        self.sitting, self.token = sitting, secrets.token_urlsafe(24)
        try:
            super().__init__(("127.0.0.1", port), _MarkingHandler)
        except OSError as error:
            raise ClassroomError(f"cannot use port {port} ({error.strerror}); leave --port out") from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/?token={self.token}"


class _MarkingHandler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._answer()

    def do_POST(self) -> None:
        self._answer()

    def _answer(self) -> None:
        server, address = cast(MarkingServer, self.server), urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        if address.path[1:] in _FILES:
            return self._send_file(address.path[1:])
        if not hmac.compare_digest(query.get("token", "").encode(), server.token.encode()):
            return self._refuse(HTTPStatus.FORBIDDEN, "open the whole address that `tflite-edu mark` printed")
        try:
            match self.command, address.path:
                case "GET", "/":
                    return self._send_file("marking.html")
                case "GET", "/question":
                    pass
                case "POST", "/question":
                    server.sitting.save(self._change())
                case "POST", "/finish":
                    self._send(HTTPStatus.OK, "json", b"{}")
                    return threading.Thread(target=server.shutdown).start()
                case _:
                    return self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
            self._send(HTTPStatus.OK, "json", json.dumps(server.sitting.view(query.get("id", ""))).encode())
        except (ValueError, UserError, OSError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))

    def _change(self) -> dict[str, object]:
        if not 0 < (size := int(self.headers["Content-Length"] or 0)) <= _LARGEST_REQUEST:
            raise ValueError("the change is empty, or too long")
        if not isinstance(change := json.loads(self.rfile.read(size)), dict):
            raise ValueError("the change is not an entry")
        return change

    def _send_file(self, name: str) -> None:
        contents = resources.files(__package__).joinpath("static", name).read_bytes()
        self._send(HTTPStatus.OK, name.partition(".")[2], contents)

    def _refuse(self, status: HTTPStatus, problem: str) -> None:
        self._send(status, "json", json.dumps({"problem": problem}).encode())

    def _send(self, status: HTTPStatus, kind: str, contents: bytes) -> None:
        self.send_response(status)
        described = {"Content-Type": f"{_TYPES[kind]}; charset=utf-8", "Content-Length": str(len(contents))}
        for name, value in (_HEADERS | described).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(contents)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet, and the token out of it."""
