"""The table that a benchmark of play ends with."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence


def print_outcomes(rows: Mapping[str, Counter[str]], columns: Sequence[str]) -> None:
    print(" " * 20 + "".join(f"{each:>16}" for each in columns))
    for name, counts in {**rows, "all": sum(rows.values(), Counter())}.items():
        print(f"{name:20}" + "".join(f"{counts[each]:16}" for each in columns))


def print_trays(
    seeds: range,
    played: Callable[[int], Iterable[tuple[str, str]]],
    rows: Iterable[str],
    columns: Sequence[str],
) -> None:
    """Play each tray. The last two outcomes are faults, and are named with their seeds as they come."""
    outcomes = {name: Counter[str]() for name in rows}
    for seed in seeds:
        for name, outcome in played(seed):
            outcomes[name][outcome] += 1
            if outcome in columns[-2:]:
                print(f"seed {seed} {name}: {outcome}", flush=True)
    print_outcomes(outcomes, columns)
