"""What the page does when the tray isn't sure, or a roll has to be put right."""

import pytest
from playwright.sync_api import expect

from engine import Seen
from tests.device.fakes import ScriptedCamera, eventually
from tests.pages.looks import inspect
from tests.serve.dice import dice_picture


def faces(roll):
    return [die["face"] for thrown in roll["throws"] for die in thrown["dice"]]


def test_naming_the_doubtful_face_settles_the_question(gm, tray):
    tray.call("check", bonus=0, target=12)
    tray.see(4, 2, 3, unsure=[1])
    with gm.tapping(2):
        gm.tap("Change the white 2 unsure", "Face 6")
    gm.shows("Success", "4 + 6 + 3")


def test_a_missed_die_can_be_added_only_while_there_is_room(gm, tray):
    tray.call("check", bonus=0, target=12)
    tray.see(4, 2, 3, unsure=[0, 1])
    gm.shows("Count 4 2 3")
    expect(gm.button("It missed one")).to_have_count(0)
    gm.tap("Change the white 2 unsure", "Leave this die out", "It missed one", "Face 6", "Count 4 3 6")
    gm.shows("Success", "4 + 3 + 6")


def test_a_die_that_may_be_the_explosion_waits_for_one_tap(gm, tray):
    tray.call("attack", bonus=0, target=9)
    tray.see(4, 5, 3, unsure=[2])
    tray.see(2, red=0)
    gm.shows("1 later throw")
    assert inspect(gm, "thrown-again") == []
    gm.tap("Change the white 4", "Face 1")  # an edit that this answer has no use for
    with gm.tapping(1):
        gm.tap("It was thrown again")
    gm.shows("4 + 5 + 2")
    assert len(tray.rolls) == 1


def test_dice_that_the_gm_has_typed_in_are_not_the_opponents_as_well(gm, tray):
    tray.call("opposed", opponent={})
    tray.see(3, 4, 5, kind="moved")
    tray.see(1, 2, 6)
    gm.shows("It was thrown again")
    gm.type_dice(6, 2, 1)
    gm.shows("Have you just counted this throw?")
    assert inspect(gm, "twice") == []
    gm.tap("Yes, the same dice")
    tray.see(2, 2, 3)
    gm.shows("Actor: 6 + 2 + 1", "Opponent: 2 + 2 + 3")


def test_the_explosion_may_come_before_the_gm_has_used_the_throw(gm, tray):
    tray.see(3, 4, 6)
    tray.call("attack", target=9)
    tray.see(2, red=0)
    gm.shows("3 4 6 came first", "1 later throw will be counted next: 2")
    assert inspect(gm, "earlier") == []
    with gm.tapping(1):
        gm.tap("Count 3 4 6")
    gm.shows("6 + 2")


def test_the_opponent_may_throw_before_the_answer(gm, tray):
    tray.call("opposed", opponent={})
    tray.see(3, 4, 5, kind="moved")
    tray.see(1, 2, 6)
    gm.tap("Count 3 4 5")
    gm.shows("Actor: 3 + 4 + 5", "Opponent: 1 + 2 + 6")
    assert inspect(gm, "opposed") == []


def test_a_second_doubt_is_not_accepted_unseen(gm, tray):
    tray.see(4, 2, 3, unsure=[0, 1])
    gm.tap("Change the white 4", "Face 5")
    assert tray.game["question"]
    gm.tap("Count 5 2 3")
    assert faces(tray.rolls[0]) == [5, 2, 3]


@pytest.mark.parametrize("camera", [ScriptedCamera(dice_picture())])
def test_reading_the_tray_counts_what_lies_there(gm, tray):
    tray.call("check", bonus=0, target=9)
    gm.shows("Throw 3 dice", eventually(lambda: tray.game["just_thrown"])["label"])
    gm.tap("Read the tray")
    gm.shows("Success")
    assert [sorted(faces(roll)) for roll in tray.rolls] == [[2, 3, 5]]


def test_picking_which_of_too_many_dice_count(gm, tray):
    tray.call("check", bonus=0, target=12)
    tray.see(1, 2, 3, 6, red=2)
    gm.shows("Which count?")
    gm.tap("Change the white 6 left out", "Change the white 1", "Leave this die out", "Count 2 3 6")
    assert faces(tray.rolls[0]) == [2, 3, 6]


def test_a_missed_die_and_an_unknown_damage_die(gm, tray):
    tray.call("attack", bonus=5, target=10)
    tray.see(5, 2)
    gm.shows("2 of 3 dice")
    expect(gm.stage.locator("img")).to_be_visible()
    gm.tap("It missed one", "Face 4")
    gm.shows("hich is the damage die?")
    gm.tap("Change the white 5")
    gm.shows("Hit for 5")


def test_a_free_roll_is_claimed_and_its_explosion_attached(gm, tray):
    tray.with_fight()
    tray.see(4, 5, 6)
    gm.shows("4 + 5 + 6")
    tray.see(3, red=0)
    gm.touch(gm.page.locator(".entry").filter(has_text="Total 15"))
    gm.tap("Say what it was for", "Attack")
    gm.tap("Guard 1", within="Against")
    gm.tap("That was it", "Use the 3 just thrown")
    gm.shows("Mara attacks Guard 1", "Hit for 15")


def test_a_correction_that_later_play_depends_on_asks_how(gm, tray):
    tray.with_fight()
    tray.call("attack", who="Mara", against="Guard 1", feat="caution")
    tray.see(6)
    tray.see(1, 1, 2)
    tray.nano("next_turn")
    tray.call("attack", who="Guard 1", against="Mara")
    tray.see(3, 3, 2)
    gm.shows("Guard 1 attacks Mara", "Miss")
    gm.touch(gm.page.locator(".entry").filter(has_text="Mara attacks"))
    gm.tap("Change the white 6", "Face 3")  # no difference to later play, so no question
    gm.tap("Change the call", "Cascade", "Correct it")
    gm.shows("instead of Miss", within=gm.dialog)
    gm.forgive(409, "/api/commands")
    gm.tap("Replay later throws")
    gm.shows("Hit for 3")


def test_names_are_swapped_and_people_throw_in_any_order(gm, tray):
    tray.with_party()
    tray.call(
        "group", target=12, members=[{"who": who, "characteristic": "wisdom"} for who in ("Mara", "Ivo")]
    )
    gm.tap("Ivo throws now")
    tray.see(6, 5, 4)
    tray.see(1, 2, 3)
    assert tray.rolls[0]["totals"] == [8, 17]
    gm.tap("Swap names", "Mara", "Ivo")
    assert tray.rolls[0]["totals"] == [17, 8]


def test_a_new_call_does_not_silently_drop_thrown_dice(gm, tray):
    tray.call("attack", bonus=5, target=10)
    tray.see(4, 4, 6)
    gm.shows("red die again")
    gm.tap("Golden rule")
    gm.shows("isn't finished", within=gm.dialog)
    gm.tap("Not now")
    assert tray.game["open"]["kind"] == "attack"
    gm.tap("Golden rule", "Cancel it and go on")
    assert tray.game["open"]["kind"] == "golden_rule"


def test_a_throw_that_was_unread_and_thrown_again_takes_one_tap_or_the_gms_faces(gm, tray):
    for taps, first in (["It was thrown again"], 4), (["Say what it shows", "Face 2", "Count 2"], 2):
        tray.call("roll", "dice", notation="1d6!")
        tray.parts.table.do(Seen.parse({"dice": [], "doubts": [{"why": "something wasn't read"}]}))
        tray.see(4)
        gm.shows("1 later throw will be counted next: 4.")
        assert inspect(gm, "unread-thrown-again") == []
        gm.tap(*taps)
        gm.shows(f"1d6! ({first})" if first == 4 else "Free roll")
        assert faces(next(roll for roll in tray.rolls if roll["kind"] == "roll")) == [first]


def test_questions_with_no_guess_another_kind_or_no_dice(gm, tray):
    def see(**fields):
        tray.parts.table.do(Seen.parse(fields))

    tray.call("golden_rule")
    see(dice=[], doubts=[{"why": "something wasn't read"}])
    expect(gm.stage.locator(".primary")).to_have_count(0)
    gm.tap("Say what it shows", "Face 5", "Count 5")
    gm.shows("Yes")

    tray.call("check", bonus=0, target=12)
    see(dice=[{"face": 4}, {"face": 4}, {"sides": 20, "face": 17}])
    gm.tap("Change the d20 17 left out", "Face 5", "Count 4 4 5")
    gm.shows("4 + 4 + 5")

    tray.with_fight()
    blow = tray.call("attack", who="Mara", against="Guard 1")["roll"]
    tray.see(5, 5, 2)
    tray.nano("next_turn")
    tray.call("attack", who="Guard 1", against="Mara")
    tray.see(6, 5, 4)
    tray.do("correct", roll=blow["id"], die=2, face=6)
    tray.see(3, red=0)
    gm.shows("A correction", tray.game["question"]["differences"][0])
    gm.touch(gm.stage.locator(".primary"))
    assert (tray.game["question"], tray.sheet("Mara")["hit_points"]) == (None, 20)


def test_a_handful_that_follows_a_secret_check_is_asked_about_as_part_of_it(gm, tray):
    tray.with_sixes_party()
    tray.call("check", "sixes", target=22, secret=True, label="The lock")
    tray.see(6, 3)
    tray.parts.table.do(Seen.parse({"dice": [{"face": 5}], "doubts": [{"why": "a blur"}], "lying": 2}))
    gm.shows("The lock", "Secret", "One throw: 6 3 5")
    gm.tap("It missed one", "Face 4")
    expect(gm.button("One throw")).to_have_text("One throw")
    gm.tap("One throw")
    gm.shows("6 + 5 + 4 + 3")
