"""The Sixes System, played on the page."""

import pytest
from playwright.sync_api import expect

from tests.pages.looks import MISFITS
from tests.pages.tablet import PHONE

SMALL_TABLET = {"width": 1024, "height": 768}


@pytest.fixture
def gm(visit, tray):
    tray.with_sixes_party()
    return visit(tray.gm_link, SMALL_TABLET)


def fits(gm):
    return gm.dialog.locator(".dialog-body").evaluate("body => body.scrollHeight <= body.clientHeight")


@pytest.mark.parametrize("camera", ["demo"])
def test_the_rulebooks_coordinated_action_partly_through_the_demo_camera(gm, tray):
    gm.tap("Team", "Coordinated", "Another part")
    for number, (dice, target) in enumerate([(12, 27), (10, 33), (12, 45)], 1):
        gm.fill("Dice", dice, within=f"Part {number}")
        gm.fill("Target", target, within=f"Part {number}")
    gm.shows("for the whole action", within=gm.dialog)
    assert fits(gm)
    gm.tap("Call for it")
    tray.see(1, 1, 2, 3, 3, 4, 4, 4, 4, 5, 5, 6)
    gm.shows("Part 2: throw 10 dice", "passes on 1 1 6", "Target 33", "for the whole action")
    with gm.demo_throw():
        tray.api("demo/throw", {"faces": [1, 2, 2, 2, 2, 3]})
    gm.shows("6 of 10 dice")
    gm.type_dice(3, 5, 6, 6)
    gm.shows("passes on 1 1 6 6 6")
    tray.see(1, 1, 2, 2, 2, 3, 3, 4, 5, 5, 6, 6)
    gm.shows("Success")
    assert tray.rolls[0]["totals"] == [42, 35, 48]

    gm.tap("Other swaps for Part 3", "Swap nothing", "Confirm")
    assert tray.rolls[0]["totals"] == [42, 35, 40]


def test_the_pool_builder_the_target_helper_and_a_second_chance(gm, tray):
    gm.tap("Ada", "Science", "Analyse")
    gm.tap("Physics", within="Skill")
    gm.tap("Engines", within="Related skills")
    gm.tap("Toolkit")
    gm.shows("14 dice", "It needs only a target", within=gm.dialog)
    gm.tap("Work a target out", "Target average: more")
    gm.fill("Sixes (hidden)", 2)
    gm.shows("9 base", "5 skill", "9 dice × 4 + 2 × (6 − 4) = 40", within=gm.dialog)
    gm.tap("Call for it")
    tray.see(*[2] * 14)
    gm.tap("Second chance", "Confirm")
    assert (tray.game["open"]["target"], tray.game["open"]["waiting_for"]["count"]) == (37, 14)

    tray.see(*[1] * 14)
    gm.tap("Second chance, for somebody else")
    expect(gm.button("Ada")).to_have_count(0)
    gm.tap("Ben", "Aim", "± dice: more", "Ben", "Ben", "Strength", "Brawl")
    gm.shows("7 dice", within=gm.dialog)  # the ± went with the pool that it was for
    gm.tap("Confirm")
    gm.shows("Ben: throw 7 dice")


def test_a_quick_check_counts_handfuls_until_that_was_all(gm, tray):
    gm.tap("Check", "3", "3", "Call for it")
    tray.see(1, 1, 3, 4, 5)
    gm.shows("14 of 33")
    tray.see(2, 2)
    gm.shows("18 of 33")
    gm.tap("Not a roll", "That was all")
    gm.shows("Critical failure", "= 14 against 33")


def test_the_other_team_actions_and_initiative(gm, tray):
    def call(menu, kind, word, pools, target):
        gm.tap(menu, kind)
        for number, dice in enumerate(pools, 1):
            gm.fill("Dice", dice, within=f"{word} {number}")
            if word == "Part":
                gm.fill("Target", target, within=f"Part {number}")
        if word == "Member":
            gm.fill("Target", target)

    call("Team", "Constructive", "Part", (2, 4), 7)
    gm.tap("Call for it")
    tray.see(2, 3)
    tray.see(3, 3, 3, 3)
    gm.tap("Rescue roll for Part 1", "Ben", "Strength", "Confirm")
    tray.see(4, 4, 2)
    gm.shows("Constructive action", "Success")

    call("Team", "Collaborative", "Member", (4, 2), 20)
    gm.shows("Member 2 has no skill ranks to add", within=gm.dialog)
    gm.tap("Roll, and add their ones and sixes", "Call for it")
    tray.see(3, 3, 3, 3)
    tray.see(6, 2)
    gm.tap("Second chance", "Confirm")
    tray.see(3, 3, 3, 3)
    tray.see(6, 2)
    gm.shows("Collaborative action", "Success")

    call("Team", "Uncoordinated", "Member", (2, 5), 12)
    gm.tap("Call for it")
    tray.see(1, 5)
    gm.shows("passes on 1", "throw 4 dice", "Critical failure: Member 1", "that somebody makes it")
    tray.see(3, 3, 3, 2)
    assert tray.rolls[0]["totals"] == [6, 12]

    gm.tap("More", "Initiative")
    gm.tap("Glibness", within="Member 1")
    gm.tap("Aim", within="Member 2")
    gm.tap("Call for it")
    for faces in [(6, 1, 1, 2), (1, 2, 6, 1), (5, 5, 2, 2), (5, 4, 4, 4)]:
        tray.see(*faces)
    gm.shows("Ada goes first", "1 six, tie, then 5 5 2 2")


def test_a_project_and_a_surprise(gm, tray):
    def known():
        projects = tray.api("state?view=players")["game"]["sixes"]["projects"]
        return [[obstacle["name"] for obstacle in project["obstacles"]] for project in projects]

    gm.tap("Start a project")
    gm.page.keyboard.type("Ion drive")
    gm.fill("Dice", 4)
    gm.fill("Target", 14)
    tray.dice.next = [1, 4, 4, 6]
    gm.touch(gm.dialog.get_by_role("switch", name="Keep it secret"))
    gm.tap("Roll for it, in secret", "Ion drive")
    assert known() == []
    gm.tap("Show it to the players", "A problem")
    gm.page.keyboard.type("Cavitation")
    gm.tap("Save")
    gm.shows("11 of 14", "Cavitation", within=gm.dialog)
    gm.tap("Reveal")
    assert known() == [["A breakthrough"]]
    gm.tap("Revealed", "Milestone", "9")
    gm.shows("A breakthrough · Ion drive", "Players won't see its name", within=gm.dialog)
    assert known() == [[]]
    gm.tap("Call for it")
    tray.see(2, 2, 2, 2)
    gm.tap("Second chance", "Ben", "Strength", "Confirm")
    tray.see(3, 3, 3)
    gm.shows("16 of 14")
    gm.tap("Ion drive", "End the project")
    assert tray.game["sixes"]["projects"][0]["flaws"] == ["Cavitation"]

    gm.tap("More", "Surprise")
    gm.tap("Slightly", within="Ben")
    gm.tap("Close", "Ben recovers", "Strength", "Call for it")
    tray.see(6, 6, 5)
    gm.shows("Still surprised")
    step = tray.api("state")["step"]
    gm.tap("Ben's sheet", "Slightly", "Close")
    assert (tray.api("state")["step"], tray.sheet("Ben")["recovered"]) == (step, 17)
    gm.tap("Grant Ben a roll", "Ben recovers", "Call for it")
    tray.see(5, 4, 4)
    gm.shows("Recovered")

    tray.call("recovery", "sixes", pool=4, depth=60)
    tray.see(6, 6, 6, 6)
    gm.tap("More", "Recovery", "Go on from 24 of 60", "Call for it")
    tray.see(3, 3, 3, 3)
    gm.shows("36 of 60")


def test_a_character_is_made_and_changed(gm, tray):
    gm.tap("Add a character")
    gm.page.keyboard.type("Cy")
    gm.fill("Skills: name", "Piloting")
    gm.tap("Piloting: more")
    gm.fill("Skills: name", "Piloting")
    gm.tap("Save")
    gm.shows("Piloting is here twice", within=gm.dialog)
    gm.dialog.get_by_label("Skills: name").nth(1).fill("")
    gm.tap("Save")
    with gm.tapping(3):
        gm.tap("Cy's sheet", "Aim: more")
        with gm.page.expect_request("**/api/commands") as sent:
            gm.tap("Save")
    assert list(sent.value.post_data_json["set"]) == ["stats"]
    assert (tray.sheet("Cy")["skills"], tray.sheet("Cy")["stats"]["Aim"]) == ({"Piloting": 2}, 7)

    tray.sixes("add_character", sheet={"name": "Dalek", "extra": True})
    gm.shows("Not met yet", within=gm.page.locator(".cast"))
    with gm.tapping(1):
        gm.tap("Introduce Dalek")
    assert not tray.call("check", "sixes", who="Dalek", pool=3, target=9)["roll"]["secret"]


def test_a_secret_project_fits_a_phone(visit, tray):
    tray.with_sixes_party()
    tray.sixes("start_project", name="Ark", pool=10, target=44, secret=True)
    gm = visit(tray.gm_link, PHONE)
    gm.tap("Ark")
    gm.shows("Show it to the players", within=gm.dialog)
    assert gm.page.evaluate(MISFITS) == []
