"""The outputs that are set up: started, stopped and tested from the set-up page, and handed the signals."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from device.output_settings import SECRET_KEYS
from device.preferences import PreferenceFile
from device.settings import Section
from engine import PLAYERS, Signal
from table.errors import NotNow, NotSaved
from table.outputs.output import Json, Output, Source
from table.play.table import Table

if TYPE_CHECKING:
    from table.outputs.foundry import Foundry

ADDRESSES = {"discord": "webhook", "wled": "host", "mqtt": "url", "foundry": "address"}
"""Each output, whose module has its name, and the key without which it is off."""


@dataclass
class _Running:
    settings: Section
    output: Output | None = None


class Outputs:
    """`fixed` is each one's section of the settings file, whose keys beat those of the set-up page."""

    def __init__(
        self, table: Table, data: Path, preferences: PreferenceFile, fixed: Mapping[str, Section]
    ) -> None:
        photo = partial(table.archive.photo, viewer=PLAYERS)
        self._source = Source(partial(table.feed.read, PLAYERS), table.feed.present(PLAYERS), photo, data)
        self._table = table
        self._preferences = preferences
        self._fixed = fixed
        self._running: dict[str, _Running] = {}
        self._changing, self._reporting = threading.Lock(), threading.Lock()
        for name in ADDRESSES:
            self._apply(name)

    def signal(self, signal: Signal) -> None:
        for running in self._running.values():
            if running.output:
                running.output.signal(signal)

    def origins(self) -> list[str]:
        """The sites whose pages an output needs to be let read the players' view."""
        running = self._running.get("foundry")
        return [dict(running.settings)["address"]] if running else []

    def foundry_at(self, origin: str | None) -> "Foundry | None":
        """That output, if a page from this site is Foundry's."""
        running = self._running.get("foundry")
        return cast("Foundry | None", running.output) if running and origin in self.origins() else None

    def view(self) -> Json:
        """For the GM, who is shown only the host of an address that holds a secret."""
        shown = {}
        for name, key in ADDRESSES.items():
            settings = dict(self._settings(name))
            if f"{name}.{key}" in SECRET_KEYS:
                settings[key] = settings[key] and urlsplit(settings[key]).hostname
            shown[name] = {"settings": settings, "overruled": sorted(self._fixed[name].model_fields_set)}
        return shown

    def change(self, name: str, changes: Mapping[str, Any]) -> None:
        with self._changing:
            saved: Section = getattr(self._preferences.current, name)
            changed, damaged = saved.model_validate({**dict(saved), **changes}), self._preferences.fault
            try:
                self._preferences.change(**{name: changed})
            except OSError as error:
                raise NotSaved("failing", f"The set-up wasn't saved: {error.strerror}.") from error
            if damaged:
                self._table.report("setup", "ok")
            self._apply(name)

    def test(self, name: str) -> None:
        running = self._running.get(name)
        if running is None or running.output is None:
            raise NotNow(self._table.health()[name]["message"] if running else "Set it up first.")
        running.output.test()

    def close(self) -> None:
        with self._changing:
            stopping, self._running = self._running, {}
        for running in stopping.values():
            if running.output:
                running.output.close(for_good=False)

    def _settings(self, name: str) -> Section:
        saved: Section = getattr(self._preferences.current, name)
        return saved.model_copy(update=self._fixed[name].model_dump(exclude_unset=True))

    def _apply(self, name: str) -> None:
        settings, old = self._settings(name), self._running.get(name)
        on = bool(getattr(settings, ADDRESSES[name]))
        if old and old.settings == settings:
            return
        if old:
            with self._reporting:
                self._running = {other: it for other, it in self._running.items() if other != name}
                self._table.forget(name)
            if old.output:
                old.output.close(for_good=not on)
        if on:
            self._running = {**self._running, name: _Running(settings)}
            self._start(name, self._running[name])
        else:  # What is rolled while it is off is never sent.
            with suppress(OSError):
                self._source.cursor_file(name).unlink()

    def _start(self, name: str, running: _Running) -> None:
        def report(state: str, message: str, *, ok: bool = True) -> None:
            with self._reporting:
                if self._running.get(name) is running:  # one that was slow to stop has no more to say
                    self._table.report(name, state, message, ok=ok)

        try:
            # Only now, so that a tray without it starts as fast.
            module = import_module(f"table.outputs.{name}")
        except ImportError:
            report(
                "missing",
                f"This needs more software: pip install 'dicetray[{name}]', then restart.",
                ok=False,
            )
        else:
            running.output = getattr(module, name.capitalize())(running.settings, self._source, report)
