"""Rendered play at random, on many floors and with many hands."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import click
import cv2
import numpy as np

from vision.reading.shared_reader import SharedReader
from vision.render.backdrop import felt
from vision.render.style import plain_style
from vision.simulation.acts import ACTS
from vision.simulation.hand import SKIN
from vision.simulation.nuisances import NUISANCES
from vision.simulation.script import BLUE, RED, WHITE, Script
from vision.simulation.stage import Stage
from vision.tracking.expected import ANYTHING, Expected
from vision.tracking.landing import Landing
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

# Some hands and some dice have nearly the colour of some floors.
FLOORS = (30, 92, 64), (120, 30, 35), (30, 40, 110), (35, 35, 38), (215, 212, 205), (180, 140, 105)
SKINS = SKIN, (95, 62, 45), (235, 195, 175), (170, 120, 85)
STYLES = WHITE, RED, BLUE, plain_style((30, 30, 34), (240,) * 3), plain_style((200, 165, 110), (40, 25, 15))
OUTCOMES = "right", "asked", "asked in part", "missed", "wrong yet sure"
CROWDED = 16  # dice, which are then swept up


def judged(faces: list[int], landings: list[Landing]) -> str:
    sure = [each for each in landings if each.kind == "thrown" and each.new_dice.sure]
    counted = Counter(die.face for each in sure for die in each.new_dice.dice)
    if len(sure) < len(landings) and counted <= Counter(faces):
        return "asked in part" if sure and counted != Counter(faces) else "asked"
    if sure and (len(sure) > 1 or counted != Counter(faces)):
        return "wrong yet sure"
    return "missed" if faces and not sure else "right"


def played(
    seed: int,
    read: Read,
    acts: Sequence[str] = tuple(ACTS),
    nuisance: str | None = None,
    *,
    told: bool = False,
) -> Iterator[tuple[str, str]]:
    """Each of eight acts at one tray, and its outcome."""
    rng = np.random.default_rng(seed)
    floor, skin = felt(rng, 640, 480, FLOORS[rng.integers(len(FLOORS))]), SKINS[rng.integers(len(SKINS))]
    stage = Stage(rng, edge=rng.uniform(28, 52), floor=floor, skin=skin)
    play, style = Script(stage, rng.choice([10, 15, 15, 24])), STYLES[rng.integers(len(STYLES))]
    tracker, chance = Tracker(read), np.random.default_rng([seed, 1])
    play.wait(0.4)
    for _ in range(8):
        lying = len(play.now.lying)
        act = "throw" if not lying else "sweep_and_throw" if lying > CROWDED else str(rng.choice(acts))
        faces = ACTS[act](play, style)
        play.withdraw()
        play.wait(1)
        expected = Expected(len(faces) or int(chance.integers(1, 4))) if told else ANYTHING
        frames = (
            (NUISANCES[nuisance](each, t, chance) if nuisance else each, t) for each, t in play.frames()
        )
        yield act, judged(faces, [landing for frame in frames if (landing := tracker.see(*frame, expected))])


@click.command(help=__doc__)
@click.option("--trays", default=100, show_default=True, help="Each sees eight acts.")
@click.option("--seed", default=0, help="Of the first tray.")
@click.option("--nuisance", type=click.Choice(list(NUISANCES)))
@click.option(
    "--told", is_flag=True, help="A call is open: for the dice that are thrown, or else for up to 3."
)
def main(trays: int, seed: int, nuisance: str | None, told: bool) -> None:
    cv2.setNumThreads(1)
    reader, outcomes = SharedReader(), defaultdict[str, Counter[str]](Counter)
    for tray in range(seed, seed + trays):
        for act, outcome in played(tray, reader.read, nuisance=nuisance, told=told):
            outcomes[act][outcome] += 1
            if outcome in OUTCOMES[3:]:
                print(f"seed {tray} {act}: {outcome}", flush=True)
    outcomes["all"] = sum(outcomes.values(), Counter())
    print(" " * 20 + "".join(f"{each:>16}" for each in OUTCOMES))
    for act in (*ACTS, "all"):
        print(f"{act:20}" + "".join(f"{outcomes[act][each]:16}" for each in OUTCOMES))


if __name__ == "__main__":
    main()
