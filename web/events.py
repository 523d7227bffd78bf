"""Server-sent events. Each stream holds one of the server's threads, so they are counted, and end in time."""

import threading
import time
from collections.abc import Callable, Iterator

from flask import Blueprint, Response, request, stream_with_context
from werkzeug.exceptions import TooManyRequests

from table.table import Table
from web.access import is_gm, sees_secrets

PLAYERS_STREAMS = 24
GM_STREAMS = 16
PING_S = 5.0
# A tablet that has left the Wi-Fi never says so. Its stream ends, and only a live page comes back.
LIFE_S = 300.0
GLANCE_S = 0.5


class Seats:
    """Counts the streams. The GM has seats apart, and takes over their own oldest when those run out."""

    def __init__(self, players: int) -> None:
        self._most_players = players
        self._players: list[threading.Event] = []
        self._gm: list[threading.Event] = []
        self._lock = threading.Lock()

    def take(self, *, gm: bool) -> threading.Event:
        """Returns the event that ends the stream, and frees its seat, when set."""
        ended = threading.Event()
        with self._lock:
            seats = self._gm if gm else self._players
            seats[:] = [seat for seat in seats if not seat.is_set()]
            if gm and len(seats) >= GM_STREAMS:
                seats.pop(0).set()
            elif not gm and len(seats) >= self._most_players:
                message = f"The tray already has {self._most_players} pages open. Close one, then try again."
                raise TooManyRequests(message, retry_after=5)
            seats.append(ended)
        return ended


def event_routes(table: Table, pages: int, clock: Callable[[], float] = time.monotonic) -> Blueprint:
    blueprint = Blueprint("events", __name__)
    seats = Seats(pages)

    def stream(ended: threading.Event, *, gm: bool) -> Iterator[str]:
        states = table.states(gm=gm)
        hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        began = spoke = clock()
        seen = None
        while not (ended.is_set() or states.closed or hung_up() or clock() - began > LIFE_S):
            state = states.next(seen, GLANCE_S)
            if gm and not is_gm():  # pairing was reset
                return
            if state is not None:
                yield f"data: {state}\n\n" if seen else f"data: {state}\nretry: 1000\n\n"
                seen, spoke = state, clock()
            elif clock() - spoke >= PING_S:
                yield "event: ping\ndata: {}\n\n"  # an event, as scripts never see comments
                spoke = clock()

    @blueprint.get("/api/events")
    def events() -> Response:
        ended = seats.take(gm=is_gm())
        response = Response(
            stream_with_context(stream(ended, gm=sees_secrets())), mimetype="text/event-stream"
        )
        response.call_on_close(ended.set)
        return response

    return blueprint
