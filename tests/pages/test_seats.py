"""Players' phones beside the GM's tablet."""

import pytest
from playwright.sync_api import expect

from tests.pages.looks import MISFITS
from tests.pages.tablet import PHONE


@pytest.fixture
def settings():
    return {"server": {"host": "127.0.0.1"}}  # a seat's link names the address that the tray listens on


def phone(visit, tray, system, name, **rights):
    return visit(tray.api("seats", {"system": system, "character": name, **rights})["link"], PHONE)


def scanned(visit, gm, name):
    gm.tap(name)
    link = gm.dialog.locator("small", has_text="/seat?token=").text_content()
    gm.save("seat-code")
    gm.tap("Done")
    return visit(link, PHONE)


def is_told(player, words):
    expect(player.page.locator(".turn-line")).to_have_text(words)


def test_a_fight_in_which_the_gm_never_taps_for_a_player(gm, visit, tray):
    tray.with_party()
    gm.tap("More", "Players' phones")
    mara, ivo = scanned(visit, gm, "Mara"), scanned(visit, gm, "Ivo")
    gm.tap("Close")

    mara.tap("Locks")
    mara.save("seat-idle", full_page=True)
    mara.tap("Dexterity")
    is_told(ivo, "Mara is rolling")
    expect(ivo.button("Strength")).to_be_disabled()
    tray.see(2, 3, 4)
    gm.shows("Mara's Dexterity check", "16")
    gm.save("seat-called")
    gm.tap("Set the target")
    gm.tap("15", within="Difficulty")
    mara.shows("Success")

    tray.dice.next = [1, 1, 2]
    tray.nano("start_fight", extras=[{"name": "Guard", "power": 2}])
    with gm.tapping(0):
        is_told(mara, "Your throw")
        is_told(ivo, "Mara is rolling. Hold your dice")
        ivo.save("seat-waiting")
        tray.see(5, 5, 6)
        is_told(ivo, "Your throw")
        tray.see(3, 3, 4)

        mara.tap("Caution")
        mara.save("seat-turn", full_page=True)
        mara.tap("Attack Guard")
        is_told(mara, "Your throw")
        tray.see(6)
        tray.see(1, 2, 1)
        mara.shows("Miss")
        mara.save("seat-miss")
        expect(ivo.button("Mara: spend luck")).to_have_count(0)
        mara.tap("Mara: spend luck to throw again")
        tray.see(4, 3, 2, unsure=[1])
        is_told(mara, "Your choice")
        mara.save("seat-question")
        ivo.shows("The GM is checking")
        mara.touch(mara.stage.locator("button.die"))
        mara.tap("Face 5")
        mara.shows("Hit for 8")
        mara.tap("End turn")

        ivo.tap("Attack Guard")
        tray.see(1, 1, 2)
        ivo.tap("End turn")

    tray.dice.next = [5, 5, 4]
    with gm.tapping(2):  # for the guard
        gm.tap("Attack Ivo")
        ivo.tap("Ivo: spend luck to cancel the attack")
        gm.shows("Cancelled by Ivo's luck")
        gm.tap("End turn")
    with gm.tapping(0):
        mara.tap("Attack Guard")
        tray.see(5, 5, 4)
        ivo.shows("Guard is out of the fight")
    assert [tray.sheet(name)["luck"] for name in ("Mara", "Ivo")] == [1, 0]

    gm.tap("More", "Players' phones", "Ivo", "Revoke")
    ivo.shows("No seat")


def test_the_rows_of_a_group_roll_fit_a_phone(visit, tray):
    tray.with_party()
    mara = phone(visit, tray, "nanochrome", "Mara")
    members = [{"who": who, "characteristic": "strength"} for who in ("Mara", "Ivo")]
    tray.call("group", members=members, target=24)
    tray.see(2, 6, 5)
    mara.shows("against 24", "Ivo: throw")
    assert mara.page.evaluate(MISFITS) == []


def test_a_phones_keypad_closes_once_its_dice_are_not_wanted(visit, tray):
    tray.with_party()
    mara = phone(visit, tray, "nanochrome", "Mara", may_type=True)
    mara.tap("Wisdom", "Type dice", "Face 3")
    tray.see(3, 4, 5)
    expect(mara.dialog).to_have_count(0)


def test_a_phones_menu_has_only_what_can_be_done_and_gives_way_to_a_roll(visit, tray):
    tray.with_party()
    tray.nano("edit_character", who="Mara", set={"hit_points": 3})
    mara = phone(visit, tray, "nanochrome", "Mara")
    mara.tap("Spend luck")
    expect(mara.dialog.locator(".tiles button")).to_have_count(4)
    expect(mara.dialog).not_to_contain_text("connection")
    tray.call("check", who="Mara", characteristic="wisdom", target=12)
    expect(mara.dialog).to_have_count(0)
    is_told(mara, "Your throw")


def test_phones_in_the_other_two_games(visit, tray):
    tray.with_sixes_party()
    ada = phone(visit, tray, "sixes", "Ada", may_type=True)
    ada.tap("Science", "Analyse", "Physics")
    ada.save("seat-sixes", full_page=True)
    ada.tap("Check")
    ada.shows("12 dice")
    tray.see(*[3, 4, 5] * 4)
    ada.shows("Success")

    tray.api("campaigns", {"name": "Dragons", "game": "dice"})
    ada.shows("Not in play")
    sword = {"name": "Sword", "call": {"kind": "d20", "bonus": 5, "target": 15}}
    tray.do("add_character", system="dice", sheet={"name": "Kit", "hit_points": 12, "rolls": [sword]})
    kit = phone(visit, tray, "dice", "Kit", may_type=True, may_pass=True)
    kit.tap("Any roll", "Add a d8", "Roll it", "Cancel", "Advantage", "Sword")
    kit.type_dice(3, 11)
    kit.shows("Success", "11 + 5")
    kit.save("seat-dice", full_page=True)
