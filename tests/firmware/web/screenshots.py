"""Retakes the page's pictures in docs/: `python -m tests.firmware.web.screenshots`."""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import expect, sync_playwright

from piranha_firmware.table.inputs import NewGame, Seat
from piranha_firmware.voice.install import DEFAULT_VOICES
from piranha_firmware.web.api.own_voices import Subject
from piranha_rules.river.board import parse_river
from tests.firmware.voice.fakes import put_model
from tests.firmware.web.served import CHROMIUM_FLAGS, PHONE, served
from tests.firmware.web.voices import said, seat

DOCS = Path(__file__).parents[3] / "docs"
SEATS = (Seat("green"), Seat("yellow"), Seat("orange"), Seat("purple", "", "gentle"))
RIVER = "P..G/.Y../..O./GP.Y/O..."
SAFE = {"green": 1, "yellow": 0, "orange": 1, "purple": 0}
ANIMATIONS_MS = 2500


def save(page, name):
    page.wait_for_timeout(ANIMATIONS_MS)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # Six bits a colour nearly halve the file.
    ImageOps.posterize(picture, 6).save(DOCS / name, optimize=True)


def play_up_to_an_attack(table, page):
    table.api.order(NewGame("piranha", SEATS))
    expect(page.locator("#button")).to_have_text("Roll")
    table.correct({"river": RIVER, "safe": SAFE})
    table.stage.toys["piranha"].arrange(parse_river(RIVER), SAFE)
    for face in ("piranha", "2"):
        page.wait_for_timeout(ANIMATIONS_MS)
        page.get_by_role("button", name=f"Rolled {face}").click()
    for slot in (2, 4):
        page.get_by_role("button", name=f"Piranha slot {slot}").click()
    expect(page.locator("#toy .flipped").first).to_be_attached()
    page.mouse.move(0, 0)


def save_voices(phone):
    with TemporaryDirectory() as folder, served(Path(folder)) as table:
        put_model(Path(folder, "voice/models", DEFAULT_VOICES["en"]), DEFAULT_VOICES["en"])
        seat(table, "Mia", "Siobhán")
        table.api.own_voices.keep(Subject("name", "Mia"), said())
        table.api.own_voices.respell("Siobhán", "Shivawn")
        phone.goto(table.url)
        phone.click("nav .open-voices")
        save(phone, "page-voices.png")


def main():
    expect.set_options(timeout=30_000)
    with TemporaryDirectory() as folder, served(Path(folder)) as table, sync_playwright() as tool:
        browser = tool.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        laptop = browser.new_page(viewport={"width": 1200, "height": 750})
        laptop.goto(table.url)
        play_up_to_an_attack(table, laptop)
        save(laptop, "page.png")

        table.api.order(NewGame("seals", (Seat("penguin"), Seat("otter"), Seat("turtle"))))
        phone = browser.new_page(**PHONE)
        phone.goto(table.url)
        phone.click('#choices [data-key="no"]')
        table.faces += ["yellow", "fish"]
        phone.click("#die")
        phone.click('#toy [data-place="yellow"]')
        expect(phone.locator("#players [aria-current=true]")).to_have_text("Otter")
        phone.click("#die")
        save(phone, "page-phone.png")
        save_voices(browser.new_page(**PHONE))


if __name__ == "__main__":
    main()
