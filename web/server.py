"""Waitress, sized for event streams and run on a thread of its own."""

import logging
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import TcpWSGIServer

SPARE_THREADS = 8


class Server:
    """Binds at once, so `port` is known before it starts. Raises OSError if the port is taken."""

    def __init__(self, app: Flask, host: str, port: int) -> None:
        # Or it logs each page that closes, and each request that waits a moment for a thread.
        logging.getLogger("waitress").setLevel(logging.ERROR)
        self._sockets: dict[int, Any] = {}
        self._server: Any = TcpWSGIServer(
            app,
            self._sockets,
            host=host,
            port=port,
            threads=app.config["STREAMS"] + SPARE_THREADS,
            connection_limit=400,  # a browser keeps up to six open, and the default is 100
            asyncore_use_poll=True,
            channel_timeout=30,
            channel_request_lookahead=1,  # lets a stream see that its page has gone
            outbuf_high_watermark=256 * 1024,
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + 10**7,  # ours is the clearer refusal
            ident="dicetray",
        )
        self._thread = threading.Thread(target=self._server.run, name="http", daemon=True)

    @property
    def port(self) -> int:
        return int(self._server.effective_port)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Close every connection, which also ends the streams."""
        workers = self._server.task_dispatcher
        if self._thread.is_alive():
            self._server.trigger.pull_trigger(self._hang_up)
            self._thread.join(0.5)
        workers.shutdown(timeout=1)
        # Only now, as each worker writes to the trigger when it finishes.
        if not workers.threads and not self._thread.is_alive():
            self._server.close()

    def _hang_up(self) -> None:
        """Runs in the loop, and leaves it nothing to watch, which ends it."""
        self._server.trigger.del_channel()
        wasyncore.dispatcher.close(self._server)  # its own close would take the trigger with it
        wasyncore.close_all(self._sockets)
