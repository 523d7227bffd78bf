"""What the tray makes of the camera's throws, given the open call."""

import pytest

import engine
from engine import Refused
from tests.engine.evening import BLACK, BLUE, RED, Evening, brawl, party


def question(evening):
    return evening.view()["question"]


def exploding():
    evening = party()
    evening.call("attack", who="Mara", target=9)
    evening.see(4, 5, (6, RED))
    return evening


def test_a_throw_with_no_call_is_a_free_roll_that_changes_no_sheet():
    evening = party()
    worlds = evening.state.worlds
    assert evening.see(2, 2, 2, 3, 5).total == 14
    assert evening.see(6, 6, 6).critical == "success"
    assert (evening.signals, evening.state.worlds) == (["critical_success"], worlds)
    assert Evening("sixes").see(6, 6, 6).critical is None


def test_stray_dice_get_no_verdict_and_no_signal():
    evening = Evening()
    roll = evening.see(6)
    evening.see(3, doubt=[0])
    assert (roll.total, roll.verdict, evening.signals) == (6, None, [])


def test_a_die_moved_under_a_hand_matters_only_to_a_waiting_roll():
    evening = Evening()
    evening.see(5, kind="moved")
    assert evening.step.ignored
    evening.call("golden_rule")
    evening.see(5, kind="moved")
    assert (question(evening)["prompt"], evening.step.signal) == ("Was that a throw?", "please_check")
    assert evening.do("answer").verdict == "Yes"


def test_a_paused_tray_ignores_the_camera_but_not_the_keypad():
    evening = Evening()
    evening.do("pause")
    evening.see(1, 2, 3)
    assert evening.step.ignored
    assert evening.throw([1, 2, 3]).total == 6


def test_dice_lying_there_are_offered_but_never_used_unasked():
    evening = Evening()
    assert evening.see(4, 5, 6, kind="lying") is None
    assert evening.call("check", target=9).throws == ()
    assert evening.view()["just_thrown"]["label"] == "Use the 4 5 6 just thrown"
    assert evening.do("use_thrown").total == 15


@pytest.mark.parametrize(("later", "offered"), [(60, True), (600, False), (-600, False)])
def test_only_a_recent_throw_is_offered(later, offered):
    evening = Evening()
    evening.see(4, 5, 6)
    evening.now += later  # after a restart the clock may read less
    evening.call("check", target=9)
    assert bool(evening.view()["just_thrown"]) == offered


def test_dice_thrown_before_the_call_are_used_in_order_and_only_once():
    evening = Evening()
    evening.see(1, 1, (2, RED))
    free = [evening.see(4, 5, (6, RED)), evening.see((6, RED)), evening.see((2, RED))]
    evening.call("attack", target=9)
    roll = [evening.do("use_thrown") for _ in free][-1]
    assert (roll.damage, {evening.rolls[it.id].status for it in free}) == (14, {"cancelled"})
    evening.do("again")
    assert evening.view()["just_thrown"] is None


@pytest.mark.parametrize(("feat", "before"), [(None, []), ("cascade", [((6,), "tray")])])
def test_a_free_roll_is_claimed_for_an_extra_whose_dice_the_tray_would_roll(feat, before):
    evening = brawl()
    free = evening.see(1, 1, (2, RED))
    evening.tray = [6, 2, 2, 2, 2]
    call = {"system": "nanochrome", "kind": "attack", "who": "Guard 1", "against": "Mara", "tray": "auto"}
    roll = evening.do("claim", roll=free.id, call=call | {"feat": feat})
    assert [(throw.faces, throw.source) for throw in roll.throws] == [*before, ((1, 1, 2), "seen")]
    assert roll.status == "done"


def test_a_free_roll_that_fits_none_of_the_trays_dice_is_told_what_is_wanted():
    evening = party()
    evening.tray, free = [3], evening.see(1, 2, 3)
    with pytest.raises(Refused, match="1 die is wanted, not 3"):
        evening.do("claim", roll=free.id, call={"system": "nanochrome", "kind": "golden_rule", "tray": "all"})


def test_kinds_that_are_wanted_twice_are_named_once():
    evening = Evening("dice")
    evening.call("year_zero", base=2, skill=2)
    with pytest.raises(Refused, match="This takes 4 d6, not 4 d4"):
        evening.do("throw", dice=[{"sides": 4, "face": 1}] * 4)


def test_a_free_roll_is_claimed_and_its_explosion_attached():
    evening = party()
    free, explosion = evening.see(6, 6, (6, RED)), evening.see((3, RED))
    call = {"system": "nanochrome", "kind": "attack", "who": "Mara", "against": "Ivo"}
    evening.do("claim", roll=free.id, call=call)
    roll = evening.do("attach", roll=free.id, free_roll=explosion.id)
    assert (roll.id, roll.damage, evening.sheet("Ivo")["hit_points"], evening.sheet("Mara")["luck"]) == (
        1,
        14,
        1,
        3,
    )
    assert evening.signals.count("critical_success") == 1
    with pytest.raises(Refused, match="cancelled"):
        evening.do("claim", roll=explosion.id, call={"system": "nanochrome", "kind": "golden_rule"})


def test_the_damage_die_alone_counts_even_if_it_knocks_another_over():
    evening = exploding()
    assert (evening.view()["prompt"], evening.signals) == ("Mara: throw the red die again", ["throw_again"])
    evening.see((6, RED))
    roll = evening.see(1, (2, RED), doubt=[0])
    assert (roll.total, roll.damage) == (17, 19)
    assert evening.signals == ["throw_again", "throw_again", "success"]


def test_a_die_of_another_colour_is_a_question_that_the_right_die_answers():
    evening = exploding()
    evening.see(3)
    assert question(evening)["reason"] == "other_colour"
    assert (evening.see((1, RED)).damage, question(evening)) == (12, None)


def test_all_three_thrown_for_an_explosion_is_a_question():
    evening = exploding()
    evening.see(1, 2, (3, RED))
    assert question(evening)["faces"] == [None, None, 3]


def test_a_risk_die_counts_whatever_its_colour():
    evening = Evening()
    evening.call("attack", target=9, feat="caution")
    assert evening.see((6, BLUE)).waiting_for.name == "attack"


def test_handfuls_add_up():
    evening = Evening("sixes")
    evening.call("check", pool=14, target=40)
    evening.see(*[3] * 9)
    assert evening.view()["prompt"] == "9 of 14 dice, throw 5 more"
    assert evening.see(*[4] * 5).total == 47


@pytest.mark.parametrize("third", ["thrown", "typed"])
def test_a_die_that_jumped_out_or_was_missed_is_waited_for(third):
    evening = Evening()
    evening.call("attack", target=9)
    assert evening.see(4, (5, RED)).waiting_for.prompt == "2 of 3 dice, throw 1 more"
    with pytest.raises(Refused, match="1 die is wanted, not 3"):
        evening.throw([4, 5, 3])
    if third == "typed":
        evening.throw([3])
        assert question(evening)["reason"] == "damage_die"
        assert evening.do("answer", damage_die=1).damage == 5
    else:
        assert (evening.see(3).damage, evening.step.signal) == (5, "success")


def test_reading_the_whole_tray_on_request_does_not_count_a_part_twice():
    evening = Evening()
    evening.call("check", target=9)
    evening.see(4, 5)
    assert evening.see(4, 5, 1, kind="asked").total == 10


@pytest.mark.parametrize(("then", "guess", "total"), [((2, 3, 4), "instead", 9), ((2, 3), "add", 11)])
def test_a_fiddled_die_is_never_added_unasked(then, guess, total):
    evening = Evening()
    evening.call("check", target=9)
    evening.see(6)
    evening.see(*then)
    assert (question(evening)["reason"], question(evening)["options"][0]["option"]) == ("fiddled", guess)
    assert evening.do("answer").total == total


@pytest.mark.parametrize(("lying", "guesses"), [(2, ["theirs", "instead"]), (0, ["instead", "theirs"])])
def test_the_opponent_may_throw_while_the_first_throw_is_a_die_short(lying, guesses):
    evening = Evening()
    evening.call("opposed", opponent={})
    evening.see(4, 5)
    evening.see(1, 2, 6, lying=lying)
    assert [each["option"] for each in question(evening)["options"]] == [*guesses, "dismiss"]
    evening.do("answer", option="theirs")
    assert evening.throw([3]).working == ("Actor: 4 + 5 + 3 = 12", "Opponent: 1 + 2 + 6 = 9")


def test_a_lone_die_is_no_first_throw_of_three():
    evening = Evening()
    evening.call("opposed", opponent={})
    evening.see(4)
    evening.see(1, 2, 6, lying=1)
    assert [each["option"] for each in question(evening)["options"]] == ["instead", "dismiss"]


def test_fiddling_three_times_makes_no_roll():
    evening = Evening()
    evening.call("check", target=9)
    for face in (6, 5, 4):
        evening.see(face)
    assert evening.state.roll.waiting_for.have == 1


def test_dice_fiddled_with_before_two_handfuls_can_be_forgotten():
    evening = Evening("sixes")
    evening.call("check", pool=14, target=40)
    for handful in ([6, 6], [3] * 9, [4] * 5):
        evening.see(*handful)
    assert evening.do("answer").total == 47


def test_too_many_dice_are_a_question_with_a_guess():
    evening = Evening()
    evening.call("check", target=9)
    evening.see(1, 2, 3, 4, doubt=[1])
    assert (question(evening)["reason"], question(evening)["faces"]) == ("too_many", [1, None, 3, 4])
    with pytest.raises(Refused, match="room for 3"):
        evening.do("answer", faces=[1, 2, 3, 4])
    assert evening.do("answer", faces=[None, 2, 3, 4]).total == 9


@pytest.mark.parametrize(
    ("answer", "total", "source"), [({}, 9, "seen"), ({"faces": [2, 5, 4]}, 11, "corrected")]
)
def test_an_unsure_reading_is_accepted_or_mended_in_one_command(answer, total, source):
    evening = Evening()
    evening.call("check", target=9)
    assert evening.see(2, 3, 4, doubt=[1]) is None
    assert question(evening)["prompt"] == "Is that a 3? Its face is hard to read."
    roll = evening.do("answer", **answer)
    assert (roll.total, roll.throws[0].source, roll.throws[0].dice[1].spot) == (total, source, 1)


def test_throwing_the_doubtful_die_again_answers_the_question():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, (3, RED), doubt=[2], cocked=True)
    roll = evening.see((1, RED))
    assert (roll.total, roll.damage, question(evening)) == (10, 1, None)


def test_a_cocked_die_that_was_never_counted_can_be_thrown_again_too():
    evening = Evening()
    evening.call("check", target=9)
    evening.see(5, 4, doubt=[None])
    assert (evening.see((2, RED)).total, question(evening)) == (11, None)
    evening.do("again")
    evening.see(5, 4, (3, RED), doubt=[None])
    assert (evening.see(1), evening.view()["held"]) == (None, 1)  # no die was missing


def test_a_doubtful_6_on_the_damage_die_is_not_replaced_by_what_may_be_its_explosion():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, (6, RED), doubt=[2])
    evening.see((1, RED))
    assert evening.do("answer").damage == 7


def test_throws_that_come_during_a_question_wait_their_turn():
    evening = Evening()
    evening.call("opposed", opponent={})
    evening.see(2, 3, 4, doubt=[0])
    evening.see(5, 5, 6)
    assert evening.view()["held"] == 1
    assert evening.do("answer").totals == (9, 16)


def test_an_unanswered_free_throw_does_not_block_the_next():
    evening = Evening()
    evening.see(2, 3, 4, doubt=[0])
    evening.see(5, 5, 6)
    assert [(roll.total, roll.status) for roll in evening.rolls.values()] == [(9, "cancelled"), (16, "done")]


def test_a_doubtful_throw_made_before_the_call_is_asked_about_for_that_call():
    evening = Evening()
    evening.see(2, 3, 4, doubt=[0])
    evening.call("check", target=9)
    assert evening.do("answer").outcome == "success"


def test_a_doubtful_throw_that_a_call_overtakes_is_filed_before_it():
    evening = Evening()
    evening.see(2, 3, 4, doubt=[0])
    evening.call("golden_rule")
    assert [evening.rolls[number].status for number in (1, 2)] == ["cancelled", "waiting"]


def test_doubtful_dice_thrown_before_a_choice_are_asked_about_after_it():
    evening = party()
    evening.call("attack", [2], who="Mara", target=30, feat="cascade")
    evening.see(4, 5, (3, RED), doubt=[0])
    evening.do("choose", option="penalty")
    assert evening.do("answer").total == 12


def test_their_explosion_waits_behind_them():
    evening = party()
    evening.call("attack", [2], who="Mara", target=9, feat="cascade")
    evening.see(4, 5, (6, RED), doubt=[0])
    evening.see((2, RED))
    evening.do("choose", option="penalty")
    assert [throw.faces for throw in evening.do("answer").throws] == [(2,), (4, 5, 6), (2,)]


def test_a_question_goes_with_its_call():
    evening = Evening()
    evening.call("check", target=9)
    evening.see(2, 3, 4, doubt=[0])
    evening.do("again", replace=True)
    assert question(evening) is None


def test_dice_thrown_before_a_choice_is_made_are_offered_after_it():
    evening = party()
    evening.call("attack", [2], who="Mara", target=30, feat="cascade")
    evening.see(4, 5, (3, RED))
    evening.do("choose", option="penalty")
    assert evening.do("use_thrown").total == 12


def test_not_a_roll_forgets_a_question_a_part_or_a_free_roll():
    evening = Evening()
    free = evening.see(1, 2, 3)
    assert evening.do("not_a_roll").id == free.id
    evening.call("check", target=9)
    evening.see(4, 4)
    evening.see(4, doubt=[0])
    evening.do("not_a_roll")
    assert (question(evening), evening.state.roll.waiting_for.have) == (None, 2)
    assert evening.do("not_a_roll").throws == ()


def test_three_colours_are_asked_about_once_for_each_character():
    evening = party()

    def attack(who, *dice):
        evening.do(
            "call", call={"system": "nanochrome", "kind": "attack", "who": who, "target": 5}, replace=True
        )
        return evening.see(*dice)

    attack("Mara", 2, (3, RED), (4, BLUE))
    assert (question(evening)["reason"], evening.step.signal) == ("damage_die", "please_check")
    evening.do("answer", damage_die=2)
    assert attack("Mara", (1, BLUE), 2, (3, RED)).throws[0].damage_die == 0
    assert attack("Mara", (1, BLUE), (2, BLUE), (3, BLACK)).throws[0].damage_die == 2  # the odd die wins
    assert attack("Mara", (1, BLUE), (2, BLUE), (3, BLUE)).status == "waiting"
    assert attack("Ivo", (1, BLUE), 2, (3, RED)).status == "waiting"


@pytest.mark.parametrize("grey", [70, 80, 90, 100])
def test_a_die_halfway_between_the_others_leaves_the_damage_die_to_the_gm(grey):
    evening = party()
    evening.call("attack", who="Mara", target=5)
    dice = [engine.Die(face=face, rgb=(level,) * 3) for face, level in enumerate((255, grey, 15), 2)]
    assert evening.apply(engine.Seen(dice=dice)).status == "waiting"
    assert question(evening)["reason"] == "damage_die"


def test_no_odd_colour_is_no_question_where_none_is_needed():
    evening = Evening()
    evening.call("attack", target=12)
    assert evening.see(1, 2, 3).status == "done"
    evening.call("check", target=5)
    assert (evening.see(1, 2, 3).status, engine.asking(evening.state)) == ("done", None)


def test_dice_just_outside_the_outline_give_a_warning():
    evening = Evening()
    evening.see(1, 2, outside=1)
    assert evening.view()["warning"] == "Not counted: 1 die just outside the tray."


def test_a_throw_that_lands_wholly_outside_only_warns():
    evening = exploding()
    assert evening.see(outside=1) is None
    assert (evening.step.signal, question(evening)) == ("please_check", None)
    assert evening.view()["warning"]
    assert (evening.see((2, RED)).status, evening.view()["warning"]) == ("done", None)
