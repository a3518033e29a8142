"""Serve a built site under a sub-path, and visit it with every other address blocked."""

import contextlib
import threading
from urllib.parse import quote

from tflite_edu.site.serve import Server

SAVE_DATA = 'Object.defineProperty(navigator, "connection", { value: { saveData: true } })'


@contextlib.contextmanager
def served(site):
    with Server(site.parent) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"{server.url}{quote(site.name)}/"
        server.shutdown()


class Visitor:
    """On exit, fails if a page or its worker asked for anything outside the site, or logged an error."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.problems, self.requests, self.contexts = [], [], []

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        for context in self.contexts:
            context.close()
        assert kind or self.problems == [], self.problems

    def open(self, name, *, before="", save_data=True, **options):
        """A page in a browser profile of its own. `before` is a script that runs ahead of the page's.

        With `save_data`, a test that runs no cell is spared the start of Python.
        """
        context = self.browser.new_context(**options)
        self.contexts.append(context)
        context.set_default_timeout(60_000)
        context.route(lambda url: not url.startswith(self.url), self._block)
        context.on("request", lambda request: self.requests.append(request.url))
        context.on("weberror", lambda error: self.problems.append(str(error.error)))
        context.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        if save_data:
            context.add_init_script(SAVE_DATA)
        if before:
            context.add_init_script(before)
        page = context.new_page()
        page.goto(self.url + name)
        return page

    def _block(self, route):
        self.problems.append(route.request.url)
        route.abort()
