"""The first evening, in Chromium: a laptop, and a phone whose camera is a film of the simulator."""

import json
import os
import time
from pathlib import Path

import cv2
import numpy as np
import pytest
import zxingcpp
from playwright.sync_api import expect

from piranha_firmware.camera_feed import feed
from piranha_firmware.devices.cameras import inbox
from piranha_firmware.devices.cameras import phone as phone_link
from piranha_firmware.settings.file import load_settings
from piranha_firmware.settings.schema import Settings
from piranha_firmware.sim.stage import Stage
from piranha_firmware.table.effects import CallFoul
from tests.firmware.devices.waiting import eventually
from tests.firmware.web.browsing import button, choose, roll
from tests.firmware.web.conftest import IN_FIREFOX, PATIENCE_MS
from tests.firmware.web.evening import Film, evening
from tests.firmware.web.served import PHONE
from tests.needs import need_program

LEARNING_MS = 180_000
SHOTS = os.environ.get("PAGE_SHOTS")  # a folder, for a picture of each step
# Headless Chromium has no screen to keep awake, and no lock button.
PHONE_PARTS = """
  window.wakeLocks = [];
  if (navigator.wakeLock) navigator.wakeLock.request = async () =>
    wakeLocks[wakeLocks.push({ released: false, release() { this.released = true; } }) - 1];
  let isLocked = false;
  Object.defineProperty(document, "hidden", { get: () => isLocked });
  window.lock = (locked) => {
    isLocked = locked;
    if (locked) {
      wakeLocks.at(-1).release();
      document.querySelector("video").srcObject.getTracks()[0].stop();
    }
    document.dispatchEvent(new Event("visibilitychange"));
  };
"""


def shoot(page, name):
    if SHOTS:
        page.wait_for_timeout(500)
        page.screenshot(path=Path(SHOTS) / f"{name}.png")


def scan(canvas):
    shot = cv2.imdecode(np.frombuffer(canvas.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return zxingcpp.read_barcode(shot).text


def alike(one, other):
    patches = [cv2.resize(each, (40, 30), interpolation=cv2.INTER_AREA) for each in (one, other)]
    return cv2.absdiff(*patches).max() < 25


class Evening:
    def __init__(self, companion, laptop, phone, stage, film):
        self.companion, self.laptop, self.phone = companion, laptop, phone
        self.toy, self._camera, self._film = stage.toy, stage.camera(), film
        self._heard = 0

    def film(self):
        """A hand's coming or going, and then the toy at rest, until the companion has seen it."""
        self._film.show(self._camera.capture())
        time.sleep(0.1)
        self._film.show(picture := self._camera.capture())
        eventually(
            lambda: (seen := self.companion.devices.loop.frame) and alike(seen.picture, picture)
        )

    def hear(self, words):
        def said():
            captions = self.companion.captions
            return next(
                (n for n in range(self._heard, len(captions)) if words in captions[n]), None
            )

        eventually(lambda: self.laptop.wait_for_timeout(20) or said() is not None)
        self._heard = said() + 1

    def move(self, colour, origin, place):
        self.toy.reach(origin)
        self.toy.lift(origin, colour)
        self.film()
        self.toy.reach(place)
        self.toy.drop(place)
        self.film()
        self.toy.withdraw()
        self.film()

    @property
    def moves(self):
        events = map(json.loads, self.companion.events)
        return [(each["player"], each["to"]) for each in events if each["event"] == "moved"]


@pytest.fixture
def tonight(browser, visit, tmp_path, monkeypatch):
    if IN_FIREFOX:
        pytest.skip("only Chromium takes a film as its camera")
    # So that a busy computer neither loses the connection nor misses the turn.
    monkeypatch.setattr(inbox, "SILENCE_S", 5.0)
    monkeypatch.setattr(feed, "_ANSWER_S", 10.0)
    monkeypatch.setattr(phone_link, "TURNING_S", 2.0)
    stage = Stage(1, Settings())
    film = Film(tmp_path / "film.y4m", stage.camera().capture())
    program = need_program("chromium", "chromium-browser", "google-chrome")
    with (
        evening(tmp_path) as companion,
        browser.browser_type.launch(executable_path=program, args=film.flags()) as its_browser,
    ):
        phone = its_browser.new_page(**PHONE, ignore_https_errors=True, reduced_motion="reduce")
        phone.set_default_timeout(PATIENCE_MS)
        phone.add_init_script(PHONE_PARTS)
        faults = []
        phone.on("pageerror", lambda error: faults.append(error))
        yield Evening(companion, visit(companion.links[0]), phone, stage, film)
        assert faults == []


def pair_the_phone(tonight, settings_path):
    laptop, phone = tonight.laptop, tonight.phone
    expect(laptop.locator("#first-steps")).to_contain_text("Which toys do you have?")
    shoot(laptop, "laptop-1-toys")
    button(laptop, "Only Piranha Panic").click()
    button(laptop.locator("#first-steps"), "Use a phone as the camera").click()
    expect(laptop.locator("#phone")).to_contain_text("only this computer can open this page")
    assert not load_settings(settings_path).page.home_network
    shoot(laptop, "laptop-2-home-network")
    button(laptop, "Open it to the home network").click()
    link = scan(laptop.locator("#qr"))
    shoot(laptop, "laptop-3-qr")

    phone.goto(link)
    expect(phone.get_by_text("browser will warn you")).to_be_visible()
    assert "code" not in phone.url
    shoot(phone, "phone-1-warning")
    button(phone, "Go on to the secure page").click()
    start = button(phone.locator("#phone"), "Use this phone as the camera")
    expect(start).to_be_visible()
    assert phone.url.startswith("https://")
    shoot(phone, "phone-2-start")
    start.click()
    expect(phone.locator("#filming-news")).to_contain_text("Its screen stays awake.")


def aim_and_teach(tonight):
    laptop, box_fresh = tonight.laptop, tonight.toy.state
    expect(laptop.locator("#aim-summary")).to_have_text("The camera is well aimed.")
    shoot(tonight.phone, "phone-3-filming")
    under_a_finger = "document.elementFromPoint(innerWidth / 3, innerHeight - 50).id"
    assert tonight.phone.evaluate(under_a_finger) == "filming"
    shoot(laptop, "laptop-4-aim")
    button(laptop.locator("#aim"), "Teach it now").click()
    for number, step in enumerate(("empty", "corners", "school", "safe", "flipped"), 1):
        expect(laptop.locator("#set-up-title")).to_have_text(f"Picture {number} of 5")
        tonight.toy.set_out(step)
        tonight.film()
        shoot(laptop, f"laptop-4-teach-{number}")
        button(laptop, "Take the picture").click()
    expect(laptop.locator("#set-up")).to_be_hidden(timeout=LEARNING_MS)
    tonight.toy.state = box_fresh
    tonight.film()
    shoot(laptop, "laptop-5-taught")


def test_a_phone_pairs_aims_teaches_and_has_moves_refereed_through_every_lapse(tonight, tmp_path):
    laptop, phone, companion = tonight.laptop, tonight.phone, tonight.companion
    pair_the_phone(tonight, tmp_path / "settings.toml")
    aim_and_teach(tonight)
    saved = load_settings(tmp_path / "settings.toml")
    assert (saved.camera.source, saved.page.home_network) == ("phone", True)

    button(laptop, "Start the first game").click()
    expect(laptop.locator("#game-choice")).to_be_hidden()
    button(laptop, "Start").click()
    tonight.hear("lever")
    choose(laptop, "yes")
    roll(laptop, companion, "2", "Yellow")
    tonight.move("yellow", "start", "b2")
    roll(laptop, companion, "1", "Orange")
    effects = []
    companion.devices.loop.after_effect.append(effects.append)
    tonight.move("orange", "start", "d4")
    eventually(lambda: any(isinstance(effect, CallFoul) for effect in effects))
    button(phone, "Show the whole page").click()
    shoot(phone, "phone-5-foul")
    assert tonight.moves == [("yellow", "b2")]
    tonight.move("orange", "d4", "d1")
    eventually(lambda: len(tonight.moves) == 2)

    phone.evaluate("lock(true)")
    tonight.hear("The phone is locked")
    phone.evaluate("lock(false)")
    tonight.hear("Now I can see.")
    assert phone.evaluate("wakeLocks.map((each) => each.released)") == [True, False]

    phone.route("**/api/phone/*", lambda route: route.abort())
    tonight.hear("I've lost my camera's connection")
    expect(phone.locator("#filming-news")).to_contain_text("Check the Wi-Fi.")
    phone.unroute("**/api/phone/*")
    tonight.hear("Now I can see.")

    phone.evaluate("Object.defineProperty(screen.orientation, 'angle', { value: 90 })")
    tonight.hear("The phone has turned.")
    tonight.hear("Now I can see.")

    phone.reload()
    expect(phone.locator("#filming-news")).to_contain_text("Its screen stays awake.")
    eventually(lambda: companion.devices.loop.frame and not companion.devices.phone.lapse)
    roll(laptop, companion, "1", "Yellow")
    tonight.move("yellow", "b2", "b3")
    eventually(lambda: len(tonight.moves) == 3)
    assert tonight.moves == [("yellow", "b2"), ("orange", "d1"), ("yellow", "b3")]
