"""How long the exact odds of a pool take, from cold, beside enumerating the throws of just six dice."""

from collections.abc import Callable
from functools import partial
from itertools import product
from statistics import median
from time import perf_counter

from engine.core import chance
from engine.games.sixes.odds import of_pool

LIMIT_MS = 20  # for a pool of 30


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(21):
        for cached in (of_pool, chance.ways, chance.running_ways):
            cached.cache_clear()
        start = perf_counter()
        work()
        times.append(1000 * (perf_counter() - start))
    return median(times)


def main() -> None:
    baseline = milliseconds(lambda: sum(sum(faces) >= 21 for faces in product(range(1, 7), repeat=6)))
    print(f"enumerating 6 dice (baseline): {baseline:.1f} ms")
    for pool in (10, 30, 60):
        took = milliseconds(partial(of_pool, pool, round(3.5 * pool), pool // 6, True))
        limit = f" (limit {LIMIT_MS} ms)" if pool == 30 else ""
        print(f"odds of a pool of {pool}: {took:.1f} ms, {took / baseline:.2f}× the baseline{limit}")


if __name__ == "__main__":
    main()
