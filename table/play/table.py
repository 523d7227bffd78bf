"""The running game, as the pages, the button and the camera know it."""

import json
import logging
import random
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from engine import GAMES, Command, Instant, Refused, Seat, State, Viewer, asking, parse_command
from engine.core.kinds import Sides
from engine.core.signals import Signal
from engine.steps.seats import concerned
from table.errors import CannotOpen, NotNow, NotSaved, Stale
from table.history import statistics
from table.history.archive import Archive
from table.play import faults, seats, steps
from table.play.audience import Audience
from table.play.broadcast import Broadcast
from table.play.evenings import Evenings
from table.play.feed import Feed
from table.play.seen import as_seen
from table.play.steps import Done
from table.play.teaching import Teaching
from table.play.tray_dice import TrayDice
from table.play.turns import Reply, Sender, Turns
from table.storage import imports
from table.storage.backups import Backups
from table.storage.database import damage_message, open_database
from table.storage.folder import sole_use
from table.storage.journal import Stamp
from table.storage.photos import Photos
from table.storage.store import Store
from table.storage.upload import Upload
from vision.tracking.expected import Expected
from vision.tracking.landing import Landing

log = logging.getLogger(__name__)

__all__ = ["Sender", "Table"]

TABLET, BUTTON, CAMERA, TRAY = Sender(), Sender("button"), Sender("camera"), Sender("tray")


class Table:
    """Safe to use from any thread. Make one with `open`."""

    def __init__(
        self,
        db: sqlite3.Connection,
        data: Path,
        lights: Callable[[Signal], None] | None,
        photos: Photos,
        dice: random.Random,
        clock: Callable[[], float],
    ) -> None:
        self._dice = TrayDice(dice)
        self._run = random.getrandbits(31)
        self._clock = clock
        self._audience = audience = Audience()
        self._lights = faults.Lights(lights, audience)
        self._photographer = faults.Photographer(photos, audience)
        self._store = store = Store(db, data, partial(faults.disk_failed, audience), clock)
        self._importing = threading.Lock()
        self._closing = ExitStack()
        self.archive = Archive(store, photos)
        self.teaching = Teaching(store, photos)
        self.health = audience.health
        self.report = audience.report
        self.forget = audience.forget
        self.seat = audience.seat
        self.seats = audience.in_play
        self.announce = audience.announce
        with store.turn():
            if store.journal.last_step() < 0:
                with store.transaction():
                    steps.new_campaign(store, Stamp(0, 0, 0, "tray", None), steps.FIRST_CAMPAIGN, State())
            # First, so that nothing is written to a journal that can't be read.
            game = store.journal.game(store.campaigns.current().id)
        # A write that changes nothing, so that the page knows of a bad disk before the first throw.
        with suppress(NotSaved), store.turn(), store.transaction():
            store.journal.touch()
        self.feed = Feed(store)
        self._evenings = Evenings(store, self._play, clock)
        self._turns = Turns(store, game, self._evenings, audience, self._lights)
        self.once = self._turns.once
        self.tell_time = self._turns.tell_time

    @classmethod
    def open(
        cls,
        data: Path,
        *,
        lights: Callable[[Signal], None] | None = None,
        photo_megabytes: float = 500,
        dice: random.Random | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> Self:
        """Resume the game kept in a folder, or begin one. Raises a TableError that says why not."""
        with ExitStack() as closing:
            closing.enter_context(sole_use(data))
            db = open_database(data)
            closing.callback(db.close)
            photos = Photos(data / "photos", round(photo_megabytes * 1e6))
            try:
                table = cls(db, data, lights, photos, dice or random.SystemRandom(), clock)
            except (sqlite3.Error, zlib.error, ValueError) as error:
                raise CannotOpen(damage_message(data, "its latest game can't be read")) from error
            backups = Backups(
                data, lambda: table._turns.step, partial(faults.backed_up, table._audience, table._store)
            )
            backups.start()
            statistics.catch_up(table._store)
            closing.callback(table._store.close)
            closing.callback(backups.stop)
            closing.callback(table._audience.close)
            closing.callback(table.feed.close)
            table._closing = closing.pop_all()
        return table

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def game(self) -> State:
        return self._turns.game

    @property
    def kinds(self) -> tuple[Sides, ...]:
        """Of the dice that the game in play is played with."""
        return GAMES[self.game.game].kinds

    @property
    def stalled_for(self) -> float:
        """Seconds for which the present step has held up the queue."""
        return self._store.stalled_for

    def states(self, viewer: Viewer) -> Broadcast:
        return self._audience.states(viewer)

    def view(self, viewer: Viewer) -> dict[str, Any]:
        state: dict[str, Any] = json.loads(self.states(viewer).text)
        return state

    def do(self, command: Command, sender: Sender = TABLET) -> Reply:
        sender = replace(sender, subject=concerned(command))
        return self._turns.take(sender, partial(self._play, command=command, seat=sender.seat))

    def give_seat(self, system: str, who: str, rights: Mapping[str, bool], sender: Sender = TABLET) -> Reply:
        return self._turns.take(
            sender, partial(seats.give, self._store, system=system, who=who, rights=rights)
        )

    def change_seat(
        self, seat: int, rights: Mapping[str, bool], sender: Sender = TABLET, *, revoked: bool
    ) -> Reply:
        return self._turns.take(
            sender, partial(seats.change, self._store, number=seat, rights=rights, revoked=revoked)
        )

    def undo(self, sender: Sender = BUTTON) -> Reply:
        return self._turns.take(sender, partial(steps.undo, self._store))

    def redo(self, sender: Sender = TABLET) -> Reply:
        return self._turns.take(sender, partial(steps.redo, self._store))

    def accept(self) -> bool:
        """Accept the tray's guess, as the button does. False if no question is open."""
        step = self._turns.step
        if asking(self.game) is None:
            return False
        try:
            self.do(parse_command({"do": "answer"}), replace(BUTTON, after=step))
        except (Refused, Stale):  # there is no guess, or it is no longer the one that was pressed for
            self._lights.show(Signal.PLEASE_CHECK)
        return True

    def expected(self) -> Expected:
        """The dice wanted now. Takes no lock, so the camera's thread may ask at every frame."""
        return self._turns.expectations.now

    def see(self, landing: Landing) -> None:
        """Take a throw from the camera. Nobody is there to catch an error, so a fault is shown instead."""
        if self._turns.expectations.was_paused(landing.expected.mark) and landing.kind != "asked":
            return
        try:
            self._count(landing, TRAY if landing.kind == "lying" else CAMERA)
        except steps.Ignored:
            pass
        except NotSaved:
            self._lights.show(Signal.FAULT)
        except Exception as error:
            log.exception("A throw wasn't counted")
            self.report("throws", "broken", f"The last throw wasn't counted: {error}", ok=False)
            self._lights.show(Signal.FAULT)

    def count(self, landing: Landing, sender: Sender = TABLET) -> Reply:
        """Take the dice of a picture that somebody has sent, and who is there to hear a refusal."""
        try:
            return self._turns.first_reply(sender) or self._count(landing, sender, sent=True)
        except steps.Ignored:
            raise NotNow("There is nothing in that picture to count.") from None

    def new_evening(self, sender: Sender = TABLET) -> Reply:
        return self._turns.take(sender, lambda stamp, _: self._evenings.begin(stamp.campaign, stamp.source))

    def new_campaign(self, name: str, game: State, sender: Sender = TABLET) -> Reply:
        return self._turns.take(sender, lambda stamp, _: steps.new_campaign(self._store, stamp, name, game))

    def open_campaign(
        self, campaign: int, name: str | None = None, game: str | None = None, sender: Sender = TABLET
    ) -> Reply:
        step = partial(steps.open_campaign, self._store, name=name, pick=game)
        return self._turns.take(sender, step, campaign)

    def put_away(self, campaign: int, sender: Sender = TABLET, *, away: bool) -> Reply:
        return self._turns.take(sender, partial(steps.put_away, self._store, campaign=campaign, away=away))

    def receiving(self, chunks: Iterable[bytes], size: int) -> AbstractContextManager[Upload]:
        return imports.received(self._store.data, chunks, size)

    def import_campaign(self, upload: Upload, sender: Sender = TABLET) -> Reply:
        """Play goes on while a long file is read, so `after` is held against the step at which it came."""
        with self._importing:
            if reply := self._turns.first_reply(sender):
                return reply
            with imports.arriving(self._store, upload) as (campaign, file):
                return self._turns.take(
                    replace(sender, after=None),
                    lambda stamp, _: steps.import_campaign(self._store, stamp, campaign, file),
                )

    def _count(self, landing: Landing, sender: Sender, *, sent: bool = False) -> Reply:
        photo, played, saved = self._photographer.take(landing.picture), False, False

        def play(stamp: Stamp, game: State) -> Done:
            nonlocal played
            played = True  # it isn't, if the request turns out to be a repeat
            if photo:
                self._store.readings.add(stamp.step, photo, landing)
            timing = self._turns.expectations.timing(landing.expected.mark)
            return self._play(stamp, game, as_seen(landing, photo, timing).but(sent=sent))

        try:
            reply = self._turns.take(sender, play)
            saved = played
            return reply
        finally:
            if photo and saved:
                self._photographer.keep()
            elif photo:
                self._photographer.discard(photo)

    def _play(self, stamp: Stamp, game: State, command: Command, seat: Seat | None = None) -> Done:
        now = Instant(run=self._run, seconds=self._clock())
        with self._dice.rolling((command.do, getattr(command, "roll", None))) as die:
            done = steps.play(self._store, stamp, game, command, die, now, seat)
        self.teaching.follow(stamp, game, command, done.rolls)
        return done
