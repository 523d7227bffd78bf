"""How often a rendered logo that was taught twice is read unasked, and what else is taken for it."""

import time
from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tests.vision.logos import leftmost, lesson, thrown, with_logos
from tests.vision.scenes import BLACK, STYLES, WHITE
from vision.learning.lesson import Lesson
from vision.learning.lessons import Lessons, doubted_faces
from vision.reading.marks import LOGO
from vision.reading.reading import Picture, Reading, Sides
from vision.reading.shared_reader import SharedReader
from vision.render.markings import Fonts
from vision.render.printing import any_printing
from vision.render.style import Style, any_style, plain_style, printed_with

SETS, THROWS = 40, 5
read = SharedReader().read


class DiceSet(NamedTuple):
    """`logo` and `others` are faces, counted from 1. The others are asked about too, or are ordinary."""

    style: Style
    size: float
    logo: int = 6
    others: tuple[int, ...] = (1, 1)
    sides: Sides = 6


def plain(rng: Generator, seed: int) -> DiceSet:
    return DiceSet(with_logos(seed, STYLES[str(rng.choice(list(STYLES)))], 6, 1), rng.uniform(40, 64))


def fancy(rng: Generator, seed: int) -> DiceSet:
    return DiceSet(with_logos(seed, any_style(rng, Fonts()), 6, 1), rng.uniform(40, 64))


def polyhedral(rng: Generator, seed: int) -> DiceSet:
    sides = (20, 12, 10, 8)[seed % 4]
    while LOGO not in (printing := any_printing(rng, sides, Fonts(), ornate=0)).shown:
        pass
    body, ink = (BLACK, WHITE) if rng.random() < 0.5 else (WHITE, BLACK)
    style = printed_with(plain_style(body, ink, sides=sides), printing)
    return DiceSet(style, rng.uniform(56, 68), printing.shown.index(LOGO) + 1, (3, 7), sides)


def trial(rng: Generator, dice: DiceSet, counts: Counter[str], ms: Counter[str]) -> None:
    def throw(face: int, tipped: float = 0) -> tuple[Picture, Reading, int | None]:
        picture = thrown(rng, dice.style, face, int(rng.integers(2, 6)), dice.size, tipped)
        began = time.process_time()
        reading = read(picture, dice.size, sides=[dice.sides])
        ms.update(reading=time.process_time() - began, readings=1)
        found = reading.dice and reading.dice[leftmost(reading)].x < 128
        return picture, reading, leftmost(reading) if found else None

    # Two answers to questions about that die, whether or not the tray makes a lesson of each.
    answers, taught = 0, list[Lesson]()
    for _ in range(8):
        picture, reading, at = throw(dice.logo)
        if at is not None and any(doubt.die == at for doubt in reading.doubts):
            answers += 1
            if at in doubted_faces(reading, picture):
                taught.append(lesson(answers, picture, reading.dice[at], dice.logo))
        if answers == 2:
            break
    lessons = Lessons(taught)
    for face in [dice.logo] * THROWS + [*dice.others]:
        picture, before, at = throw(face)
        began = time.process_time()
        after, is_logo = lessons.applied(picture, before, [dice.sides]), face == dice.logo
        ms.update(recalling=time.process_time() - began, recalls=1)
        changed = [
            n
            for n, die in enumerate(after.dice)
            if die.learnt or die.either or die.face != before.dice[n].face
        ]
        counts.update(others=len(after.dice) - (is_logo and at is not None))
        counts.update(changed=sum(n != at or not is_logo for n in changed))
        if is_logo:
            asked = at is not None and any(doubt.die == at for doubt in before.doubts)
            counts.update(logos=1, asked=asked, learnt=at is not None and after.dice[at].learnt)
    if dice.sides == 6:
        picture, before, at = throw(dice.logo, tipped=45)
        counts.update(tipped=1, cocked=any(die.learnt for die in lessons.applied(picture, before).dice))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    rows = {"Plain d6": plain, "Any d6: swirled, translucent, worn": fancy, "Plain d8 to d20": polyhedral}
    for name, make in rows.items():
        counts, ms = Counter[str](), Counter[str]()
        for seed in range(SETS):
            rng = np.random.default_rng(seed)
            trial(rng, make(rng, seed), counts, ms)
        ratio = ms["recalling"] / ms["recalls"] / (ms["reading"] / ms["readings"])
        print(
            f"{name}: {counts['learnt']} of {counts['logos']} logos read unasked "
            f"({counts['logos'] - counts['asked']} weren't doubted or found); "
            f"{counts['changed']} of {counts['others']} other dice changed; "
            f"{counts['cocked']} of {counts['tipped']} cocked by 45° read by a lesson; "
            f"recalling takes {ratio:.2f} of a reading's time"
        )
