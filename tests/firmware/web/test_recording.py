"""A parent records names and lines in Chromium, whose microphone is a file."""

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from piranha_firmware.errors import UserError
from piranha_firmware.table import lines
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice import shelf
from piranha_firmware.voice.audio import RATE_HZ, decode, encode, silence
from piranha_firmware.voice.name_book import NameBook
from tests.firmware.voice.fakes import (
    ESPEAK_HZ,
    PIPER_HZ,
    FakePiper,
    Room,
    put_espeak,
    put_model,
)
from tests.firmware.web.browsing import button, pair
from tests.firmware.web.conftest import IN_FIREFOX
from tests.firmware.web.evening import evening
from tests.firmware.web.served import CHROMIUM_FLAGS, LAPTOP, PHONE, served
from tests.firmware.web.voices import MEMOS, PARENT_HZ, pitches, said, seat, stored
from tests.needs import need_program

pytestmark = pytest.mark.skipif(IN_FIREFOX, reason="the fake microphone is Chromium's")

# Keeps each sound that the page plays, and each microphone that it opens.
EARS = """
  window.played = [];
  window.microphones = [];
  const blobs = new Map();
  const address = URL.createObjectURL;
  URL.createObjectURL = (blob) => { const url = address(blob); blobs.set(url, blob); return url; };
  const play = Audio.prototype.play;
  Audio.prototype.play = async function () {
    const blob = blobs.get(this.src);
    await play.call(this);
    if (blob) played.push([...new Uint8Array(await blob.arrayBuffer())]);
  };
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    microphones.push(await open(wanted));
    return microphones.at(-1);
  };
"""
INSECURE = """
  if (location.protocol === "http:") delete Navigator.prototype.mediaDevices;
"""
NO_MICROPHONE_IS_ON = "() => microphones.length && microphones.every((each) => !each.active)"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    spoken = tmp_path_factory.mktemp("microphone") / "parent.wav"
    spoken.write_bytes(said())
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={spoken}", "--ignore-certificate-errors"]
    program = need_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*CHROMIUM_FLAGS, *flags])


@pytest.fixture
def humming(tmp_path_factory, monkeypatch):
    """An espeak-ng that hums, and keeps what it was asked to say."""
    folder = tmp_path_factory.mktemp("bin")
    put_espeak(folder)
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    return folder / "said"


@pytest.fixture
def piper(tmp_path_factory, monkeypatch):
    """It hums too, and no voice can be fetched for it."""

    def offline(*_):
        raise UserError("There is no network.")

    monkeypatch.setattr(shelf, "install_voice", offline)
    return FakePiper(tmp_path_factory.mktemp("site"), monkeypatch)


def voices(visit, table, device=LAPTOP, script=""):
    seat(table, "Mia", "小明")
    page = visit(table.url, device, EARS + script)
    button(page, "Voices").click()
    return page


def heard(page):
    page.wait_for_function("() => played.length")
    return decode(bytes(page.evaluate("played.shift()")))


def record(page, what):
    button(page, f"Record: {what}").click()
    button(page, "Record").click()
    expect(page.locator("#studio-news")).to_have_text("Speak now.")
    page.wait_for_function("() => microphone.style.getPropertyValue('--level') > 0.2")
    page.wait_for_timeout(600)
    button(page, "Stop").click()
    return heard(page)


def at_the_table(folder, cue):
    room = Room(folder, voice="espeak").warm_up()
    try:
        room.voice.seat({"green": "Mia"})
        return pitches(room.hear(cue))
    finally:
        room.voice.close()


@pytest.mark.usefixtures("humming")
@pytest.mark.parametrize("device", [LAPTOP, PHONE])
def test_a_name_is_recorded_kept_used_in_a_sentence_and_deleted(visit, table, tmp_path, device):
    page = voices(visit, table, device)
    mia = page.locator("#names li", has_text="Mia")
    assert pitches(record(page, "Mia")) == [PARENT_HZ]
    assert page.evaluate(NO_MICROPHONE_IS_ON)
    button(page, "Hear it").click()
    assert pitches(heard(page)) == [PARENT_HZ]
    assert stored(tmp_path) == []

    button(page, "Keep").click()
    expect(mia).to_contain_text("In your own voice.")
    expect(button(page, "Record: Mia")).to_be_focused()
    button(page, "Hear: Mia").click()
    assert pitches(heard(page)) == [PARENT_HZ, ESPEAK_HZ]
    assert at_the_table(tmp_path, lines.ROLL(player="green")) == [PARENT_HZ, ESPEAK_HZ]

    for answer in ("Keep", "Delete"):
        assert len(stored(tmp_path)) == 1
        button(page, "Delete the recording: Mia").click()
        button(page, answer).click()
    expect(mia).to_contain_text("Said as it is written.")
    assert stored(tmp_path) == []
    assert at_the_table(tmp_path, lines.ROLL(player="green")) == [ESPEAK_HZ]


@pytest.mark.usefixtures("humming")
def test_the_call_to_roll_still_says_whose_turn_it_is_and_outlasts_forget(visit, table, tmp_path):
    page = voices(visit, table)
    for what in ("The call to roll", "小明"):
        record(page, what)
        button(page, "Keep").click()
        expect(button(page, f"Delete the recording: {what}")).to_be_visible()
    assert at_the_table(tmp_path, lines.ROLL(player="yellow")) == [ESPEAK_HZ, PARENT_HZ]
    button(page, "Hear: The call to roll").click()
    assert pitches(heard(page)) == [PARENT_HZ]

    page.keyboard.press("Escape")
    button(page, "Past games").click()
    button(page, "Forget 小明").click()
    button(page, "Forget").click()
    expect(page.locator("#child-list bdi")).to_have_text(["Mia"])
    assert stored(tmp_path) == ["en/table.roll.after_name.wav"]
    assert "小明" not in "".join(page.locator("#voices, #studio").all_text_contents())


def test_closing_in_mid_word_keeps_nothing_and_a_forgotten_stop_ends_by_itself(
    visit, table, tmp_path
):
    page = voices(visit, table)
    button(page, "Record: The win").click()
    button(page, "Record").click()
    expect(button(page, "Stop")).to_be_visible()
    page.keyboard.press("Escape")
    page.wait_for_function(NO_MICROPHONE_IS_ON)

    button(page, "Record: Mia").click()
    button(page, "Record").click()
    assert len(heard(page)) / RATE_HZ < 4.5
    assert page.evaluate(NO_MICROPHONE_IS_ON)
    page.keyboard.press("Escape")
    assert stored(tmp_path) == []


def test_a_name_that_cannot_be_said_is_marked_until_it_is_respelled(
    visit, table, tmp_path, humming
):
    page = voices(visit, table)
    child = page.locator("#names li", has_text="小明")
    expect(child).to_contain_text("cannot say this name, and uses the colour")
    button(page, "Respell: 小明").click()
    page.get_by_label("How 小明 sounds").fill("晓明")
    button(page, "Save").click()
    expect(page.locator("#voices .problem")).to_contain_text("cannot say that either")

    page.get_by_label("How 小明 sounds").fill("Shao Ming")
    button(page, "Hear this spelling").click()
    heard(page)
    assert (humming.read_text().count("Shao Ming"), stored(tmp_path)) == (1, [])
    button(page, "Save").click()
    expect(child).to_contain_text("Said as “Shao Ming”.")
    expect(page.locator("#voices .problem")).to_be_empty()
    button(page, "Hear: 小明").click()
    heard(page)
    assert humming.read_text().count("Shao Ming") == 2
    expect(page.locator("#players .name")).to_have_text(["Mia", "小明"])


def test_voice_memos_are_uploaded_and_wrong_files_are_explained(visit, table, tmp_path):
    page = voices(visit, table, PHONE)
    button(page, "Record: Mia").click()
    for ending in ("m4a", "mp3", "ogg", "opus", "webm"):
        page.set_input_files("#memo-file", MEMOS / f"hum.{ending}")
        take = heard(page)
        assert (pitches(take), len(take) / RATE_HZ < 1) == ([PARENT_HZ], True), ending
        button(page, "Try again").click()

    hiss = np.random.default_rng(0).normal(0, 10, RATE_HZ).astype(np.int16)
    wrong = {
        b"a shopping list": "finds no sound in that file",
        b"": "finds no sound in that file",
        bytes(10_000_001): "larger than 10 MB",
        (MEMOS / "long.ogg").read_bytes(): "longer than 30 seconds",
        said(seconds=5): "may take 4 seconds at most",
        encode(silence(1)): "holds no sound",
        encode(hiss): "Nothing can be heard",
    }
    for content, complaint in wrong.items():
        (tmp_path / "wrong.m4a").write_bytes(content)
        page.set_input_files("#memo-file", tmp_path / "wrong.m4a")
        expect(page.locator("#studio .problem")).to_contain_text(complaint)
        expect(button(page, "Upload a voice memo")).to_be_enabled()
    assert stored(tmp_path) == []

    page.set_input_files("#memo-file", MEMOS / "hum.m4a")
    button(page, "Keep").click()
    expect(button(page, "Delete the recording: Mia")).to_be_visible()
    assert pitches(NameBook(tmp_path).recording("Mia")) == [PARENT_HZ]


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("NotAllowedError", "may not use the microphone"),
        ("NotFoundError", "No microphone was found"),
        ("NotReadableError", "Another app may be using it"),
    ],
)
def test_a_microphone_that_cannot_be_had_is_explained(visit, table, fault, complaint):
    error = f"new DOMException('', '{fault}')"
    refuse = f"navigator.mediaDevices.getUserMedia = () => Promise.reject({error});"
    page = voices(visit, table, script=refuse)
    button(page, "Record: Mia").click()
    button(page, "Record").click()
    expect(page.locator("#studio .problem")).to_contain_text(complaint)
    expect(button(page, "Upload a voice memo")).to_be_enabled()


def test_a_phone_on_the_plain_page_uploads_or_is_led_to_the_secure_one(browser, tmp_path):
    settings = {"page.home_network": True, "camera.source": "none"}
    with evening(tmp_path, settings) as companion, browser.new_context(**PHONE) as phone:
        page = phone.new_page()
        page.add_init_script(INSECURE)
        page.goto(companion.url)
        pair(page, companion.code)
        button(page, "Voices").click()
        button(page, "Record: The greeting").click()
        expect(button(page, "Record")).to_be_hidden()
        page.set_input_files("#memo-file", MEMOS / "hum.m4a")
        button(page, "Keep").click()

        button(page, "Record: The win").click()
        button(page, "Go on to the secure page").click()
        page.wait_for_url("https://**")
        button(page, "Record: The win").click()
        expect(button(page, "Record")).to_be_visible()
    assert stored(tmp_path) == ["en/table.hello.wav"]


def test_a_voice_and_its_speed_are_heard_and_chosen(visit, tmp_path, piper, humming):
    put_model(tmp_path / "voice/models/en_US-john-medium", "en_US-john-medium")
    with served(tmp_path) as table:
        page = voices(visit, table)
        expect(page.get_by_role("radio", name="A man, American")).to_be_checked()
        expect(page.get_by_role("radio", name="A woman, American")).to_be_disabled()
        for voice, hertz in (("A man, American", PIPER_HZ), ("A robot", ESPEAK_HZ)):
            button(page, f"Hear: {voice}").click()
            assert pitches(heard(page)) == [hertz]
        assert table.loop.settings.current.sound.voice == "auto"

        page.get_by_role("radio", name="A robot").check()
        page.get_by_label("Speed").fill("85")
        assert pitches(heard(page)) == [ESPEAK_HZ]
        page.reload()
        button(page, "Voices").click()
        expect(page.get_by_role("radio", name="A robot")).to_be_checked()
        expect(page.get_by_label("Speed")).to_have_value("85")
        expect(page.locator("#why-robotic")).to_be_hidden()
    assert {'voice = "espeak"', "speed = 85"} <= set(
        (tmp_path / "settings.toml").read_text().splitlines()
    )


def test_a_robot_that_nobody_chose_is_explained_until_it_is_kept(visit, table, piper):
    table.voice.health = Health.WORKING
    page = visit(table.url)
    expect(page.locator("#robotic")).to_contain_text("Fetch one under Voices.")
    button(page, "Choose a voice").click()
    page.locator("#narrators").get_by_role("button", name="Fetch").first.click()
    expect(page.locator("#why-robotic")).to_contain_text("Check the internet")
    page.keyboard.press("Escape")
    button(page, "Keep the robot").click()
    expect(page.locator("#robotic")).to_be_hidden()


def test_a_new_name_that_sounds_different_leaves_the_recording_behind(visit, table, tmp_path):
    seat(table, "Mia", "Ben")
    NameBook(tmp_path).keep_recording("Mia", said())
    page = visit(table.url)
    button(page, "Past games").click()
    for old, new, sounds_alike in (("Mia", "Miah", True), ("Miah", "Zoë", False)):
        button(page, f"Rename {old}").click()
        page.get_by_label(f"A new name for {old}").fill(new)
        page.get_by_label("It sounds the same").set_checked(sounds_alike)
        button(page, "Save").click()
        expect(page.locator("#child-list bdi")).to_have_text(["Ben", new])
        assert NameBook(tmp_path).is_recorded(new) == sounds_alike
    assert stored(tmp_path) == []
