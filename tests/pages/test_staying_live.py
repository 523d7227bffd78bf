"""Restarts, sleep, lost replies, double taps, and news that comes while the GM is busy."""

import json
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.device.fakes import ScriptedCamera
from tests.serve.dice import dice_picture

SLEEP = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@contextmanager
def late(page, url):
    """Requests for this go unanswered until the block ends."""
    held = []
    page.route(url, lambda route: route.continue_() if held is None else held.append(route))
    yield
    waiting, held = held, None
    for route in waiting:
        route.continue_()


def test_a_restart_is_shown_and_caught_up_with(gm, tray, visit):
    table = visit("/table")
    table.shows("Ready")
    gm.tap("Add a character")
    gm.page.keyboard.type("Half a na")
    tray.stop()
    for page in (gm, table):
        page.shows("Out of touch", within=page.page.locator("#notices"))
    gm.tap("Save")
    gm.shows("nothing was sent", within=gm.page.locator("#toast"))

    tray.start()
    tray.see(6, 6, 6)
    for page in (gm, table):
        page.shows("Critical success")
        expect(page.page.locator("#notices")).to_be_empty()
        page.forgive("net::ERR_", "/")
    gm.tap("Save")
    assert tray.sheet("Half a na")


def test_a_tablet_catches_up_on_waking(gm, tray):
    gm.shows("Let's roll")
    gm.page.evaluate(SLEEP, True)
    tray.see(1, 2, 4)
    gm.page.evaluate(SLEEP, False)
    gm.shows("1 + 2 + 4")


def test_news_neither_wipes_a_form_nor_is_undone_by_it(gm, tray):
    tray.with_party()
    gm.tap("Mara's sheet", "Luck: more")
    gm.dialog.get_by_label("Name", exact=True).press("End")
    gm.page.keyboard.type(" Vo")
    tray.nano("edit_character", who="Mara", set={"hit_points": 7})
    tray.see(2, 3, 4)
    expect(gm.dialog.get_by_label("Hit points, of 20", exact=True)).to_have_value("7")
    gm.shows("2 + 3 + 4")
    gm.page.keyboard.type("ss")
    gm.tap("Save")
    assert [tray.sheet("Mara Voss")[name] for name in ("hit_points", "luck")] == [7, 3]


def test_a_double_tap_and_a_resend_act_once(gm, tray):
    for face in (1, 2, 3, 4):
        tray.see(face, 5, 5)
    gm.shows("4 + 5 + 5")

    # The second tap comes after the page has caught up with the first, so only the tap's own time tells.
    gm.button("Undo").evaluate("""async (undo) => {
      const taps = [1, 2].map((detail) => new MouseEvent("click", { bubbles: true, detail }));
      for (const tap of taps) {
        undo.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
        undo.dispatchEvent(tap);
        while (document.body.matches(".sending")) await new Promise((resolve) => setTimeout(resolve, 5));
      }
    }""")
    assert [roll["total"] for roll in tray.rolls] == [13, 12, 11]

    sent = []

    def lose_the_first_reply(route):
        sent.append(route.request.post_data_json)
        reply = route.fetch()
        return route.abort() if len(sent) == 1 else route.fulfill(response=reply)

    gm.page.route("**/api/undo", lose_the_first_reply)
    gm.tap("Undo")
    assert sent == [{"id": sent[0]["id"], "after": sent[0]["after"]}] * 2
    assert [roll["total"] for roll in tray.rolls] == [12, 11]
    gm.forgive("net::ERR_FAILED", "/api/undo")


def test_a_write_keeps_its_id_and_its_form_until_the_tray_answers(gm, tray, tmp_path):
    sent, dropping = [], [True]

    def lose_the_reply(route):
        sent.append((route.request.url, route.request.post_data))
        reply = route.fetch()
        return route.abort() if dropping else route.fulfill(response=reply)

    gm.page.clock.install()
    gm.page.route("**/api/throws", lose_the_reply)
    gm.forgive("net::ERR_", "/api/")
    gm.tap("Type dice", "Face 3", "Face 3", "Face 4")
    gm.button("Count them").click()
    while len(sent) < 8:
        gm.page.clock.run_for(500)
    gm.shows("Your last tap is kept", within=gm.dialog)
    gm.button("Count them").press("Enter")
    gm.shows("this one wasn't sent", within=gm.page.locator("#toast"))
    dropping.clear()
    expect(gm.dialog).to_have_count(0)
    expect(gm.page.locator("#notices")).to_be_empty()
    assert (len(set(sent)), [roll["total"] for roll in tray.rolls]) == (1, [10])

    exported = tmp_path / "campaign.json"
    exported.write_text(json.dumps(tray.api("campaigns/1/export")))
    gm.go("Set-up")
    # The clock has leapt on, so the stream may be about to count as silent.
    tray.api("throws", {"faces": [2]})
    gm.shows("2", within=gm.page.locator(".undo"))
    requests = []
    gm.page.on("request", lambda request: "/import" in request.url and requests.append(request))
    with late(gm.page, "**/api/campaigns/import?*"):
        gm.page.locator("#campaign-file").set_input_files(exported)
        gm.shows("Importing campaign.json", within=gm.page.locator("#main"))
        for face in (5, 6):  # neither is on the Undo button yet
            gm.page.clock.run_for(5500)
            tray.api("throws", {"faces": [face]})  # keeps the stream from falling silent
            gm.shows(str(face), within=gm.page.locator(".undo"))
    gm.shows("Imported", within=gm.page.locator("#toast"))
    assert (len(requests), len(tray.api("campaigns")["campaigns"])) == (1, 2)

    sent.clear()
    gm.page.route("**/api/campaigns/import?*", lambda route: (sent.append(route.request.url), route.abort()))
    for choice in (1, 2):
        gm.page.locator("#campaign-file").set_input_files(exported)
        while len(sent) < 5 * choice or gm.page.locator("body.sending").count():
            tray.api("campaigns/2", {"name": f"Copy {len(sent)}"})
            gm.page.clock.run_for(1000)
        gm.shows("couldn't be sent", within=gm.page.locator("#toast"))
    assert (len(sent), len(set(sent))) == (10, 1)


def test_dice_that_land_under_the_finger_are_not_undone(gm, tray):
    tray.see(1, 2, 3)
    gm.shows("1 + 2 + 3")
    gm.button("Undo").hover()
    gm.page.mouse.down()
    tray.see(4, 5, 6)
    gm.shows("4 + 5 + 6")
    gm.page.mouse.up()
    gm.expect_refusal("wasn't applied", 409, "/api/undo")
    assert len(tray.rolls) == 2


def test_a_late_photo_does_not_move_the_dice_in_question(gm, tray):
    with late(gm.page, "**/api/photos/*"):
        tray.see(4, 2, 3, unsure=[1])
        doubted = gm.button("Change the white 2 unsure")
        before = doubted.bounding_box()
    expect(gm.stage.locator(".photo img")).not_to_have_js_property("naturalWidth", 0)
    assert doubted.bounding_box() == before


@pytest.mark.parametrize("camera", [ScriptedCamera(dice_picture())])
def test_a_late_live_picture_does_not_move_the_buttons_below_it(gm):
    with late(gm.page, "**/api/setup/live.jpg"):
        gm.go("Set-up")
        live = gm.page.locator(".live")
        before = live.bounding_box()["height"]
    expect(live.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert live.bounding_box()["height"] == pytest.approx(before, abs=1)


def test_a_refusal_names_its_cause_and_keeps_the_form(gm, tray):
    tray.with_party()
    gm.tap("Add a character")
    gm.page.keyboard.type("mara")
    gm.tap("Save")
    gm.expect_refusal("already a character called mara", 400, "/api/commands")
    expect(gm.dialog.get_by_label("Name", exact=True)).to_have_value("mara")


def test_faults_are_shown_until_they_pass(gm, tray):
    notices = gm.page.locator("#notices")
    tray.parts.table.report("camera", "unplugged", "The camera was unplugged.", ok=False)
    gm.shows("The camera was unplugged.", within=notices)
    gm.type_dice(2, 3)
    gm.shows("2 + 3 = 5")
    tray.parts.table.report("camera", "ok")
    expect(notices).to_be_empty()
