"""A GM and a player who tap anything at all, while dice land and a TV looks on."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.pages.looks import MISFITS
from tests.pages.tablet import LANDSCAPE, PHONE, PORTRAIT
from tests.pages.test_seats import phone

NAMES = ["<b>Bo</b> & O'Neil", "محمد الفارس", "Sir Reginald Featherstonehaugh of the Lower Marches", "Nom"]
CODE = re.compile(r".*(undefined|null|NaN|\[object|[a-z]_[a-z]).*")

# Most often the stage, or what moves play on. Never the set-up page, whose addresses lead off the tray.
TAP = """([luck, name]) => {
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const words = (node) => node.ariaLabel || node.textContent;
  for (const field of root.querySelectorAll("input[type=text]")) {
    if (field.value) continue;
    field.value = /notation/i.test(words(field.labels[0] ?? field)) ? "2d6+1" : name;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const all = [...root.querySelectorAll("button, summary")].filter(
    (node) => node.checkVisibility() && !node.matches(":disabled") && !/^Read |Set-up/.test(words(node)),
  );
  const weight = (node) =>
    (node.matches(".primary") ? Math.max(4, all.length / 4) : 1) * (node.closest(".stage") ? 4 : 1);
  let left = luck * all.reduce((sum, node) => sum + weight(node), 0);
  const chosen = all.find((node) => (left -= weight(node)) <= 0);
  chosen?.click();
  return chosen && words(chosen);
}"""


@pytest.fixture
def settings():
    return {"server": {"host": "127.0.0.1"}}


def begin(tray, system):
    """Gives the name of a player's character."""
    if system == "nanochrome":
        tray.with_fight()
        return "Mara"
    if system == "sixes":
        tray.with_sixes_party()
        return "Ada"
    tray.api("campaigns", {"name": "Anything", "game": "dice"})
    for sheet in ({"name": "Kit", "hit_points": 30}, {"name": "Orc", "extra": True, "hit_points": 30}):
        tray.do("add_character", system="dice", sheet=sheet)
    tray.do("reveal", system="dice", about="Orc")
    return "Kit"


def throw(tray, rng):
    roll = tray.parts.table.game.roll
    count = min((roll and roll.waiting_for.wanted) or 3, 12) + (rng.random() < 0.1)
    tray.see(*(rng.randint(1, 6) for _ in range(count)), unsure=[0] * (rng.random() < 0.25))


@pytest.mark.thorough
@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT, PHONE], ids=lambda size: str(size["width"]))
@pytest.mark.parametrize("system", ["nanochrome", "sixes", "dice"])
def test_no_page_fails_shows_code_or_spills(visit, tray, system, size):
    rng = random.Random(f"{system} {size}")
    player = phone(visit, tray, system, begin(tray, system), may_type=True)
    gm, tv, taps = visit(tray.gm_link, size), visit("/table"), []
    for tablet in (gm, player):
        expect(tablet.stage).to_be_visible()
        for refused in (400, 403, 409):
            tablet.forgive(refused, "/api/")
    for step in range(200):
        luck = rng.random()
        tablet = player if luck > 0.88 else gm
        if luck < 0.15:
            throw(tray, rng)
        else:
            taps.append(tablet.page.evaluate(TAP, [rng.random(), f"{rng.choice(NAMES)} {step}"]))
        expect(tablet.page.locator("body.sending")).to_have_count(0)
        texts = [it.page.inner_text("body") for it in (gm, player, tv)]
        assert (CODE.findall("\n".join(texts)), tablet.page.evaluate(MISFITS)) == ([], []), taps[-8:]
    assert len(tray.rolls) > 3
