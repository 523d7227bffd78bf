"""Any dice game, as a GM plays it."""

import pytest
from playwright.sync_api import expect

from tests.pages.looks import inspect
from tests.table.client import RGB
from tests.vision.scenes import draw
from tests.vision.test_learning import seen
from vision.reading.reading import Doubt, FoundDie, Reading
from vision.render.scene import Placed
from vision.render.shapes import resting
from vision.render.style import plain_style
from vision.tracking.landing import Landing

SWORD = {"kind": "d20", "bonus": 5, "damage": "1d8 + 3"}


@pytest.fixture
def gm(visit, tray):
    tray.api("campaigns", {"name": "Anything", "game": "dice"})
    mara = {"name": "Mara", "hit_points": 20, "rolls": [{"name": "Longsword", "call": SWORD}]}
    tray.do("add_character", system="dice", sheet=mara)
    return visit(tray.gm_link)


def typed(tray, *faces):
    tray.api("throws", {"faces": faces})


def test_a_saved_roll_takes_one_tap_and_a_d20_with_advantage_four(gm, tray):
    with gm.tapping(1):
        gm.tap("Longsword")
    gm.shows("Mara: throw 1 d20")
    gm.type_dice(20)
    gm.shows("Critical hit", "throw 2 d8")
    typed(tray, 8, 4)
    gm.shows("Damage: 2d8 (8, 4) + 3 = 15")
    with gm.tapping(2):
        gm.tap("Take it from hit points", "Mara")
    assert tray.sheet("Mara")["hit_points"] == 5

    with gm.tapping(4):
        gm.tap("d20", "+3", "Advantage")
        expect(gm.button("14", gm.group("Against"))).to_contain_text("75%")
        faults = inspect(gm, "d20-form")
        gm.tap("14")
    typed(tray, 4, 11)
    gm.shows("Success", "11 + 3 bonus = 14 against 14")
    expect(gm.button("Change the d20 4 dropped")).to_be_visible()
    assert faults + inspect(gm, "d20-rolled") == []


def test_a_table_that_plays_one_style_needs_no_taps(gm, tray):
    gm.tap("Save a roll", "Action", "Name it")
    gm.touch(gm.front.get_by_role("switch", name="Judge every throw"))
    gm.tap("Save")
    with gm.tapping(0):
        tray.see(6, 6, 2)
        gm.shows("Critical success", "The highest of 6 6 2")
    gm.tap("The campaign's saved rolls", "Change Action", "2", "Save it")
    assert tray.game["dice"]["rolls"][0]["call"]["pool"] == 2
    gm.tap("Forget Action")
    assert tray.game["dice"]["settings"]["default"] is None


def test_the_pad_writes_notation_and_the_page_says_it_in_words(gm, tray):
    gm.tap("Roll")
    gm.fill("Roll", "2d6 + 1d")
    gm.shows("At character 9", "how many sides", within=gm.dialog)
    gm.fill("Roll", "")
    gm.tap("+5", "Add a d20", "Keep lowest", "Keep highest", "Add a d6", "Explode", "Add a d6", "Add a d4")
    gm.tap("Take the last tap back", "−1")
    expect(gm.front.get_by_label("Roll", exact=True)).to_have_value("2d20kh1 + 2d6! + 4")
    gm.shows(
        "2d20 (keep the highest) plus 2d6 (one more die for each 6)", "26.2 on average", within=gm.dialog
    )
    faults = inspect(gm, "notation-form")
    gm.tap("Call for it")
    typed(tray, 3, 17, 6, 2)
    gm.shows("Throw 1 d6, for the 6 that exploded")
    faults += inspect(gm, "notation-exploded")
    tray.see(5)
    gm.shows("= 34")
    gm.tap("Save this roll")
    gm.fill("Name", "Smite")
    gm.tap("Save", "Smite")
    gm.shows("Throw 2 d20 and 2 d6")
    assert faults == []


def test_every_style_has_a_form_that_makes_its_call(gm, tray):
    for taps, faces, verdict in [
        (["Move", "+1"], [4, 5], "Strong hit"),
        (["Hits", "4"], [1, 1, 1, 5], "Success, with a glitch"),
        (["Fate", "+2", "1"], [1, 1, 0, 0], "Success with style"),
        (["Percentile", "50", "One bonus"], [70, 20, 5], "Hard success"),
        (["Duality", "12"], [4, 9], "Success with fear"),
        (["Volley", "5", "3+"], [1, 2, 3, 4, 5], "3 unsaved wounds"),
    ]:
        gm.tap("More", *taps, "Call for it")
        typed(tray, *faces)
        gm.shows(verdict)


def test_a_push_asks_the_colours_once_and_says_what_to_pick_up(gm, tray):
    gm.tap("More", "Year Zero", "Mara")
    gm.tap("1", within="Base")
    gm.tap("1", within="Skill")
    gm.tap("Call for it")
    tray.see(1, 3, red=1)
    gm.tap("Push")
    gm.shows("which colour is for base?")
    gm.tap("White")
    gm.shows("throw 1 d6, leaving the 1")
    tray.see(6, red=0)
    gm.shows("Success, costing 1 base")
    gm.tap("Mara's sheet")
    gm.shows("White for base, red for skill", within=gm.dialog)


def see(tray, *dice, doubts=()):
    """Each die is its sides and its face."""
    found = [
        FoundDie(70 + 95 * at, 100 + 40 * at, 65, face, 0.9, RGB["blue"], "blue", sides=sides)
        for at, (sides, face) in enumerate(dice)
    ]
    styles = [plain_style(RGB["blue"], RGB["white"], sides=die.sides) for die in found]
    placed = [
        Placed(style, die.x, die.y, 50, resting(die.face, die.x, style.shape))
        for die, style in zip(found, styles, strict=True)
    ]
    reading = Reading(
        tuple(found), None, tuple(Doubt(why, found[at].x, found[at].y, at) for at, why in doubts)
    )
    tray.parts.table.see(
        Landing(1, "thrown", reading, tuple(range(len(dice))), draw(placed, width=320, height=240))
    )


def test_the_cameras_questions_about_other_kinds_and_what_it_learns(gm, tray):
    def call(notation):
        tray.call("roll", "dice", notation=notation)

    call("d20 + d8")
    see(tray, (20, 9), (8, 3), doubts=[(0, "six_or_nine")])
    gm.shows("Does the d20 show a 6 or a 9?")
    faults = inspect(gm, "six-or-nine")
    with gm.tapping(1):
        gm.tap("It is a 6")
    gm.shows("= 9")

    call("d20 + d12")
    see(tray, (20, 9), (12, 6), doubts=[(0, "six_or_nine"), (1, "six_or_nine")])
    gm.tap("Change the blue d20 9")
    expect(gm.dialog.locator(".face-buttons button")).to_have_count(2)
    gm.save("either")
    gm.tap("Face 6", "Change the blue d12 6", "Neither", "Face 8", "Count 6 8")
    gm.shows("= 14")

    call("d20 + d8")
    see(tray, (12, 11), (8, 3), doubts=[(0, "other_kind")])
    gm.shows("The camera saw 1 d12 and 1 d8, and this takes 1 d20 and 1 d8.")
    gm.save("other-kind")
    gm.tap("Change the blue d12 11 left out", "Face 12", "Count 12 3")
    gm.shows("= 15")

    for picture, reading in map(seen, (0, 1)):
        tray.parts.table.see(Landing(1, "thrown", reading, (0,), picture))
        tray.do("answer", faces=[6])
    gm.go("Set-up")
    gm.shows("Learnt", within=gm.page.locator(".lessons"))
    gm.page.locator(".lessons").scroll_into_view_if_needed()
    faults += inspect(gm, "lessons")
    gm.tap("Forget the d6 6")
    expect(gm.page.locator(".lessons")).to_have_count(0)
    assert (tray.api("lessons")["faces"], faults) == ([], [])


def test_an_extras_roll_with_no_verdict_is_listed_for_players_without_a_total(gm, visit, tray):
    tray.do("add_character", system="dice", sheet={"name": "Orc", "extra": True})
    tray.do("reveal", system="dice", about="Orc")
    for who in ("Orc", "Mara"):
        tray.call("roll", "dice", who=who, notation="2d6", tray="all")
    table = visit("/table")
    expect(table.page.locator("span.result").last).to_have_text("Rolled")
