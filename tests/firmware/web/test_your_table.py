"""What a family sets and saves under Grown-ups, with no restart and no terminal."""

import json
from importlib import metadata
from unittest.mock import patch

from playwright.sync_api import expect

from piranha_firmware.devices.cameras import choice
from piranha_firmware.settings.file import load_settings
from piranha_firmware.store.readers import past_games
from piranha_firmware.table.inputs import Health, NewGame, Seat
from piranha_firmware.web import backups
from tests.firmware.devices import stand_ins
from tests.firmware.devices.waiting import eventually
from tests.firmware.web.browsing import TWO_PLAYERS, button, choose
from tests.firmware.web.evening import evening, paired, start_game
from tests.firmware.web.served import PHONE
from tests.firmware.web.test_phone_camera import shoot


def test_the_toys_the_servo_and_the_mains_hold_at_once_and_are_saved(visit, tmp_path):
    with (
        stand_ins.gpio(stand_ins.Lgpio()),
        patch.dict("os.environ", GPIOZERO_PIN_FACTORY="lgpio"),
        patch.object(choice, "open_webcam", wraps=choice.open_webcam) as opened,
        evening(tmp_path, {"pins.servo": "none"}) as companion,
    ):
        page, lever = visit(companion.links[0], PHONE), companion.devices.loop.rig.lever
        expect(page.locator('#choices [data-key="seals"]')).to_be_visible()
        button(page, "Grown-ups").click()
        expect(page.locator("#version")).to_contain_text(metadata.version("piranha-companion"))
        page.get_by_label("We have I want fish!").uncheck()
        expect(page.locator('#choices [data-key="yellow"]')).to_be_attached()
        expect(page.locator("#set-ups button:visible", has_text="Teach")).to_have_count(1)
        page.get_by_label("We have Piranha Panic").click()
        expect(page.locator("#grown-ups .problem")).to_have_text("Keep one toy ticked.")
        expect(page.get_by_label("We have Piranha Panic")).to_be_checked()

        page.get_by_label("A servo is fitted").click()
        eventually(lambda: lever.health is Health.UNTAUGHT)
        # Until the page hears of the servo it may show the box unticked, with nothing to untick.
        expect(page.locator("#no-servo")).to_contain_text("not set up yet")
        shoot(page, "phone-6-your-table")
        page.get_by_label("A servo is fitted").uncheck()
        eventually(lambda: lever.health is Health.ABSENT)
        page.get_by_label("Mains frequency").select_option("60")
        eventually(lambda: opened.call_args.args[1] == 60)
    saved = load_settings(tmp_path / "settings.toml")
    assert (saved.table.toys, saved.lever.pulled_by) == (("piranha",), "children")
    assert saved.camera.mains_hz == 60


def test_a_backup_is_saved_and_restored_in_mid_game(visit, tmp_path):
    folder, file, torn = tmp_path / "data", tmp_path / "saved.piranha", tmp_path / "torn.piranha"
    with evening(folder, {"sound.volume": 40}) as companion:
        page = visit(companion.links[0], PHONE)
        start_game(companion, NewGame("piranha", (Seat("green", "Ada"), Seat("yellow", "Bo"))))
        button(page, "Grown-ups").click()
        with page.expect_download() as download:
            button(page, "Save a backup").click()
        download.value.save_as(file)
        assert download.value.suggested_filename.endswith(".piranha")
        torn.write_bytes(file.read_bytes()[:-40])
        page.get_by_label("Volume").fill("90")
        page.keyboard.press("Escape")
        start_game(companion, TWO_PLAYERS)

        button(page, "Grown-ups").click()
        before = companion.devices
        page.set_input_files("#backup-file", torn)
        button(page, "Restore it").click()
        expect(page.locator("#grown-ups .problem")).not_to_be_empty()
        assert (companion.devices, len(past_games(folder, 9))) == (before, 2)

        page.set_input_files("#backup-file", file)
        button(page, "Restore it").click()
        expect(page.locator("#backup-news")).to_contain_text("The backup is restored.")
        expect(page.get_by_label("Volume")).to_have_value("40")
        page.locator("#version").scroll_into_view_if_needed()
        shoot(page, "phone-7-restored")
        with page.expect_download():
            button(page, "Save what the last restore replaced").click()
        page.keyboard.press("Escape")
        choose(page, "carry_on")
        expect(page.locator("#players")).to_contain_text("Ada")
        assert len(past_games(folder, 9)) == 1
    assert [json.loads(each)["event"] for each in companion.events].count("started") == 2


def test_an_oversized_or_foreign_file_gets_a_sentence_and_play_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(backups, "MAX_BYTES", 10**6)
    with evening(tmp_path) as companion, paired(companion) as web:
        for content in (bytes(10**6 + 1), iter([bytes(10**6), b"!"])):
            assert "1 MB at most" in web.post("/api/restore", content=content).json()["error"]
        for content in (b"", b"a photograph"):
            assert web.post("/api/restore", content=content).status_code == 400
        assert web.post("/api/backup", json={"replaced": True}).status_code == 400
        assert web.post("/api/your-table", json={"toys": ["chess"]}).status_code == 400
        assert companion.devices.loop.ending is None
