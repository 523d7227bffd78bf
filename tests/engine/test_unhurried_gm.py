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
    ("dice", "roll", {"default": {"notation": "3d6!"}}),
    ("dice", "volley", {"default": {"pool": 3, "hit": 3, "wound": 3}}),
]
FATES = (
    "sure",
    "sure",
    "hard to read",
    "cocked",
    "stalled",
    "moved",
    "unread",
    "unread and thrown again",
    "ghost",
)
THROWN_AGAIN = "cocked", "unread and thrown again"
WAYS = "answer", "edit", "type", "photo"


def called(system, kind, fields, after=()):
    evening = party()
    evening.system, evening.tray = system, [2] * 50
    if "default" in fields:
        call = {"system": system, "kind": kind, "tray": "none", **fields["default"]}
        evening.game("save_roll", name="Usual", call=call, default=True)
    else:
        for each in after:
            evening.apply(each)
        evening.call(kind, tray="none", **fields)
    return evening


def odd_die(dice):
    return next((at for at, die in enumerate(dice) if die.rgb == RED and len(dice) > 2), None)


def seen(dice, photo, doubts=(), **how):
    doubts = [engine.SeenDoubt(why="it is in doubt", **doubt) for doubt in doubts]
    return engine.Seen(dice=dice, damage_die=odd_die(dice), doubts=doubts, photo=photo, **how)


def any_face(sides, rng):
    return rng.choice([*faces_of(sides), sides, sides])


def true_throws(evening, rng):
    """What the roll asks for, a large pool in two handfuls, through a camera that never doubts."""
    throws = []
    if evening.state.roll is None:
        dice = [engine.Die(face=any_face(6, rng), rgb=WHITE, colour="white") for _ in range(3)]
        throws.append((dice, evening.apply(seen(dice, "sure")).throws[0].request, True))
    while (roll := evening.state.roll) and (request := roll.waiting_for).kind == "dice":
        kinds = die_by_die(request.piles) or [6] * 3
        kinds = kinds[: rng.randint(2, 4)] if len(kinds) > 4 and not request.have else kinds
        colours = [WHITE] * (len(kinds) - 1) + [RED if request.damage_die or request.again else WHITE]
        dice = [
            engine.Die(face=any_face(sides, rng), sides=sides, rgb=rgb, colour=COLOURS[rgb])
            for sides, rgb in zip(kinds, colours, strict=True)
        ]
        throws.append((dice, request.name, len(dice) == request.wanted))
        evening.apply(seen(dice, "sure"))
    return throws


def as_the_camera_has_it(dice, fate, photo, rng):
    at = rng.randrange(len(dice))
    misread = [die.but(face=any_face(die.sides, rng)) if n == at else die for n, die in enumerate(dice)]
    again = seen([dice[at]], photo + " again", lying=len(dice) - 1)
    return {
        "sure": [seen(dice, photo)],
        "hard to read": [seen(misread, photo, [{"die": at}])],
        "cocked": [seen(misread, photo, [{"die": at, "cocked": True}]), again],
        "stalled": [seen(dice, photo, [{"die": n, "about": "throw"} for n in range(len(dice))])],
        "moved": [seen(dice, photo, kind="moved")],
        "unread": [seen([], photo, [{}])],
        "unread and thrown again": [seen([], photo, [{}]), seen(dice, photo + " again")],
        "ghost": [seen([*dice, misread[at].but(rgb=WHITE)], photo, [{"die": len(dice)}])],
    }[fate]


class Gm:
    """Knows the true faces, and gives them in any way that the page offers."""

    def __init__(self, evening, rng):
        self.evening, self.rng = evening, rng
        self.truth = {}  # by photo: the throw's fate, its dice, and their request
        self.given = set()

    def next_question(self):
        while not (view := self.evening.view())["question"] and view["just_thrown"]:
            self.evening.do("use_thrown")
        return view["question"]

    def answer_all(self):
        while question := self.next_question():
            photo = question["photo"].removesuffix(" again")
            fate, dice, request = self.truth[photo]
            way, options = self.rng.choice(WAYS), [each["option"] for each in question["options"]]
            if photo in self.given:
                self.evening.do("answer", option="dismiss")
            elif question["reason"] == "twice":
                self.evening.do("answer", option="apart")
            elif way == "answer" and question["reason"] == "earlier":
                self.evening.do("answer")
            elif way == "answer" and "thrown_again" in options and fate in THROWN_AGAIN:
                self.evening.do("answer", option="thrown_again")
            elif not (way in ("type", "photo") and self.give_all(way, photo, request)):
                faces = [{"face": die.face, "sides": die.sides} for die in dice]
                self.evening.do("answer", faces=faces, damage_die=odd_die(dice))
                self.given.add(photo)

    def give_all(self, way, first, request):
        """Every handful that has been thrown for the request, if that completes it."""
        photos = [at for at, (*_, name) in self.truth.items() if name == request and int(at) >= int(first)]
        dice, roll = [die for at in photos for die in self.truth[at][1]], self.evening.state.roll
        if roll is None or roll.dice_request(request).wanted != len(dice):
            return False
        if way == "photo":
            self.evening.apply(seen(dice, "the GM's", kind="asked", sent=True))
            if (self.evening.view()["question"] or {}).get("photo") == "the GM's":
                self.evening.do("answer", damage_die=odd_die(dice))
        else:
            typed = [{"face": die.face, "sides": die.sides} for die in dice]
            self.evening.do("throw", dice=typed, damage_die=odd_die(dice))
        self.given.update(photos)
        return True


def outcome(evening):
    return [(roll.status, roll.working) for roll in evening.rolls.values()]


def played(call, seed):
    rng, true, evening = random.Random(seed), called(*call), called(*call)
    gm = Gm(evening, rng)
    for number, (dice, request, is_whole) in enumerate(true_throws(true, rng)):
        # In a handful, a ghost stands for a die that is yet to come, and this GM wouldn't know which.
        fates = FATES if is_whole else FATES[:-1]
        if "default" in call[2] and not number:  # with no call open, dice that weren't seen thrown are none
            fates = [fate for fate in FATES if not fate.startswith(("moved", "unread"))]
        gm.truth[str(number)] = (fate := rng.choice(fates)), dice, request
        for each in as_the_camera_has_it(dice, fate, str(number), rng):
            evening.apply(each)
        if rng.random() < 0.3:
            gm.answer_all()
    gm.answer_all()
    return outcome(evening), outcome(true), gm.truth


def played_eagerly(call, seed):
    """The first throw comes before the call, and each stays in the tray."""
    rng, true = random.Random(seed), called(*call)
    throws = true_throws(true, rng)
    first, request, _ = throws[0]
    gm = Gm(called(*call, after=[seen(first, "0")]), rng)
    gm.truth["0"] = "sure", first, request
    for number, (dice, request, _) in enumerate(throws[1:], 1):
        gm.truth[str(number)] = (fate := rng.choice(FATES[:-1])), dice, request
        for each in as_the_camera_has_it(dice, fate, str(number), rng):
            gm.evening.apply(each.but(lying=each.lying + len(first) - (len(dice) == 1)))
    gm.answer_all()
    return outcome(gm.evening)[-1], outcome(true)[-1], gm.truth


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[1])
def test_the_roll_is_the_true_one_however_late_the_answers_come(call):
    for seed in range(20):
        got, true, truth = played(call, seed)
        assert got == true, (seed, truth)


@pytest.mark.parametrize("call", [CALLS[at] for at in (0, 3, 4, 5, 9, 12, 15)], ids=lambda call: call[1])
def test_so_it_is_if_the_first_throw_came_before_the_call(call):
    for seed in range(10):
        got, true, truth = played_eagerly(call, seed)
        assert got == true, (seed, truth)
