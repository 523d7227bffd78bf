"""Players throw on while the tray has a question. Truthful answers, however late, give the true roll."""

import random

import pytest

import engine
from engine.core.kinds import faces_of
from engine.core.piles import die_by_die
from tests.engine.evening import COLOURS, RED, WHITE, party

WITS = {"who": "Mara", "characteristic": "wisdom"}
PART = {"pool": 2, "target": 7}
CALLS = [
    ("nanochrome", "attack", {"who": "Mara", "target": 9}),
    ("nanochrome", "attack", {"who": "Mara", "against": "Ivo", "feat": "violent_hit"}),
    ("nanochrome", "attack", {"who": "Mara", "against": "Ivo", "feat": "caution"}),
    ("nanochrome", "save", {**WITS, "rolled_difficulty": 2}),
    ("nanochrome", "opposed", {**WITS, "opponent": {**WITS, "who": "Ivo"}}),
    ("nanochrome", "group", {"target": 12, "members": [WITS, {**WITS, "who": "Ivo"}, {}]}),
    ("nanochrome", "golden_rule", {}),
    ("sixes", "check", {"pool": 7, "target": 20}),
    ("sixes", "check", {"target": 25, "handfuls": True}),
    ("sixes", "coordinated", {"parts": [PART, PART, {"pool": 1, "target": 3}]}),
    ("sixes", "constructive", {"parts": [PART, {"pool": 5, "target": 15}]}),
    ("sixes", "initiative", {"members": [1, 1, 2]}),
    ("dice", "roll", {"notation": "3d6!"}),
    ("dice", "roll", {"notation": "2d4rr1 + 1d6!"}),
    ("dice", "d20", {"target": 8, "damage": "1d20 + 1"}),
    ("dice", "volley", {"pool": 4, "hit": 3, "wound": 3, "save": 4}),
]
FATES = "sure", "sure", "hard to read", "cocked", "stalled", "moved", "unread", "ghost"


def called(system, kind, fields):
    evening = party()
    evening.system, evening.tray = system, [2] * 50
    evening.call(kind, tray="none", **fields)
    return evening


def odd_die(dice):
    return next((at for at, die in enumerate(dice) if die.rgb == RED and len(dice) > 2), None)


def seen(dice, photo, doubts=(), kind="thrown"):
    doubts = [engine.SeenDoubt(why="it is in doubt", **doubt) for doubt in doubts]
    return engine.Seen(dice=dice, damage_die=odd_die(dice), doubts=doubts, kind=kind, photo=photo)


def any_face(sides, rng):
    return rng.choice([*faces_of(sides), sides, sides])


def true_throws(evening, rng):
    """What the roll asks for, a large pool in two handfuls, through a camera that never doubts."""
    throws = []
    while (roll := evening.state.roll) and (request := roll.waiting_for).kind == "dice":
        kinds = die_by_die(request.piles) or [6] * 3
        kinds = kinds[: rng.randint(2, 4)] if len(kinds) > 4 and not request.have else kinds
        colours = [WHITE] * (len(kinds) - 1) + [RED if request.damage_die or request.again else WHITE]
        dice = [
            engine.Die(face=any_face(sides, rng), sides=sides, rgb=rgb, colour=COLOURS[rgb])
            for sides, rgb in zip(kinds, colours, strict=True)
        ]
        throws.append((dice, len(dice) == request.wanted))
        evening.apply(seen(dice, "sure"))
    return throws


def as_the_camera_has_it(dice, fate, photo, rng):
    at = rng.randrange(len(dice))
    misread = [die.but(face=any_face(die.sides, rng)) if n == at else die for n, die in enumerate(dice)]
    return {
        "sure": [seen(dice, photo)],
        "hard to read": [seen(misread, photo, [{"die": at}])],
        "cocked": [seen(misread, photo, [{"die": at, "cocked": True}]), seen([dice[at]], photo + " again")],
        "stalled": [seen(dice, photo, [{"die": n, "about": "throw"} for n in range(len(dice))])],
        "moved": [seen(dice, photo, kind="moved")],
        "unread": [seen([], photo, [{}])],
        "ghost": [seen([*dice, misread[at].but(rgb=WHITE)], photo, [{"die": len(dice)}])],
    }[fate]


def answer_all(evening, truth):
    while question := evening.view()["question"]:
        fate, dice = truth[question["photo"].removesuffix(" again")]
        if "thrown_again" in [each["option"] for each in question["options"]] and fate == "cocked":
            evening.do("answer", option="thrown_again")
        else:
            faces = [{"face": die.face, "sides": die.sides} for die in dice]
            evening.do("answer", faces=faces, damage_die=odd_die(dice))


def outcome(evening):
    return [(roll.status, roll.working) for roll in evening.rolls.values()]


def played(call, seed):
    rng, true, evening, truth = random.Random(seed), called(*call), called(*call), {}
    for number, (dice, is_whole) in enumerate(true_throws(true, rng)):
        # In a handful, a ghost stands for a die that is yet to come, and this GM wouldn't know which.
        truth[str(number)] = (fate := rng.choice(FATES if is_whole else FATES[:-1])), dice
        for each in as_the_camera_has_it(dice, fate, str(number), rng):
            evening.apply(each)
        if rng.random() < 0.3:
            answer_all(evening, truth)
    answer_all(evening, truth)
    return outcome(evening), outcome(true), truth


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[1])
def test_the_roll_is_the_true_one_however_late_the_answers_come(call):
    for seed in range(20):
        got, true, truth = played(call, seed)
        assert got == true, (seed, truth)
