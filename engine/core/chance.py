"""Counting the ways that dice can fall, in whole numbers."""

from functools import cache
from itertools import accumulate


@cache
def ways(count: int, sides: int = 6) -> tuple[int, ...]:
    """How many of the `sides ** count` throws give each total, indexed by the total."""
    if count == 0:
        return (1,)
    fewer = ways(count - 1, sides)
    return tuple(sum(fewer[max(total - sides, 0) : total]) for total in range(len(fewer) + sides))


@cache
def running_ways(count: int, sides: int) -> tuple[int, ...]:
    return (0, *accumulate(ways(count, sides)))


def ways_below(total: int, count: int, sides: int = 6) -> int:
    running = running_ways(count, sides)
    return running[min(max(total, 0), len(running) - 1)]
