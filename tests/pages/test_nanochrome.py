"""nanoChrome, played on the page."""

import re

import pytest
from playwright.sync_api import expect

SMALL_TABLET = {"width": 1024, "height": 768}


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

    gm.tap("Golden rule")
    expect(gm.page.locator(".led")).to_have_text("Simulated tray")
    gm.tap("Cancel")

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


def edits_sent(gm):
    sent = []
    gm.page.on(
        "request", lambda it: it.url.endswith("/api/commands") and sent.append(it.post_data_json.get("set"))
    )
    return sent


def test_house_rules_and_belongings_and_a_sheet_sends_only_what_changed(visit, tray):
    tray.with_party()
    gm = visit(tray.gm_link, SMALL_TABLET)
    sent = edits_sent(gm)
    gm.tap("Mara's sheet", "Charisma: more")
    expect(gm.dialog.get_by_label("Luck", exact=True)).to_have_value("3")
    gm.fill("Money", 1500)
    gm.fill("Gear, one thing a line", "Rope\nDeck")
    gm.fill("Your notes, which players never see", "A spy")
    tray.call("damage", who="Mara", damage=4)
    expect(gm.dialog.get_by_label("Hit points, of 20", exact=True)).to_have_value("16")
    gm.save("nano-sheet")
    gm.tap("Save", "Mara's sheet", "Charisma: more", "Luck: less", "Save")
    belongings = {"money": 1500, "gear": "Rope\nDeck", "notes": "A spy"}
    assert sent == [{"charisma": 3, **belongings}, {"charisma": 4, "luck": 3}]
    assert [tray.sheet("Mara")[name] for name in ("hit_points", "luck", "gear")] == [16, 3, ["Rope", "Deck"]]

    gm.tap("Add extras")
    gm.page.keyboard.type("Boss")
    gm.tap("Other", within="Power")
    gm.tap("Other", within="Weapon")
    gm.fill("Weapon", 4)
    gm.fill("Hit points", 60)
    gm.shows("The book has 0 to 5", "The book has 0, 3 or 5", "The book has 35", within=gm.dialog)
    gm.save("nano-boss")
    gm.tap("Add")
    boss = tray.sheet("Boss")
    assert (boss["power"], boss["max_hit_points"], boss["weapons"][0]["damage"]) == (6, 60, 4)

    gm.tap("Boss")
    gm.shows("Secret, as players haven't met Boss", within=gm.dialog)
    gm.tap("12")
    gm.shows("Secret, as players haven't met Boss")
    tray.call("attack", who="Mara", against="Boss")
    gm.shows("Players haven't met Boss, and see “Somebody”")
    gm.save("nano-stranger")
    with gm.tapping(1):
        gm.tap("Show Boss to the players")
    expect(gm.page.locator(".cast")).not_to_contain_text("Not met")
    assert tray.game["nanochrome"]["met"] == [boss["id"]]


def test_traps_hidden_targets_and_what_the_dice_are_captioned(visit, tray):
    tray.with_party()
    gm, table = visit(tray.gm_link, SMALL_TABLET), visit("/table", SMALL_TABLET)
    captions = gm.stage.locator(".die small")
    gm.tap("Mara", "Dexterity", "Save", "2d6")
    gm.touch(gm.dialog.get_by_text("Another difficulty"))
    gm.touch(gm.dialog.get_by_role("switch", name="Hide the target"))
    tray.dice.next = [3, 4]
    gm.tap("15")
    tray.see(2, 5)
    gm.shows("33% to make 15", "Players don't see the target")
    table.shows("2 of 3 dice")
    expect(table.stage).not_to_contain_text(re.compile("15|%"))
    tray.see(1)
    table.shows("Failure: 7 damage")
    expect(table.stage).not_to_contain_text("15")
    gm.tap("Mara: spend luck to throw again", "Cancel")
    gm.shows("Failure: 7 damage")
    gm.save("nano-trap")
    assert [tray.sheet("Mara")[name] for name in ("hit_points", "luck")] == [13, 2]

    gm.tap("More", "Damage", "Mara", "Ivo")
    gm.fill("Or any damage", 3)
    gm.tap("Call for it")
    table.shows("Damage to Mara and Ivo", "3 damage")
    gm.tap("Ivo", "Wisdom", "No target")
    tray.see(3, 4, 5)
    table.shows("Ivo's Wisdom check", "= 14")

    for call, verdict, caption in (
        ({"kind": "heal", "who": "Mara", "patient": "Ivo"}, "heals 3", ["heals"]),
        ({"kind": "heal", "who": "Mara", "patient": "Ivo"}, "nothing to heal", []),
        ({"kind": "attack", "target": 9, "damage_bonus": -4}, "Hit for 0", []),
        ({"kind": "stunt", "target": 9, "threshold": 1}, "The stunt works", ["stunt"]),
        ({"kind": "attack", "target": 9}, "Hit for 4", ["damage"]),
    ):
        tray.call(**call)
        tray.see(5, 5, 4)
        gm.shows(verdict)
        assert [words for words in captions.all_text_contents() if words] == caption

    tray.call("opposed", who="Mara", characteristic="wisdom", opponent={"who": "Ivo"})
    gm.tap("Ivo throws now")
    tray.see(6, 6, 6)
    table.shows("Critical success: Ivo", "Mara: throw 3 dice", "0.5% to make 20")
    gm.save("nano-opposed")


def test_a_fight_is_put_right_without_losing_a_turn_or_a_split(visit, tray):
    tray.nano(
        "add_character", sheet={"name": "Brick", "strength": 5, "weapons": [{"name": "Axe", "damage": 5}]}
    )
    tray.nano("add_character", sheet={"name": "Mara", "constitution": 3})
    tray.dice.next = [6, 6, 5, 3, 3, 4, 3, 3, 4, 1, 2, 2, 1, 2, 2, 3, 1, 1]
    thugs = {"name": "Thug", "power": 2, "count": 3, "weapon": 3}
    tray.nano("start_fight", extras=[thugs], ambush="extras", tray="all")
    gm = visit(tray.gm_link, SMALL_TABLET)
    rows = gm.stage.locator(".parts li")
    expect(rows.filter(has_text="tie")).to_have_text([re.compile(f"^Thug {number}") for number in (2, 3)])
    expect(rows.nth(1).locator(".die:visible")).to_have_count(4)
    expect(rows.nth(4)).to_be_in_viewport(ratio=1)
    gm.save("nano-initiative")

    def hit_points():
        return [sheet["hit_points"] for sheet in tray.game["nanochrome"]["characters"][1:]]

    gm.tap("Attack Thug 1")
    tray.see(5, 4, 4)
    gm.tap("Split the damage")
    gm.fill("Thug 3", 2)
    gm.tap("Confirm", "Change the red 4", "Face 3")
    gm.shows("Split: 11 to Thug 1, 2 to Thug 3")
    tray.dice.next = [5, 5, 4]
    gm.tap("End turn", "Attack Mara", "End turn", "Attack Thug 2")
    tray.see(1, 1, 2)
    gm.tap("End turn")
    assert hit_points() == [11, 4, 15, 13]

    gm.tap("Brick attacks Thug 1", "Change the red 3", "Face 6", "Close")
    tray.see(1, red=0)
    gm.shows("Later play depends", "Thug 1 attacks Mara would be dropped")
    gm.save("nano-later-play")
    gm.tap("Replay")
    gm.shows("Thug 2's turn", within=gm.page.locator(".turn"))
    gm.save("nano-replayed")
    assert (hit_points(), tray.game["nanochrome"]["fight"]["round"]) == ([20, 0, 15, 13], 1)

    tray.call("attack", who="Mara", against="Thug 2")
    tray.see(5, 4, red=1)
    gm.tap("It missed one", "Face 3", "Red 4")
    gm.shows("Hit for 5")
