"""nanoChrome, played on the page."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("camera", ["demo"])
def test_a_fight_partly_through_the_demo_camera(gm, tray, visit):
    tray.with_fight()
    table = visit("/table")

    tray.dice.next = [2]
    gm.tap("Precise strike", "Attack Guard 1")
    gm.shows("Mara: throw 3 dice", "dropped, as the opposite")
    with gm.demo_throw():
        tray.api("demo/throw", {"faces": [3, 4, 6]})
    for page in (gm, table):
        page.shows("Mara: throw the red die again")
    with gm.demo_throw():
        tray.api("demo/throw", {"faces": [2]})
    gm.shows("Hit for 14")
    gm.tap("Split the damage")
    gm.fill("Guard 2", 4)
    gm.tap("Confirm")
    assert [tray.sheet(f"Guard {number}")["hit_points"] for number in (1, 2)] == [0, 6]

    gm.tap("End turn", "Other action", "Supporting manoeuvre", "Attack Guard 2")
    with gm.demo_throw():
        gm.tap("Triple 1")
    gm.shows("Critical miss", "1 manoeuvre", "one luck point for Ivo")
    expect(gm.page.locator(".led")).to_contain_text("Critical failure")

    tray.dice.next = [6, 5, 4]
    gm.tap("End turn", "Attack Mara")
    assert tray.sheet("Mara")["hit_points"] == 15
    gm.tap("Mara: spend luck to cancel the attack")
    assert (tray.sheet("Mara")["hit_points"], tray.sheet("Mara")["luck"]) == (20, 1)

    tray.dice.next = [1]
    gm.tap("End turn", "Tactics", "Ivo", "Attack Guard 2")
    table.shows("Round 2", within=table.page.locator(".side"))
    gm.type_dice(5, 5, 3)
    gm.tap("Full damage, and suffer 3")
    assert tray.sheet("Mara")["hit_points"] == 17
    gm.tap("End turn", "No foe is left")
    assert tray.game["nanochrome"]["fight"] is None


def test_a_character_is_made_and_kept(gm, tray):
    gm.tap("Add a character")
    gm.page.keyboard.type("Zed")
    gm.tap("Constitution: more", "Charisma: more")
    gm.tap("2", within="Armour")
    gm.fill("Skills: name", "Driving")
    gm.dialog.get_by_label("Weapons").last.fill("Rifle")
    gm.tap("+5", "Ranged", "Save")
    zed = tray.sheet("Zed")
    assert (zed["hit_points"], zed["defence"], zed["luck"], zed["skills"]) == (15, 10, 2, ["Driving"])
    assert zed["weapons"] == [{"name": "Rifle", "damage": 5, "ranged": True, "skilled": False}]

    gm.tap("Zed's sheet")
    gm.fill("Hit points, of 15", 4)
    gm.tap("Save", "Zed's sheet", "5 hit points")
    assert (tray.sheet("Zed")["hit_points"], tray.sheet("Zed")["luck"]) == (9, 1)
    gm.tap("More", "Refill the party")
    assert tray.sheet("Zed")["hit_points"] == 15


def test_every_other_call(gm, tray):
    tray.with_party()
    tray.nano("add_extras", name="Fixer", power=2)

    gm.tap("More", "Save", "Mara", "Constitution", "Helpers: more", "15")
    tray.see(1, 2, 3)
    gm.tap("Mara: spend luck to throw again")
    tray.see(2, 2, 3)
    gm.tap("Succeed at a cost", "hit points", "Points: more", "Confirm")
    gm.shows("Mara's Constitution save", "Success at a cost", "1 help", "Cost: 2 hit points")

    gm.tap("More", "Healing")
    gm.tap("Ivo", within="Healer")
    gm.tap("Mara", within="Patient")
    gm.tap("Call for it")
    tray.see(6, 6, 2)
    gm.shows("heals 2")
    assert tray.sheet("Mara")["hit_points"] == 20

    gm.tap("Check")
    gm.touch(gm.dialog.get_by_text("Another difficulty"))
    gm.fill("Or rolled: 3d6 +", 4)
    tray.dice.next = [2, 2, 2]
    gm.tap("Call for it", "Let the tray roll")
    gm.shows("Difficulty: 2 + 2 + 2 + 4")

    gm.tap("More", "Opposed roll", "Mara", "Charisma")
    gm.tap("Fixer", within="Against")
    tray.dice.next = [3, 3, 3]
    gm.tap("Call for it")
    tray.see(3, 3, 3)
    gm.shows("Mara against Fixer", "Success")

    gm.tap("More", "Movement", "Mara")
    gm.touch(gm.dialog.get_by_text("More: a ±"))
    gm.fill("Label", "Over the roofs")
    gm.tap("Add or take away: less", "Call for it")
    tray.see(1, 2, 4)
    gm.shows("Mara's movement: Over the roofs", "9 metres")

    gm.tap("More", "Stunt", "Ivo", "Strength")
    gm.tap("Fixer", within="Against")
    tray.dice.next = [1, 2, 2]
    gm.tap("Call for it")
    tray.see(5, 5, 4)
    gm.shows("The stunt works")

    tray.dice.next = [6]
    gm.tap("More", "Feat alone", "Ivo", "Caution", "Call for it")
    gm.shows("Caution, with no risk")

    gm.tap("More", "Initiative", "Mara", "Ivo", "Call for it", "Let the tray roll", "Let the tray roll")
    gm.shows("has the initiative")


def test_a_fight_drawn_in_advance_is_begun_in_secret(gm, tray, visit):
    tray.with_party()
    tray.nano("start_fight", extras=[{"name": "Sniper", "power": 5}], later=True, label="The docks")
    table = visit("/table")
    gm.tap("Begin The docks in secret")
    gm.shows("Round 1 · secret", within=gm.page.locator("#main"))
    tray.see(1, 2, 4)
    table.shows("1 + 2 + 4")
    expect(table.page.locator("body")).not_to_contain_text("Sniper")
    gm.tap("Show it to the players")
    table.shows("Sniper", within=table.page.locator("body"))


def test_a_fight_drawn_in_advance_is_joined_and_left(gm, tray):
    tray.with_party()
    gm.shows("Ivo", within=gm.page.locator(".cast"))
    gm.tap("Fight", "2", "Draw now, fight later")
    gm.fill("Call it", "The docks")
    gm.tap("Roll initiative", "Begin: The docks", "Add to the fight")
    gm.page.keyboard.type("Drone")
    gm.tap("Roll initiative", "Ivo's sheet", "Leave the fight", "Drone's sheet")
    gm.fill("Initiative", 19)
    gm.tap("Save")
    order = {turn["name"]: turn["initiative"] for turn in tray.game["nanochrome"]["fight"]["order"]}
    assert (set(order), order["Drone"]) == ({"Mara", "Extra 1", "Extra 2", "Drone"}, 19)
    gm.tap("End the fight")
    assert tray.game["nanochrome"]["fight"] is None
