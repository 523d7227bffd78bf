"""How long a roll takes to reach the last of 12 open pages, on the loopback, beside one page."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.table.live import Page, ask
from tests.table.process import served
from tests.table.random_play import CAST

ROLLS = 100
CHECK = {"system": "nanochrome", "kind": "check", "who": "Mara", "characteristic": "wisdom", "target": 12}


def delays(port: int, count: int) -> list[float]:
    """Milliseconds from sending a throw until every page has read its event. Two pages are the GM's."""
    pages = [Page(port, gm=number < 2) for number in range(count)]
    for page in pages:
        page.state()
    times = []
    for _ in range(ROLLS):
        roll = ask(port, "calls", CHECK)[1]["roll"]
        for page in pages:
            page.state()
        began = time.perf_counter()
        ask(port, "throws", {"faces": [3, 4, 5]})
        states = [page.state() for page in pages]
        times.append((time.perf_counter() - began) * 1000)
        assert {(state["rolls"][0]["id"], state["rolls"][0]["status"]) for state in states} == {
            (roll["id"], "done")
        }
    for page in pages:
        page.close()
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as data, served(Path(data)) as (_, port):
        for command in CAST:
            ask(port, "commands", command)
        for count in (1, 12):
            times = delays(port, count)
            median, worst = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"A roll reaches {count:2} open: median {median:.1f} ms, 95th percentile {worst:.1f} ms")


if __name__ == "__main__":
    main()
