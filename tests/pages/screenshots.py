"""Takes the manual's pictures from the demo: python -m tests.pages.screenshots docs/images"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.pages.running import IVO, MARA, Running
from tests.pages.tablet import LANDSCAPE, QUIET, Tablet


def take(gm, tray, folder):
    def save(name):
        picture = Image.open(io.BytesIO(gm.page.screenshot(caret="initial"))).convert("RGB")
        palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4)
        picture.quantize(palette=palette).save(folder / f"{name}.png", optimize=True)  # dithered

    def throw(*faces):
        with gm.demo_throw():
            tray.api("demo/throw", {"faces": faces})

    tray.api("campaigns/1", {"name": "Neon rain"})
    for sheet in (
        MARA,
        IVO,
        {"name": "Juno", "intelligence": 4, "constitution": 2, "charisma": 3, "nexus": 1},
    ):
        tray.nano("add_character", sheet=sheet)
    for who, characteristic, faces in (("Ivo", "Strength", (2, 3, 1)), ("Juno", "Intelligence", (4, 5, 3))):
        gm.tap(who, characteristic, "15")
        throw(*faces)
    gm.tap("Mara", "Dexterity", "Locks", "21")
    gm.tap("Triple 6")
    gm.shows("Critical success")
    expect(gm.button("Throw")).to_be_enabled()
    save("demo")

    tray.nano("start_fight", extras=[{"name": "Guard", "power": 1, "count": 3}], tray="none")
    for faces in ((6, 5, 5), (4, 6, 5), (2, 3, 3), (4, 4, 5), (2, 2, 5), (1, 2, 4)):
        tray.api("throws", {"faces": faces})
    gm.shows("Mara's turn", within=gm.page.locator(".turn"))
    gm.tap("Attack Guard 2")
    throw(4, 5, 2)
    gm.tap("End turn")
    save("fight")


def main(folder):
    expect.set_options(timeout=30_000)
    with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
        tray = Running(Path(data, "tray"), "demo")
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(viewport=LANDSCAPE, reduced_motion="reduce")
            take(Tablet(page, tray.gm_link), tray, folder)
        finally:
            tray.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
