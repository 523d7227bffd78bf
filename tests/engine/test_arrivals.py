"""Dice that come too early, too late, too many, or in pieces. None is lost without a word."""

import pytest

from engine import Die, Refused, Seen, SeenDoubt
from tests.engine.evening import RED, WHITE, Evening, party


def test_dice_that_landed_before_the_call_are_only_offered_to_it():
    evening = Evening()
    call = evening.call("check", target=9)
    assert evening.see(3, 4, 5, timing="early").free
    assert (evening.state.roll.id, evening.state.roll.throws) == (call.id, ())
    assert evening.do("use_thrown").total == 12


def test_dice_that_landed_for_a_roll_since_typed_in_count_for_nothing():
    evening = Evening()
    evening.call("check", [3, 4, 5], target=9, secret=True)
    assert evening.see(3, 4, 5, timing="stale") is None
    assert evening.view()["warning"].startswith("Not counted: 3 4 5")


def test_dice_from_before_a_restart_were_not_just_thrown():
    evening = Evening()
    evening.see(3, 4, 5)
    evening.run += 1
    evening.call("check", target=9)
    assert evening.view()["just_thrown"] is None


def test_a_thirteenth_held_throw_is_refused_aloud():
    evening = Evening()
    evening.call("check", target=9)
    evening.see(3, 4, 5, doubt=[0])
    for _ in range(12):
        evening.see(1, 2, 3)
    assert (evening.view()["held"], evening.view()["warning"]) == (12, None)
    evening.see(6, 5, 4)
    assert evening.view()["warning"].startswith("Not counted: 6 5 4")
    evening.do("cancel")
    lost = "Not counted: 3 4 5, which was still in question. Not counted: 12 throws made for Check."
    assert evening.view()["warning"] == lost


def test_more_dice_than_can_be_corrected_are_not_counted():
    evening = Evening()
    assert evening.see(*[3] * 61) is None
    assert evening.view()["warning"] == "Not counted: 61 dice, as a throw is at most 60."
    assert evening.see(*[3] * 60).total == 180


def test_a_lone_die_that_cannot_be_read_is_a_question():
    evening = Evening()
    evening.call("golden_rule")
    unread = Seen(dice=(), doubts=[SeenDoubt(why="something wasn't read")])
    evening.apply(unread)
    assert (evening.state.question.reason, evening.signals) == ("unread", ["please_check"])
    with pytest.raises(Refused, match="no guess"):
        evening.do("answer")
    assert evening.do("answer", faces=[5]).verdict == "Yes"
    evening.call("golden_rule")
    evening.apply(unread)
    assert evening.see(2).verdict == "No"


def test_two_sixes_a_pause_and_a_third_are_asked_about():
    evening = Evening()
    first = evening.see(6, 6)
    evening.now += 8
    assert evening.see(6, lying=2) is None
    assert evening.state.question.options[0].label == "One throw: 6 6 6"
    roll = evening.do("answer")
    assert (roll.id, roll.total, evening.signals) == (first.id, 18, ["please_check", "critical_success"])
    assert len(evening.rolls) == 1


def test_a_pool_in_three_handfuls_is_one_question():
    evening = Evening("sixes")
    evening.see(1, 2)
    evening.see(3, 4, lying=2)
    evening.see(5, lying=4)
    assert evening.do("answer", option="join").total == 15


def after_6_3(system, kind, **fields):
    evening = Evening(system)
    evening.call(kind, **fields)
    evening.see(6, 3)
    evening.now += 2
    return evening


@pytest.mark.parametrize(
    ("system", "kind", "fields"),
    [
        ("sixes", "check", {"target": 8}),
        ("sixes", "check", {"target": 8, "handfuls": True}),
        ("sixes", "check", {"target": 8, "secret": True}),
        ("dice", "action", {}),
        ("dice", "volley", {"hit": 3, "wound": 4}),
    ],
)
def test_a_straggler_is_asked_about_if_the_call_did_not_say_how_many_dice(system, kind, fields):
    whole = Evening(system)
    whole.call(kind, **fields)
    evening = after_6_3(system, kind, **fields)
    evening.see(6, lying=2)
    assert evening.state.question.prompt == "6 3, and then 6. Was that one throw?"
    roll, true = evening.do("answer"), whole.see(6, 3, 6)
    assert (roll.verdict, roll.working, roll.requests) == (true.verdict, true.working, true.requests)
    assert len(evening.rolls) == 1


@pytest.mark.parametrize("called", [False, True])
def test_so_is_one_that_was_not_seen_to_tumble(called):
    evening = after_6_3("sixes", "check", target=12) if called else Evening("sixes")
    if not called:
        evening.see(6, 3)
    evening.see(5, 1, kind="moved", lying=2)
    assert evening.do("answer", option="join").throws[0].faces == (6, 3, 5, 1)


def test_dice_that_are_only_moved_or_set_down_much_later_are_no_stragglers():
    evening = Evening()
    evening.see(6, 3, lying=2)
    evening.see(3, kind="moved", lying=3)
    evening.now += 4
    evening.see(5, kind="moved", lying=4)
    assert (evening.state.question, len(evening.rolls)) == (None, 1)


def test_a_straggler_is_asked_about_though_the_camera_still_misses_a_die_of_the_throw():
    evening = Evening("sixes")
    evening.see(6, 3, doubt=[None])
    evening.do("answer", faces=[6, 3, 4])
    evening.see(5, 1, lying=2)
    assert evening.state.question.prompt == "6 3 4, and then 5 1. Was that one throw?"


@pytest.mark.parametrize(
    ("pause", "lying", "faces"), [(2, 4, (2, 3, 4, 5, 5, 6, 1)), (11, 4, None), (2, 3, None)]
)
def test_more_handfuls_join_a_free_throw_that_is_still_in_question(pause, lying, faces):
    evening = Evening("sixes")
    evening.see(2, 3, 4, doubt=[0], lying=1)
    evening.now += pause
    roll = evening.see(5, 5, lying=lying)
    if faces:
        evening.see(6, 1, lying=6)
        roll = evening.do("answer")
    assert roll.throws[0].faces == (faces or (5, 5))


def with_one_that_may_have_lain(evening, *faces, lying):
    dice = [Die(face=face, rgb=WHITE, colour="white") for face in faces]
    doubt = SeenDoubt(die=len(faces) - 1, why="it may have been knocked", about="new")
    return evening.apply(Seen(dice=dice, doubts=[doubt], lying=lying))


def test_a_third_handful_joins_a_throw_to_which_the_gm_had_to_add_a_die():
    evening = Evening("sixes")
    evening.see(6, 3, doubt=[None])
    evening.do("answer", faces=[6, 3, 4])
    evening.see(5, 1, lying=2)
    evening.see(2, 2, lying=4)
    assert evening.do("answer").throws[0].faces == (6, 3, 4, 5, 1, 2, 2)


@pytest.mark.parametrize("doubt", [[], [0]])
def test_a_third_handful_joins_a_second_that_knocked_one_of_the_first(doubt):
    evening = Evening("sixes")
    evening.see(6, 3, 4, doubt=doubt)
    with_one_that_may_have_lain(evening, 5, 1, 4, lying=2)
    evening.see(2, 2, lying=5)
    assert evening.state.question.faces[-5:] == (5, 1, 4, 2, 2)


def test_a_third_handful_that_knocks_one_of_the_others_joins_them():
    evening = Evening("sixes")
    evening.see(6, 3)
    evening.see(5, 1, lying=2)
    with_one_that_may_have_lain(evening, 2, 2, 6, lying=3)
    assert evening.do("answer", faces=[5, 1, 2, 2, None]).throws[0].faces == (6, 3, 5, 1, 2, 2)


def test_a_handful_that_knocks_a_die_in_question_does_not_take_its_place():
    evening = Evening("sixes")
    evening.call("check", target=20)
    evening.see(6, 3, kind="moved")
    with_one_that_may_have_lain(evening, 5, 1, 3, lying=1)
    evening.do("answer")
    assert evening.do("answer", faces=[5, 1, None]).throws[0].faces == (6, 3, 5, 1)


def test_the_gm_is_told_if_the_next_throw_comes_while_a_straggler_is_in_question():
    evening = after_6_3("sixes", "check", target=12)
    evening.see(6, lying=2)
    assert evening.see(1, 2, 4).total == 7
    assert evening.view()["warning"] == "Not counted: 6, which was still in question."


@pytest.mark.parametrize("typed", [False, True])
def test_a_straggler_that_cannot_be_read_can_still_be_added(typed):
    evening = after_6_3("sixes", "check", target=12)
    evening.see(doubt=[None], lying=2)
    assert evening.state.question.prompt.startswith("6 3, and then something that can't be read.")
    evening.now += 20
    if not typed:
        evening.see(4, lying=2)
    roll = evening.do("answer", faces=[4]) if typed else evening.do("answer")
    assert (roll.total, len(evening.rolls)) == (13, 1)


def test_it_is_not_added_to_a_roll_that_has_been_cancelled():
    evening = after_6_3("sixes", "check", target=12)
    evening.see(doubt=[None], lying=2)
    evening.do("cancel", roll=1)
    assert evening.do("answer", faces=[4]).total == 4


def with_default(kind, **fields):
    evening = Evening("dice")
    evening.game("save_roll", name="Usual", call={"system": "dice", "kind": kind, **fields}, default=True)
    return evening


def test_a_straggler_is_not_the_next_stage_of_a_default_call():
    evening = with_default("volley", hit=3, wound=4)
    evening.see(6, 3)
    evening.see(5, lying=2)
    roll = evening.do("answer", option="join")
    assert (roll.id, roll.working, roll.waiting_for.wanted) == (1, ("To hit, on 3 or more: 3 of 3",), 3)


def test_the_explosion_of_a_default_call_does_not_replace_its_doubtful_die():
    evening = with_default("roll", notation="3d6!")
    evening.see(6, 2, 3, doubt=[2])
    evening.see(4, lying=2)
    roll = evening.do("answer")
    assert (roll.total, roll.uncalled, len(evening.rolls)) == (15, True, 1)


def test_a_straggler_follows_dice_that_were_thrown_before_their_call():
    evening = Evening("dice")
    evening.see(6, 3)
    evening.call("volley", hit=3, wound=4)
    evening.do("use_thrown")
    evening.see(5, lying=2)
    assert evening.do("answer", option="join").working == ("To hit, on 3 or more: 3 of 3",)


def test_an_explosion_that_was_never_confirmed_is_not_skipped_in_what_is_offered():
    evening = Evening()
    evening.see(5, 4, (6, RED))
    evening.see((6, RED), doubt=[0], lying=2)
    evening.see((2, RED), lying=2)
    evening.call("attack", target=9)
    assert evening.do("use_thrown").waiting_for.again
    assert evening.view()["just_thrown"] is None


def test_dice_that_were_no_stragglers_count_for_what_the_roll_wants_next():
    evening = after_6_3("dice", "volley", hit=3, wound=4)
    evening.see(5, 1, lying=2)
    assert evening.do("answer", option="apart").total == 1
    evening = after_6_3("dice", "volley", hit=3, wound=4)
    assert evening.see(5, 1, lying=0).total == 1


@pytest.mark.parametrize("meanwhile", [{"do": "cancel", "roll": 1}, {"do": "again"}])
def test_no_die_is_joined_to_a_roll_that_play_has_left(meanwhile):
    evening = after_6_3("dice", "action")
    evening.do(**meanwhile)
    assert evening.see(5, 1, lying=2).throws[0].faces == (5, 1)


def test_once_the_first_part_is_cancelled_the_question_is_about_the_rest_alone():
    evening = after_6_3("dice", "action")
    evening.see(5, lying=2)
    evening.do("cancel", roll=1)
    assert evening.state.question.options[0].label == "Count 5"
    assert evening.see(1, 2, lying=3).total == 3


@pytest.mark.parametrize("secret", [False, True])
def test_what_may_be_the_rest_of_a_secret_throw_is_not_put_to_the_next_call(secret):
    evening = after_6_3("dice", "action", secret=secret)
    evening.see(5, lying=2)
    evening.call("roll", notation="1d6")
    assert (evening.state.question is None) == secret


def test_a_straggler_that_may_have_knocked_one_of_the_first_over_is_asked_about_too():
    evening = after_6_3("dice", "action")
    knocked = SeenDoubt(die=1, why="it may be an earlier die", about="new")
    evening.apply(Seen.parse({"dice": [{"face": 6}, {"face": 2}], "doubts": [knocked], "lying": 1}))
    assert evening.do("answer", option="join", faces=[6, None]).critical == "success"


def test_two_throws_may_stay_two():
    evening = Evening()
    evening.see(6, 6)
    evening.see(6, lying=2)
    assert evening.do("answer", option="apart").total == 6


@pytest.mark.parametrize(
    ("first", "seconds", "lying"), [((3, 4, 5), 5, 3), ((3, 4, 6), 1, 2), ((6, 6), 60, 2), ((6, 6), 2, 0)]
)
def test_a_throw_that_is_plainly_another_is_not_asked_about(first, seconds, lying):
    evening = Evening()
    evening.see(*first)
    evening.now += seconds
    assert evening.see(2, lying=lying).total == 2


@pytest.mark.parametrize("dice", [(5, (4, RED)), ((4, RED), 5)])
def test_beside_a_white_die_and_a_typed_one_the_red_is_the_guess(dice):
    evening = party()
    evening.call("attack", who="Mara", target=9)
    evening.see(*dice)
    evening.throw([3])
    assert evening.do("answer").working[-1].startswith("Damage: 4 ")


@pytest.mark.parametrize("name", ["\u200b\u200d", " \u2060 ", "\u3164", "\ufe0f"])
def test_a_name_that_shows_as_nothing_is_refused(name):
    with pytest.raises(Refused, match="something that can be seen"):
        Evening().add(name)
    with pytest.raises(Refused, match="something that can be seen"):
        Evening("sixes").add("Ada", skills={name: 2})


def test_a_label_holds_no_control_character():
    with pytest.raises(Refused, match="control characters"):
        Evening().call("golden_rule", label="a\0b")


def test_a_refusal_has_words_for_each_field():
    with pytest.raises(Refused) as refusal:
        Evening("sixes").add("Ada", stats={"Strength": 13})
    assert refusal.value.fields == {"sheet.stats.Strength": "At most 12"}
    with pytest.raises(Refused) as refusal:
        Evening().call("check", target=5000)
    assert refusal.value.fields == {"call.target": "At most 999"}
