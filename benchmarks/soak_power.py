"""kill -9 at 200 random moments during play. It stops at the first step lost, doubled or changed."""

import tempfile
from collections import Counter
from pathlib import Path

from tests.table.process import PowerCuts

GAMES, CUTS_EACH = 4, 50


def main() -> None:
    counts: Counter[str] = Counter()
    for seed in range(GAMES):
        with tempfile.TemporaryDirectory() as folder:
            counts += PowerCuts(Path(folder), seed).run(CUTS_EACH)
    print("Power: nothing lost or doubled;", ", ".join(f"{count:,} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
