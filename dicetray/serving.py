"""Running a tray as a process: from start-up to Ctrl-C or SIGTERM."""

import atexit
import ctypes
import logging
import os
import signal
import threading
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

import click

from device.cameras.choice import UnknownCamera
from device.network import base_url
from device.systemd import Watchdog, notify
from dicetray.invitation import print_invitation
from dicetray.settings import ServerSettings, Settings
from dicetray.tray import Tray, open_tray
from table.errors import TableError
from web.server import Server

LONGEST_EXIT_SECONDS = 1.6
M_ARENA_MAX = -8  # from glibc's malloc.h


def run_tray(settings: Settings) -> None:
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    _share_one_heap()
    stops: SimpleQueue[int] = SimpleQueue()  # Setting an Event from a signal handler can deadlock.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: stops.put(number))
    poweroff_file = os.environ.get("DICETRAY_POWEROFF_FILE")
    try:
        with open_tray(
            settings,
            token=os.environ.get("DICETRAY_GM_TOKEN"),
            poweroff_file=Path(poweroff_file) if poweroff_file else None,
        ) as tray:
            _serve(tray, settings.server, stops)
    except (TableError, UnknownCamera) as error:
        raise click.ClickException(str(error)) from error
    # All is closed, and Python's own tidying of every module would take a Pi seconds.
    atexit.register(os._exit, 0)


def _serve(tray: Tray, settings: ServerSettings, stops: SimpleQueue[int]) -> None:
    try:
        server = Server(tray.app, settings.host, settings.port)
    except (OSError, ValueError) as error:
        raise click.ClickException(
            f"Can't serve on {settings.host}, port {settings.port}: {error}. Try another --port or --host."
        ) from error
    server.start()
    print_invitation(tray.pairing, base_url(settings.host, server.port))
    click.echo(tray.rig.panel.status.message)
    tray.rig.start()

    tell_systemd = partial(notify, os.environ.get("NOTIFY_SOCKET"))
    watchdog = Watchdog(tray.rig.stalls, tell_systemd)
    tell_systemd("READY=1")
    while True:
        try:
            stops.get(timeout=1)
            break
        except Empty:
            watchdog.check()

    _exit_soon()
    tray.rig.stop()
    server.stop()


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each keeps the room that a reading once took."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_ARENA_MAX, 1)


def _exit_soon() -> None:
    """Closing a camera can hang in the kernel. Every step is already saved, so nothing is lost by leaving."""
    deadline = threading.Timer(LONGEST_EXIT_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()
