"""A real server on the loopback, and a page that listens to it."""

import http.client
import json
from contextlib import contextmanager

from tests.table.client import AS_GM
from web.app import create_app
from web.server import Server


@contextmanager
def serving(tray, **options):
    """Gives the port."""
    server = Server(create_app(tray.table, tray.pairing, **options), "127.0.0.1", 0)
    server.start()
    try:
        yield server.port
    finally:
        server.stop()


def ask(port, path, body=None):
    """The status and JSON of the GM's read, or with a body their write."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, f"/api/{path}", text, {**AS_GM, "Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, json.load(reply)
    finally:
        connection.close()


class Page:
    def __init__(self, port, *, gm=False, query=""):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        self._connection.request("GET", f"/api/events{query}", headers=AS_GM if gm else {})
        self.reply = self._connection.getresponse()

    def event(self):
        """The next event's fields, or None at the stream's end."""
        fields = {}
        while line := self.reply.readline().decode().rstrip("\n"):
            name, _, value = line.partition(": ")
            fields[name] = value
        return fields or None

    def state(self):
        while "event" in (event := self.event()):
            pass
        return json.loads(event["data"])

    def close(self):
        self.reply.close()
        self._connection.close()
