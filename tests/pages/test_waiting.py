"""Calls kept for later, and secrets that players haven't been told."""

import re

from playwright.sync_api import expect

from tests.pages.looks import inspect
from tests.pages.test_stage import SMALL_IPAD, tab

MARAS = re.compile("^Reveal: .*Mara")


def test_calls_are_prepared_put_aside_and_taken_up_in_one_tap(gm, tray):
    tray.with_party()
    waiting = gm.page.locator(".pending")
    gm.tap("Mara", "Wisdom")
    expect(waiting).to_have_count(0)
    gm.touch(gm.dialog.get_by_text("More: a ±"))
    gm.touch(gm.dialog.get_by_role("switch", name="For later"))
    gm.tap("15")
    assert (tray.game["open"], tray.rolls) == (None, [])

    tray.call("attack", bonus=5, target=10)
    tray.see(4, 4, 6)
    gm.shows("red die again")
    gm.tap("Ivo", "Strength", "12", "Not now")
    gm.shows("Strength", within=gm.dialog)  # the form is still there
    gm.tap("12", "Put it aside and go on")
    gm.shows("Ivo: throw 3 dice")
    gm.shows("3 dice thrown", within=waiting)
    tray.see(5, 5, 2)
    with gm.tapping(1):
        gm.tap("Take up Attack")
    tray.see(2, red=0)
    gm.shows("Hit for 8")

    gm.tap(
        "Take up Mara's Wisdom check", "Details of this roll", "Put it aside", "Take up Mara's Wisdom check"
    )
    tray.api("evenings", {})
    gm.shows("Mara's Wisdom check", within=waiting)
    assert tray.game["open"] is None
    gm.tap("Drop Mara's Wisdom check")
    gm.shows("was dropped", within=gm.page.locator("#toast"))
    expect(waiting).to_have_count(0)


def test_a_fight_or_a_project_makes_room_for_its_roll_and_keeps_its_form(gm, tray):
    tray.with_party()
    gm.tap("Fight")
    gm.fill("New extras", "Guard")
    tray.call("check", who="Mara", characteristic="wisdom", target=9)
    gm.shows("Mara's Wisdom check")
    gm.tap("Roll initiative", "Put it aside and go on")
    gm.shows("Initiative")
    assert ([it["title"] for it in tray.game["aside"]], tray.sheet("Guard")["in_fight"]) == (
        ["Mara's Wisdom check"],
        True,
    )

    tray.nano("add_extras", name="Dog", power=1)
    tray.nano("settings", set={"tray_rolls": False})
    gm.tap("Dog's sheet", "Join the fight")
    tray.do("cancel")
    gm.shows("It has just ended", within=gm.dialog)
    gm.tap("Go on")
    gm.shows("Dog throws now")

    tray.with_sixes_party()
    tray.call("check", "sixes", pool=3, target=9)
    gm.tap("More", "Long-term project")
    gm.fill("The project", "Ark")
    gm.fill("Dice", 5)
    gm.fill("Target", 20)
    gm.tap("Roll for it, in secret", "Cancel it and go on")
    gm.shows("The secret roll for Ark")


def test_a_roll_that_a_correction_reopened_and_the_call_behind_it_are_both_put_aside(gm, tray):
    tray.with_party()
    first = tray.call("check", who="Mara", characteristic="wisdom", target=9)["roll"]
    tray.see(3, 4, 5)
    gm.tap("Change the white 3")
    expect(gm.button("Remove it")).to_be_visible()
    expect(gm.button("It missed one")).to_have_count(0)  # it would be refused
    tray.call("golden_rule")
    gm.tap("Remove it")
    gm.shows("2 of 3 dice")
    assert tray.game["open"]["id"] == first["id"]
    gm.tap("Ivo", "Strength", "12", "Put it aside and go on", "Put it aside and go on")
    gm.shows("Ivo: throw 3 dice")
    assert len(tray.game["aside"]) == 2


def test_a_new_call_does_not_void_what_the_tray_has_rolled_for_a_player_unasked(gm, tray):
    tray.with_party()
    tray.call(
        "group", members=[{"who": who, "characteristic": "wisdom"} for who in ("Mara", "Ivo")], target=9
    )
    gm.tap("Let the tray roll")
    gm.shows("Ivo: throw 3 dice")
    gm.tap("Golden rule", "Put it aside and go on")
    gm.shows("Throw 1 die")
    assert [len(aside["thrown"]) for aside in tray.game["aside"]] == [3]


def test_dice_in_question_are_put_aside_with_their_call(gm, tray):
    tray.call("check", target=9)
    tray.see(2, 3, 4, unsure=[0])
    gm.shows("Count 2 3 4")
    gm.tap("Golden rule")
    expect(gm.dialog).to_contain_text("Its dice have yet to be checked.")
    gm.tap("Put it aside and go on")
    gm.shows("Throw 1 die")
    tray.see(5)
    gm.shows("Yes")
    expect(gm.button("Take up Check")).to_contain_text("dice to check")
    gm.tap("Take up Check", "Count 2 3 4")
    gm.shows("2 + 3 + 4")


def test_the_gm_is_told_of_dice_that_go_uncounted_on_the_way_to_a_new_call(gm, tray):
    tray.with_party()
    check = tray.call("check", who="Mara", characteristic="wisdom", target=15)["roll"]
    tray.see(1, 2, 3)
    tray.do("take", roll=check["id"], offer="luck_reroll")
    tray.see(2, 3, 4, unsure=[0])
    gm.shows("Count 2 3 4")
    gm.tap("Golden rule", "Put it aside and go on")
    gm.shows("Throw 1 die")
    expect(gm.page.locator("#toast")).to_contain_text("Not counted: 2 3 4")


def test_what_a_secret_roll_did_is_revealed_in_one_tap(visit, tray):
    tray.with_party()
    tray.nano("add_extras", name="Assassin", power=2)
    gm = visit(tray.gm_link, SMALL_IPAD)
    table = tab(gm, "/table")
    tray.do("prepare", call={"system": "nanochrome", "kind": "golden_rule", "label": "Is the vault open?"})
    tray.call("check", who="Mara", characteristic="wisdom", target=12, secret=True)
    tray.see(1, 1, 1)
    gm.shows("Secret · Mara's Wisdom check", within=gm.page.locator(".entry").first)
    gm.tap("Assassin")
    gm.shows("Secret", within=gm.dialog.locator("header"))
    gm.tap("Close", "Mara's sheet", "Hit points, of 20: less", "Save")
    mara = table.page.locator(".seat").first
    expect(mara.get_by_role("img", name="Hit points 19/20")).to_be_visible()
    expect(mara.get_by_role("img", name="Luck 2")).to_be_visible()
    gm.save("waiting")
    assert inspect(gm, "waiting-for-the-gm") == []
    with gm.tapping(1):
        gm.tap(MARAS)
    expect(mara.get_by_role("img", name="Luck 3")).to_be_visible()
    expect(gm.button(MARAS)).to_have_count(0)
