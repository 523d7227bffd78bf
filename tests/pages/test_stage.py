"""The stage tells the truth about the roll that just happened, on every page."""

from playwright.sync_api import expect

from tests.pages.looks import MISFITS, inspect
from tests.pages.tablet import Tablet

SMALL_IPAD = {"width": 1024, "height": 768}
ROWS_OUT_OF_SIGHT = """(scene) => [...scene.querySelectorAll(".parts li")].filter((row) => {
  const [inner, outer] = [row, scene].map((it) => it.getBoundingClientRect());
  return inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
}).length"""


def tab(tablet, path):
    return Tablet(tablet.page.context.new_page(), path)


def test_it_shows_the_roll_that_was_last_acted_on_and_anybodys_critical(gm, tray):
    tray.with_party()
    table = tab(gm, "/table")
    check = tray.call("check", who="Mara", characteristic="wisdom", target=15)["roll"]
    tray.see(1, 2, 3)
    gm.shows("Failure")
    expect(gm.stage).not_to_contain_text("damage")
    tray.call("golden_rule")
    tray.see(1)
    table.shows("No")
    tray.do("take", roll=check["id"], offer="luck_reroll")
    tray.see(6, 6, 6)
    for page in (gm, table):
        page.shows("Mara's Wisdom check", "Critical success")

    tray.call("group", target=30, members=[{"who": "Mara", "characteristic": "wisdom"}, {}, {}])
    tray.see(6, 6, 6)
    table.shows("Member 2: throw", " 30")
    tray.see(1, 2, 3)
    tray.see(2, 2, 3)
    for page in (gm, table):
        page.shows("Critical success: Mara")
        expect(page.stage.locator(".verdict")).to_have_text("Failure")
        expect(page.page.locator(".stage.critical-success")).to_be_visible()
    assert inspect(gm, "critical-in-a-part") == []

    tray.call("check", bonus=0, target=11)
    table.shows("50% to make 11")
    tray.see(4, 5)
    for page in (gm, table):
        page.shows("83% to make 11")
    tray.do("cancel")

    tray.call("attack", bonus=0, target=12)
    tray.see(4, 5, 3)
    expect(gm.button("Change the red 3")).to_have_text("damage")
    gm.tap("Change the white 5", "Face 1")
    gm.shows("Miss")
    expect(gm.button("Change the red 3")).to_have_text("")
    assert table.errors == []


def test_every_row_of_an_initiative_shows(visit, tray):
    tray.with_party()
    gm = visit(tray.gm_link, SMALL_IPAD)
    for guards in (3, 14):
        tray.nano(
            "start_fight",
            extras=[{"name": "Guard", "power": 1, "count": guards}],
            fighters=["Mara", "Ivo"],
            ambush="extras",
            tray="all",
        )
        expect(gm.stage.locator(".parts li")).to_have_count(guards + 2)
        assert gm.page.locator(".scene").evaluate(ROWS_OUT_OF_SIGHT) == 0
        assert gm.page.evaluate(MISFITS) == []
        gm.save(f"initiative-of-{guards + 2}")
        tray.nano("end_fight")


def test_a_pause_hides_no_typed_roll_and_brings_back_no_faded_one(visit, tray):
    table = visit("/table")
    page = table.page.context.new_page()
    page.clock.install()
    overlay = Tablet(page, "/overlay")
    tray.see(1, 2, 4)
    overlay.shows("1 + 2 + 4")
    for _ in range(2):  # in two goes, as 12 silent seconds would end the stream
        page.clock.run_for(6400)
        with page.expect_response("**/api/events?*"):
            page.evaluate("dispatchEvent(new Event('online'))")
    expect(overlay.stage).to_have_count(0)

    page.evaluate("""() => {
      window.shown = [];
      const main = document.querySelector("main");
      const note = () => shown.push(main.textContent);
      new MutationObserver(note).observe(main, { childList: true, subtree: true });
    }""")
    tray.do("pause", paused=True)
    table.shows("Paused", within=table.page.locator("#notices"))
    tray.do("pause", paused=False)
    tray.call("golden_rule")
    overlay.shows("golden rule")
    tray.do("cancel")
    expect(overlay.stage).to_have_count(0)
    tray.do("pause", paused=True)
    tray.api("throws", {"faces": [5, 5, 2]})
    for each in (table, overlay):
        each.shows("5 + 5 + 2")
    assert not any("1 + 2 + 4" in text for text in page.evaluate("shown"))

    tray.stop()
    table.shows("Out of touch", within=table.page.locator("#notices"))
    expect(page.locator("body")).not_to_contain_text("Out of touch")
    expect(overlay.stage).to_have_count(0)
    table.forgive("net::ERR_", "/")
    overlay.forgive("net::ERR_", "/")
    assert overlay.errors == []


def test_the_voice_says_only_what_players_see(gm, tray):
    tray.with_party()
    tray.nano("add_extras", name="Assassin", power=2)
    gm.page.evaluate("""() => {
      window.spoken = [];
      speechSynthesis.speak = ({ text }) => spoken.push(text);
      localStorage.setItem("speak", "yes");
    }""")
    with gm.page.expect_response("**/api/events?view=players"):
        gm.go("History")
    tray.call("opposed", who="Mara", characteristic="wisdom", opponent={"who": "Assassin"})
    tray.see(1, 2, 3)
    tray.see(6, 6, 6)
    tray.api("throws", {"faces": [1, 2]})
    tray.do("cancel", roll=tray.rolls[0]["id"])
    tray.api("throws", {"faces": [1, 3]})
    gm.page.wait_for_function("() => spoken.at(-1) === '4'")
    spoken = " ".join(gm.page.evaluate("spoken"))
    assert (spoken.count("Failure"), "Assassin" in spoken) == (1, False)
    assert "Assassin" in tray.rolls[-1]["title"]


def test_screen_readers_are_not_left_with_the_prompt_of_a_call_that_has_gone(gm, tray):
    announcer = gm.page.locator("#announcer")
    expect(gm.stage).to_be_visible()
    tray.call("check", target=9)
    expect(announcer).to_have_text("Throw 3 dice")
    tray.do("cancel")
    expect(announcer).to_be_empty()
