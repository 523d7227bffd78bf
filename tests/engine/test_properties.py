"""Seeded evenings of random play, sense and nonsense mixed."""

import json
from contextlib import suppress
from random import Random

import pytest

import engine
from engine import Refused
from tests.engine.evening import BLUE, RED, WHITE, brawl

NAMES = ["Mara", "Ivo", "Guard 1", "Guard 2", None]
FEATS = [None, None, "violent_hit", "precise_strike", "cascade", "caution", "vivacity", "tactics"]
JUNK = [
    None,
    True,
    -1,
    10**20,
    2.5,
    float("nan"),
    "",
    "\ud800",
    "x" * 300,
    [],
    [[]],
    {},
    {"\ud800": 1},
    "Mara",
    3,
]


def a_call(random):
    pick = random.choice
    actor = {"who": pick(NAMES), "characteristic": "wisdom"}
    feat = pick(FEATS)
    attack = {
        "who": pick(NAMES),
        "against": pick(NAMES[:4]),
        "feat": feat,
        "ally": "Ivo" if feat == "tactics" else None,
    }
    task = {"pool": random.randint(1, 5), "target": random.randint(3, 18)}
    system, kind, fields = pick(
        [
            *[("nanochrome", "attack", attack)] * 5,
            ("nanochrome", "stunt", attack),
            ("nanochrome", "check", {**actor, "target": 13}),
            ("nanochrome", "save", {**actor, "target": pick([None, 13]), "damage": pick([None, 3, "2d6"])}),
            ("nanochrome", "check", {**actor, "rolled_difficulty": 2, "hide_target": True}),
            ("nanochrome", "damage", {"who": pick(NAMES), "damage": pick([3, "1d6+1"])}),
            ("nanochrome", "heal", {"who": pick(NAMES), "patient": pick(NAMES), "target": 9}),
            ("nanochrome", "opposed", {**actor, "opponent": {"who": pick(NAMES)}}),
            ("nanochrome", "group", {"members": [actor, {}], "target": 12}),
            ("nanochrome", "initiative", {}),
            ("sixes", "check", pick([task, {"target": 12}])),
            ("sixes", pick(["coordinated", "constructive"]), {"parts": [task, task]}),
            ("sixes", "uncoordinated", {"pools": [2, 3, 3], "target": 14}),
            ("sixes", "collaborative", {"members": [2, 3], "target": 14, "form": pick(["skills", "rolls"])}),
            ("sixes", "initiative", {"members": [1, 1, 2]}),
            ("sixes", "milestone", {"project": "p1", "obstacle": "problem.1", **task}),
        ]
    )
    return {"system": system, "kind": kind, "tray": pick(["none", "auto", "all"]), **fields}


def a_command(random, evening):
    pick, face = random.choice, lambda: random.choice([1, 1, 2, 3, 4, 5, 6, 6])
    roll = pick(list(evening.rolls.values())[-4:])
    offer = pick(roll.offers) if roll.offers else None
    request = evening.state.roll and evening.state.roll.waiting_for
    correct = {"do": "correct", "roll": roll.id, "mode": pick([None, "replay", "difference"])}
    game, kept = {"system": "nanochrome"}, [aside.id for aside in evening.state.aside]
    return pick(
        [
            *[{"do": "call", "call": a_call(random), "replace": random.random() < 0.2}] * 5,
            *[
                {
                    "do": "throw",
                    "faces": [face() for _ in range((request and request.wanted) or 3)],
                    "damage_die": 0,
                }
            ]
            * 4,
            *[
                {"do": do}
                for do in ("again", "cancel", "not_a_roll", "tray_roll", "answer", "answer", "use_thrown")
            ],
            {"do": "put_aside"},
            {"do": pick(["take_up"] * 4 + ["drop_aside"]), "aside": pick([*kept, 1])},
            {
                "do": "answer",
                "faces": [pick([None, face()]) for _ in range(3)],
                "damage_die": pick([None, 1]),
            },
            {"do": "choose", "option": pick(request.options).option if request and request.options else "x"},
            *[{"do": "take", "roll": roll.id, "offer": offer.name if offer else "x"}] * 2,
            {"do": "take", "roll": roll.id, "offer": "split", "shares": {pick(NAMES[:4]): 2}},
            {"do": "cancel", "roll": roll.id},
            {"do": "claim", "roll": roll.id, "call": a_call(random)},
            {"do": "attach", "roll": roll.id - 1, "free_roll": roll.id},
            *[{**correct, "throw": pick([0, 0, 1]), "die": 0, "face": face()}] * 2,
            {**correct, "throw": 0, "faces": [face(), face()]},
            {**correct, "call": pick([{"who": pick(NAMES)}, {"modifier": 4}, {"pool": 2}])},
            *[{"do": "next_turn", **game}] * 2,
            {"do": pick(["manoeuvre", "refill", "refill", "start_fight"]), **game},
            {"do": pick(["leave_fight", "refill"]), "who": pick(NAMES), **game},
            {"do": "join_fight", "fighters": [pick(NAMES)], **game},
            {"do": "spend_luck", "who": pick(NAMES), "on": "hit_points", **game},
            {
                "do": "edit_character",
                "who": pick(NAMES),
                "set": {pick(["hit_points", "wounds", "luck"]): face() - 1},
                **game,
            },
            {"do": "start_project", "system": "sixes", "name": "Ark", "pool": 6, "target": 30},
        ]
    )


def spoilt(random, value):
    """The same JSON with one thing in it replaced by junk."""
    if isinstance(value, dict) and value and random.random() < 0.9:
        key = random.choice(list(value))
        return {**value, key: spoilt(random, value[key])}
    return random.choice(JUNK)


def played(seed, steps):
    random, evening = Random(seed), brawl()
    evening.die = lambda sides: random.randint(1, sides)
    for _ in range(steps):
        with suppress(Refused):
            if random.random() < 0.2:
                dice = [
                    (random.randint(1, 6), random.choice([WHITE, WHITE, RED, BLUE]))
                    for _ in range(random.choice([1, 1, 2, 3, 3, 4]))
                ]
                kind = random.choice(["thrown"] * 5 + ["moved", "lying", "asked"])
                doubt, lying = random.choice([[], [], [0], [None]]), random.choice([0, 2, 9])
                unread = doubt == [None] and random.random() < 0.3
                evening.see(*[] if unread else dice, doubt=doubt, kind=kind, lying=lying)
            else:
                command = a_command(random, evening)
                evening.apply(
                    engine.parse_command(spoilt(random, command) if random.random() < 0.15 else command)
                )
            yield evening


@pytest.mark.parametrize("seed", range(12))
def test_any_command_is_refused_or_leaves_a_sound_game(seed):
    # The evening also checks that each state, roll and record comes back whole from JSON.
    for evening in played(seed, 150):
        assert engine.resume(evening.state) == evening.state
        for gm in (True, False):
            json.dumps(
                [
                    evening.view(gm),
                    [
                        engine.roll_view(roll, engine.GM if gm else engine.PLAYERS)
                        for roll in evening.step.rolls
                    ],
                ],
                allow_nan=False,
            )
        for sheet in evening.view()["nanochrome"]["characters"]:
            assert 0 <= sheet["hit_points"] <= sheet["max_hit_points"]
            assert sheet["luck"] >= 0 and sheet["wounds"] >= 0
        waiting = {roll.id for roll in evening.rolls.values() if roll.status == "waiting"}
        assert evening.state.roll or not evening.state.held
        assert waiting == {roll.id for roll in evening.state.open}
        to_come = {it.id for it in (*evening.state.open[1:], *evening.state.aside)}
        assert {it.roll for it in evening.state.unanswered} <= to_come


@pytest.mark.parametrize("seed", range(4))
def test_a_roll_always_ends_and_cancelling_it_restores_the_sheets(seed):
    random, evening = Random(seed), brawl()
    evening.die = lambda sides: random.randint(1, sides)
    finished = 0
    for _ in range(40):
        before = evening.view()["nanochrome"]
        with suppress(Refused):
            roll = evening.do("call", call=a_call(random))
            for _ in range(60):
                if request := roll.waiting_for:
                    faces = [evening.die(6) for _ in range(request.wanted or 2)]
                    option = request.options and random.choice(request.options).option
                    roll = evening.do("choose", option=option) if option else evening.throw(faces)
            assert roll.status == "done"
            finished += 1
            evening.do("cancel", roll=roll.id)
        assert evening.view()["nanochrome"] == before
    assert finished > 20


@pytest.mark.parametrize("seed", range(3))
def test_replaying_a_correction_that_changes_nothing_changes_nothing(seed):
    random, evening = Random(seed), brawl()
    evening.die = lambda sides: random.randint(1, sides)
    for _ in range(150):
        command = a_command(random, evening)
        if "roll" not in command:
            with suppress(Refused):
                evening.apply(engine.parse_command(command))
    before = evening.view()
    evening.do("correct", roll=1, throw=0, die=0, face=3, mode="replay")
    assert len(evening.rolls) > 10
    assert evening.view() == before


@pytest.mark.parametrize("seed", range(6))
def test_a_replayed_correction_gives_the_game_in_which_the_right_face_was_thrown(seed):
    random = Random(seed)
    attacks = [(random.sample(NAMES[:4], 2), [random.randint(1, 5) for _ in range(3)]) for _ in range(8)]
    wrong = random.randrange(4)

    def evening_with(face):
        evening = brawl()
        for index, ((who, against), faces) in enumerate(attacks):
            evening.game("refill", who=who)
            if against.startswith("Guard"):
                evening.game("refill", who=against)
            evening.call("attack", [*faces[:2], face] if index == wrong else faces, who=who, against=against)
            evening.game("next_turn")
        return evening

    corrected = evening_with(1)
    corrected.do("correct", roll=wrong + 2, die=2, face=5, mode="replay")
    assert corrected.view()["nanochrome"]["characters"] == evening_with(5).view()["nanochrome"]["characters"]
