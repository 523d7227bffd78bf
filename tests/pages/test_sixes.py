"""The Sixes System, played on the page."""

import pytest


@pytest.fixture
def gm(visit, tray):
    tray.with_sixes_party()
    return visit(tray.gm_link)


@pytest.mark.parametrize("camera", ["demo"])
def test_the_rulebooks_coordinated_action_partly_through_the_demo_camera(gm, tray):
    gm.tap("Team", "Coordinated", "Another part")
    for number, (dice, target) in enumerate([(12, 27), (10, 33), (12, 45)], 1):
        gm.fill("Dice", dice, within=f"Part {number}")
        gm.fill("Target", target, within=f"Part {number}")
    gm.tap("Call for it")
    tray.see(1, 1, 2, 3, 3, 4, 4, 4, 4, 5, 5, 6)
    gm.shows("Part 2: throw 10 dice", "passes on 1 1 6")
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
    gm.tap("Toolkit", "Work a target out", "Target average: more")
    gm.fill("Sixes (hidden)", 2)
    gm.shows("9 base", "5 skill", "9 dice × 4 + 2 × (6 − 4) = 40", within=gm.dialog)
    gm.tap("Call for it")
    tray.see(*[2] * 14)
    gm.tap("Second chance", "Confirm")
    assert (tray.game["open"]["target"], tray.game["open"]["waiting_for"]["count"]) == (37, 14)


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
    gm.tap("Rescue roll for Part 1", "Confirm")
    tray.see(4, 4)
    gm.shows("Constructive action", "Success")

    call("Team", "Collaborative", "Member", (4, 2), 18)
    gm.tap("Roll, and add their ones and sixes", "Call for it")
    tray.see(3, 3, 3, 3)
    tray.see(6, 2)
    gm.shows("Collaborative action", "Success")

    call("Team", "Uncoordinated", "Member", (2, 5), 12)
    gm.tap("Call for it")
    tray.see(1, 5)
    gm.shows("passes on 1", "throw 4 dice")
    tray.see(3, 3, 3, 2)
    assert tray.rolls[0]["totals"] == [6, 12]

    gm.tap("More", "Initiative")
    for member in ("Member 1", "Member 2"):
        gm.tap("Strength", within=member)
    gm.tap("Call for it")
    tray.see(6, 1, 1)
    tray.see(5, 5, 5, 5, 5)
    gm.shows("Ada goes first")


def test_a_project_and_a_surprise(gm, tray):
    gm.tap("Start a project")
    gm.page.keyboard.type("Ion drive")
    gm.fill("Dice", 4)
    gm.fill("Target", 14)
    tray.dice.next = [1, 4, 4, 6]
    gm.tap("Roll for it, in secret", "Ion drive", "A problem")
    gm.page.keyboard.type("Cavitation")
    gm.tap("Save")
    gm.shows("11 of 14", "Cavitation", within=gm.dialog)
    gm.tap("Reveal", "Milestone", "9", "Call for it")
    tray.see(3, 3, 3, 3)
    gm.shows("16 of 14")
    gm.tap("Ion drive", "End the project")
    assert tray.game["sixes"]["projects"][0]["flaws"] == ["Cavitation"]

    gm.tap("More", "Surprise")
    gm.tap("Slightly", within="Ben")
    gm.tap("Close", "Ben recovers", "Strength", "Call for it")
    tray.see(6, 6, 5)
    gm.shows("Still surprised")
    gm.tap("Grant Ben a roll", "Ben recovers", "Call for it")
    tray.see(5, 4, 4)
    gm.shows("Recovered")


def test_a_character_is_made_and_changed(gm, tray):
    gm.tap("Add a character")
    gm.page.keyboard.type("Cy")
    gm.fill("Skills: name", "Piloting")
    gm.tap("Piloting: more", "Save")
    with gm.tapping(3):
        gm.tap("Cy's sheet", "Aim: more", "Save")
    assert (tray.sheet("Cy")["skills"], tray.sheet("Cy")["stats"]["Aim"]) == ({"Piloting": 2}, 7)
