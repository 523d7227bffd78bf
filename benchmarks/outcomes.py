"""The table that a benchmark of play ends with."""

from collections import Counter
from collections.abc import Mapping, Sequence


def print_outcomes(rows: Mapping[str, Counter[str]], columns: Sequence[str]) -> None:
    print(" " * 20 + "".join(f"{each:>16}" for each in columns))
    for name, counts in {**rows, "all": sum(rows.values(), Counter())}.items():
        print(f"{name:20}" + "".join(f"{counts[each]:16}" for each in columns))
