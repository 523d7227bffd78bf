"""Reads dice of every kind."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.reading import colour
from vision.reading.finder import Pyramid
from vision.reading.kinds_search import CERTAIN, COUNTS, FOUND, KindsSearch, Thing
from vision.reading.mark_reader import MarkReader
from vision.reading.marks import MARKS
from vision.reading.neighbours import by_its_neighbours
from vision.reading.nets import MODELS
from vision.reading.pose import Pose, softmax, tilt_of
from vision.reading.reading import (
    CUBES,
    LEAST_WIDTH,
    MAX_DICE,
    WIDTH,
    Box,
    Doubt,
    FoundDie,
    Lean,
    Picture,
    Reading,
    Sides,
    is_inside,
)
from vision.reading.second_opinion import Judged, needs_none, reconciled
from vision.reading.sets import grouped
from vision.reading.spotter import Level, Top, tops
from vision.reading.verdict import Verdict, verdict

_FAINT = 0.5  # the standing from which something that isn't counted is worth a question
_NOT_RULED_OUT = 0.05  # the standing that will do beside a die
_COCKED = 0.45  # how far a die may lean from what the camera's place explains
_AT_ODDS = 0.25  # in radians. On real dice that lay flat, the two differed by a third of that
_USUAL_LENS = 0.8  # how much that lean changes from one corner of a picture to the other
_SQUARE_ON, _ASKEW = 0.6, 0.55  # in radians: the tilt of a d4's side, and of a d20's top
_APEX = 0.8  # above a d4's middle, in edges


@dataclass(frozen=True, eq=False)
class _Top:
    pose: Pose  # of the likeliest face
    marks: NDArray[Any]  # over all the faces that may be the top


class KindsReader:
    """Like `Reader`, it serves one thread at a time."""

    def __init__(self, models: Path = MODELS) -> None:
        self._search, self._marks = KindsSearch(models), MarkReader(models)

    def read(
        self,
        picture: Picture,
        d6: Reading,
        sides: Collection[Sides],
        die_size: float | None = None,
        within: Sequence[Box] | None = None,
        lean: Lean | None = None,
    ) -> Reading:
        """`d6` is the d6 reader's reading of the same picture, or an empty one."""
        pyramid = Pyramid(picture)
        things = self._search.things(pyramid, die_size, within, d6.dice)
        reasons = {doubt.die: doubt.reason for doubt in reversed(d6.doubts)}
        judged = {t: (d6.dice[t.d6], reasons.get(t.d6)) for t in things if t.d6 is not None}
        read = {
            thing: self._top(pyramid, thing, _level(thing, things, pyramid, lean))
            for thing in things
            if (not needs_none(thing, judged[thing]) if thing in judged else thing.standing_if_read > COUNTS)
        }
        fate = [t for t, top in read.items() if _is_fate(t, top)]
        for thing, top in read.items():
            among_fate = any(other is not thing for other in fate)
            said = verdict(thing.kinds[1:], top.marks, sides, among_fate=among_fate)
            said = by_its_neighbours(said, self._marks, pyramid, top.pose)
            own = _judged(thing, top.pose, said, pyramid, lean)
            if thing in judged:
                judged[thing] = reconciled(thing, judged[thing], own, said)
            elif _counts(thing, said, is_blank_likely=6 not in sides or among_fate):
                judged[thing] = own
        dice = sorted(
            (each for each in judged.values() if is_inside(each[0].x, each[0].y, within)),
            key=lambda each: (each[0].y, each[0].x),
        )
        doubts = [Doubt(reason, die.x, die.y, index) for index, (die, reason) in enumerate(dice) if reason]
        possible = [t for t in things if t in judged or _is_possible(t, judged, among_fate=bool(fate))]
        doubts += _uncounted(possible, judged, d6, within)
        if len(dice) > MAX_DICE or any(doubt.reason == "too_many" for doubt in d6.doubts):
            doubts.insert(0, Doubt("too_many", pyramid.width / 2, pyramid.height / 2, None))
        return Reading(*grouped([die for die, _ in dice]), tuple(doubts))

    def _top(self, pyramid: Pyramid, thing: Thing, level: Level) -> _Top:
        if thing.chance_of(4) > 0.5:
            return self._apex(pyramid, thing)
        faces = tops(thing.spots, level)
        marks = [self._marks.read(pyramid, face) for face in faces]
        return _Top(faces[0].pose, np.average(marks, 0, [face.chance for face in faces]))

    def _apex(self, pyramid: Pyramid, d4: Thing) -> _Top:
        """Every side of a d4 tells its face, so the sides are witnesses, not rivals."""
        sides: list[Top] = []
        evidence = np.zeros(len(MARKS))
        for side in tops(d4.spots, None):
            if softmax(evidence).max() < 0.97 and all(
                math.cos(side.pose.turn - s.pose.turn) < 0 for s in sides
            ):
                sides.append(side)
                weight = math.sqrt(side.chance / sides[0].chance)
                evidence += weight * np.log(self._marks.read(pyramid, side) + 0.0003)
        return _Top(sides[0].pose, softmax(evidence))


def _level(thing: Thing, things: Sequence[Thing], pyramid: Pyramid, lean: Lean | None) -> Level:
    """Where the camera is: as given, as the nearest other dice show it, or else above the middle."""
    if lean:
        return Level(tilt_of(lean(thing.x, thing.y)), 0.13, 7)
    others = [other for other in things if other is not thing and other.standing > CERTAIN]
    if nearest := sorted(others, key=lambda other: math.hypot(other.x - thing.x, other.y - thing.y))[:4]:
        return Level(tilt_of(np.median([other.lean for other in nearest], 0)), 0.22, 4)
    from_middle = np.array([thing.x - pyramid.width / 2, thing.y - pyramid.height / 2])
    return Level(tilt_of(from_middle / math.hypot(pyramid.width, pyramid.height) * _USUAL_LENS), 0.27, 2)


def _is_fate(thing: Thing, top: _Top) -> bool:
    """Beyond mistaking for a d6."""
    return bool(
        top.marks[MARKS.index("+")] > 0.9 or (thing.standing > CERTAIN and top.marks[MARKS.index(" ")] > 0.9)
    )


def _counts(thing: Thing, said: Verdict, *, is_blank_likely: bool) -> bool:
    """Keys, tiles and drawings pass for cubes that are blank or can't be read. They are only asked about."""
    if (said.sides, said.face) == ("F", 0) and not is_blank_likely:
        return False
    if said.confidence > 0.6:
        return _standing(thing, said) > COUNTS
    return thing.standing > (0.97 if said.sides in CUBES else CERTAIN)


def _standing(thing: Thing, said: Verdict) -> float:
    return thing.standing_if_read if said.confidence > 0.9 else thing.standing


def _judged(thing: Thing, pose: Pose, said: Verdict, pyramid: Pyramid, lean: Lean | None) -> Judged:
    is_cube, rgb = said.sides in CUBES, colour.whole_die_colour(thing.spots[-1].crop)
    across, down = thing.lean.tolist()
    rise = _APEX * thing.size * (said.sides == 4)
    x, y = (thing.x + across * rise, thing.y + down * rise) if is_cube or rise else (pose.x, pose.y)
    place = x, y, thing.size * (1 if is_cube else WIDTH)
    die = FoundDie(
        *place, said.face, said.confidence, rgb, colour.name(rgb), lean=(across, down), sides=said.sides
    )
    if min(thing.x, thing.y, pyramid.width - thing.x, pyramid.height - thing.y) < 0.4 * thing.size:
        return die, "cut_off"
    if thing.size * WIDTH < LEAST_WIDTH and said.doubt != "other_kind":
        return die, "too_small"
    leans = lean and math.dist(lean(thing.x, thing.y), thing.lean) > _COCKED
    if leans or _is_on_an_edge(thing, said, pose):
        return die, "cocked"
    if not said.doubt and _may_be_another_face(said.sides, pose, lean):
        return die, "unclear_face"
    return die, said.doubt or ("maybe_no_die" if _standing(thing, said) < CERTAIN else None)


def _is_on_an_edge(thing: Thing, said: Verdict, top: Pose) -> bool:
    """Then its top points another way than the die as a whole. So may a flat d20's, whose faces are small."""
    return said.sides in (8, 10, 100, 12) and math.dist(top.tilt, tilt_of(thing.lean)) > _AT_ODDS


def _may_be_another_face(sides: Sides, pose: Pose, lean: Lean | None) -> bool:
    """Any corner of a d4's side may be its apex, and only the camera's place tells a d20's top."""
    tilt = math.hypot(*pose.tilt)
    return (sides == 4 and tilt < _SQUARE_ON) or (sides == 20 and not lean and tilt > _ASKEW)


def _is_possible(thing: Thing, dice: Collection[Thing], *, among_fate: bool) -> bool:
    """The spotter may make little of a blank, or of a die that runs together with another of its colour."""
    touches = any(math.hypot(thing.x - die.x, thing.y - die.y) < 1.6 * die.size for die in dice)
    is_crowded_out = touches and thing.score > FOUND and thing.standing > _NOT_RULED_OUT
    return is_crowded_out or (thing.standing_if_read if among_fate else thing.standing) > _FAINT


def _uncounted(
    things: Sequence[Thing], counted: Collection[Thing], d6: Reading, within: Sequence[Box] | None
) -> list[Doubt]:
    """What either reader thinks may be one more die."""
    places = [(thing.x, thing.y) for thing in things if thing not in counted]
    places += [
        (doubt.x, doubt.y)
        for doubt in d6.doubts
        if doubt.reason == "maybe_a_die"
        and not any(t.covers(doubt.x, doubt.y) and (t.d6 is None or t.chance_of(6) < 0.5) for t in things)
    ]
    return [Doubt("maybe_a_die", x, y, None) for x, y in places if is_inside(x, y, within)]
