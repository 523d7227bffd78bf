"""Does anything slow as the journal grows? Times 50,000 rolls against 5,000, in turns."""

import statistics
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import count, product
from pathlib import Path

from flask.testing import FlaskClient

import engine
from table.play.table import Table
from table.storage.backups import back_up
from table.storage.database import JOURNAL, open_database
from table.storage.journal import Packed, Stamp
from table.storage.rolls import ThisEvening
from table.storage.store import Store
from vision.reading.sets import alike, odd_one
from web.access.pairing import Pairing
from web.app import create_app

SIZES = (5_000, 50_000)
ROLLS_AN_EVENING = 250
STARTS, REPEATS = 7, 60
CALL = {"system": "nanochrome", "kind": "check", "who": "Player 1", "characteristic": "wisdom", "target": 12}
THROW = {"faces": [3, 4, 5]}


def fill(data: Path, rolls: int) -> None:
    """A party of five, and one real call and throw journalled again and again under new ids."""
    with Table.open(data) as table:
        for number in range(1, 6):
            sheet = {"name": f"Player {number}", "skills": ["Stealth"], "weapons": [{"name": "knife"}]}
            table.do(engine.parse_command({"system": "nanochrome", "do": "add_character", "sheet": sheet}))
    with closing(open_database(data)) as db:
        store = Store(db, data, print)
        stamp = Stamp(store.journal.last_step(), 1, 1, "gm", None)
        context = engine.Context(
            lambda: 1,
            lambda sides: 1,
            alike,
            odd_one,
            ThisEvening(store.journal, store.rolls, stamp),
            engine.Instant(run=0, seconds=0),
        )
        call = engine.apply(table.game, engine.parse_command({"do": "call", "call": CALL}), context)
        throw = engine.apply(call.state, engine.parse_command({"do": "throw", **THROW}), context)
        played = [(step, Packed.of(step.rolls[0])) for step in (call, throw)]
        numbers, evening = count(stamp.step + 1), 1
        with store.transaction():
            for roll_id in range(1, rolls + 1):
                evening = evening if roll_id % ROLLS_AN_EVENING else store.campaigns.add_evening(1)
                for step, packed in played:
                    stamp = Stamp(next(numbers), 1, evening, "gm", None)
                    store.journal.play(stamp, step.record, step.name, step.state, ())
                    store.journal.store_roll(stamp, replace(packed, id=roll_id))
                    db.execute(
                        "INSERT INTO replies VALUES (?, ?)", (f"{hash(str(stamp.step)):x}", packed.blob)
                    )
    back_up(data, stamp.step)


def post(http: FlaskClient, path: str, body: dict[str, object]) -> None:
    reply = http.post(f"/api/{path}", json={**body, "id": str(time.perf_counter_ns())})
    assert reply.status_code == 200, reply.text


def roll(http: FlaskClient) -> None:
    post(http, "calls", {**CALL, "replace": True})
    post(http, "throws", THROW)


def undo(http: FlaskClient) -> None:
    post(http, "undo", {})


def history(http: FlaskClient) -> None:
    evening = next(evening for evening in http.get("/api/evenings").json["evenings"] if evening["rolls"] > 50)
    assert len(http.get(f"/api/rolls?evening={evening['id']}").json["rolls"]) == 50


def start(data: Path, opened: ExitStack) -> FlaskClient:
    http = create_app(opened.enter_context(Table.open(data)), Pairing(data, "token")).test_client()
    http.environ_base["HTTP_AUTHORIZATION"] = "Bearer token"
    http.get("/api/state")
    return http


def time_start(data: Path) -> float:
    with ExitStack() as opened:
        began = time.perf_counter()
        start(data, opened)
        taken = time.perf_counter() - began
    for thread in threading.enumerate():
        if thread.name == "backups":  # one tray's check mustn't run into the other's start
            thread.join()
    return taken * 1000


def time_play(folders: dict[int, Path], times: dict[int, dict[str, list[float]]]) -> None:
    """Both trays are open and act alternately, so that whatever else the machine does slows both alike."""
    with ExitStack() as opened:
        trays = {size: start(data, opened) for size, data in folders.items()}
        actions = {"a roll": roll, "first page of history": history, "undo": undo}
        for _, name, size in product(range(REPEATS), actions, trays):
            began = time.perf_counter()
            actions[name](trays[size])
            times[size][name].append((time.perf_counter() - began) * 1000)


def main() -> None:
    times = {size: defaultdict(list) for size in SIZES}
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, str(size)) for size in SIZES}
        for size, data in folders.items():
            fill(data, size)
        for _, size in product(range(STARTS), SIZES):
            times[size]["start-up"].append(time_start(folders[size]))
        time_play(folders, times)
        megabytes = (folders[SIZES[1]] / JOURNAL).stat().st_size / 1e6
    print(f"{'Journal, median ms':24}{SIZES[0]:>9,}{SIZES[1]:>9,}   ratio (at most 1.5)")
    for name in times[SIZES[0]]:
        small, large = (statistics.median(times[size][name]) for size in SIZES)
        print(f"{name:24}{small:9.1f}{large:9.1f}{large / small:8.2f}")
    print(f"{SIZES[1]:,} rolls take {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
