"""Throws of every sort, in any order, between calls and answers."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from engine import Refused
from tests.engine.evening import RED, WHITE, Evening, party
from tests.engine.test_unhurried_gm import CALLS


def any_throw(evening, random):
    count = random.choice([0, 1, 1, 2, 3, 3, 3, 4])
    dice = [(random.choice([1, 3, 6, 6]), random.choice([WHITE, WHITE, RED])) for _ in range(count)]
    doubt = random.choice([[], [], [0], [None], range(count)]) if dice else [None]
    kind, timing = random.choice(["thrown"] * 7 + ["moved"]), random.choice(["in_time"] * 12 + ["early"])
    evening.see(*dice, doubt=doubt, kind=kind, lying=random.choice([0, 2, 9]), timing=timing)


def any_call(evening, random):
    evening.system, kind, fields = random.choice(CALLS)
    with suppress(Refused):
        if "default" in fields:
            evening.game("save_roll", name="Usual", call={"kind": kind, **fields["default"]}, default=True)
        else:
            evening.call(kind, **fields)


def any_answer(evening, random):
    if question := evening.view()["question"]:
        evening.do("answer", option=random.choice(question["options"])["option"])
    elif evening.state.roll and random.random() < 0.3:
        evening.do("cancel")


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 400), marks=pytest.mark.thorough)])
def test_no_throw_or_offered_answer_is_refused_and_none_counts_twice_or_waits_for_nothing(seeds):
    for seed in seeds:
        random, evening = Random(seed), party()
        evening.state, evening.tray = evening.state.but(game=["dice", "nanochrome"][seed % 2]), [2] * 99
        for _ in range(80):
            evening.now += random.choice([0, 1, 1, 20])
            random.choice([any_throw] * 3 + [any_answer] * 2 + [any_call])(evening, random)
            state, rolls = evening.state, [it for it in evening.rolls.values() if it.status != "cancelled"]
            assert not state.held or evening.view()["question"] or state.roll.waiting_for.kind == "choice"
            assert set(Counter(throw.photo for roll in rolls for throw in roll.throws).values()) <= {1}, seed


def with_a_default():
    evening = Evening("dice")
    evening.game("save_roll", name="Usual", call={"kind": "roll", "notation": "3d6!"}, default=True)
    return evening


def test_the_guess_for_a_default_call_leaves_out_a_doubtful_die_too_many():
    evening = with_a_default()
    evening.see(1, 6, 2, 3, doubt=[0])
    evening.see(4, lying=4)
    assert evening.do("answer").total == 15


def test_throws_that_were_held_for_a_finished_roll_may_go_on_to_the_default_call():
    evening = with_a_default()
    evening.call("roll", notation="2d6")
    for faces, doubt in ((4, 5), [0]), ((6, 2, 3), [1]), ((6,), []), ((1,), []):
        evening.see(*((face, RED if len(faces) != 2 else WHITE) for face in faces), doubt=doubt)
    assert evening.do("answer").total is None
    assert evening.do("answer").total == 18


def test_the_default_call_is_not_offered_its_own_throw_again():
    evening = with_a_default()
    assert evening.see(6, 6, 6).waiting_for.count == 3
    assert evening.view()["just_thrown"] is None
    with pytest.raises(Refused, match="has had those dice already"):
        evening.do("attach", roll=1, free_roll=1)


def test_its_explosion_is_offered_when_it_turns_out_to_be_another_roll():
    evening = with_a_default()
    evening.see(6, 2, 3)
    evening.see(4)
    evening.do("claim", roll=1, call={"system": "dice", "kind": "roll", "notation": "3d6! + 2"})
    assert evening.do("use_thrown").total == 17
