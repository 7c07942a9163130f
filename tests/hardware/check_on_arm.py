"""From a fresh card to a power cut and two upgrades, on emulated Arm: `make rehearse`.

The tests are one story, in order.
"""

import hashlib
import json
import re
import shutil
import time

import cv2
import httpx
import numpy as np
import pytest

from piranha_firmware.card.lines import LINES
from piranha_firmware.games.river.paint import paint_river
from piranha_firmware.games.river.toy import RiverState
from piranha_firmware.settings.schema import Settings
from piranha_firmware.sim.stage import Stage
from piranha_firmware.table.lines import HELLO
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.phrasebook import Phrasebook
from tests.hardware.arm_disks import CACHE
from tests.hardware.arm_guest import PATIENCE_S, PINS, ArmGuest
from tests.hardware.debian_root import PROJECT, wait_for
from tests.hardware.laptop import Laptop, write_with_imager
from tests.hardware.listening import SAME, likeness

GREETING = Phrasebook().variants(HELLO())[0].sentences[0]
PROGRESS = {LINES[key] for key in ("starting", "upgrading", "installing")}
WAV_HEADER_BYTES = 44
# The emulated pins and camera are not where a Pi's are. And nobody here can understand a spoken
# code, so one phone is paired from the start.
OF_THIS_MACHINE = {
    "settings.toml": "camera.source = '/dev/video0'\n"
    + "".join(f"pins.{part} = {pin}\n" for part, pin in PINS.items()),
    "browsers.json": json.dumps({"version": 1, "sha256": [hashlib.sha256(b"ours").hexdigest()]}),
}


class Phone:
    def __init__(self, pi):
        self._pi = pi
        self.browser = httpx.Client(timeout=PATIENCE_S, trust_env=False)
        self.browser.cookies.set("piranha_pairing", "ours")

    @property
    def _address(self):
        return f"http://127.0.0.1:{self._pi.page_port}"

    def get(self, path):
        return self.browser.get(self._address + path)

    def post(self, path, **body):
        answer = self.browser.post(
            self._address + path, json=body, headers={"Origin": self._address}
        )
        assert answer.is_success, answer.text
        return answer.json()

    def table(self):
        with self.browser.stream("GET", f"{self._address}/api/events") as events:
            return json.loads(next(events.iter_lines()).removeprefix("data:"))["table"]

    def wait_until(self, holds, what):
        return self._pi.wait_for(lambda: holds(table := self.table()) and table, what)


@pytest.fixture(scope="module")
def figures():
    figures, began_s = {}, time.monotonic()
    yield figures
    figures["The rehearsal"] = f"{(time.monotonic() - began_s) / 60:.1f} min"
    print("\n", *(f"{name}: {figure}" for name, figure in figures.items()), sep="\n")


@pytest.fixture(scope="module")
def pi(figures):
    """Its disk, its console and what it said stay until the next rehearsal."""
    folder = CACHE / "guest"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    guest = ArmGuest(folder)
    try:
        yield guest
    finally:
        guest.pull_the_plug()


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    """It has had a trial: one game, and a setting."""
    laptop = Laptop(tmp_path_factory.mktemp("laptop"))
    laptop.piranha("play", "--sim", "--auto", "--seed=1", "--json")
    laptop.piranha("config", "--set=camera.mains_hz=60")
    return laptop


@pytest.fixture(scope="module")
def phone(pi):
    phone = Phone(pi)
    with phone.browser:
        yield phone


@pytest.fixture(autouse=True)
def _show_the_log_after_a_failure(pi, request):
    yield
    if request.session.testsfailed:
        print(pi.drive.text("piranha-log.txt"), pi.log() if pi.is_on else "")


def wait_for_the_service(pi):
    pi.wait_for(lambda: pi.service("ActiveState") == "active", "the service", 180, every_s=2)


def wait_for_the_log(pi, pattern):
    return pi.wait_for(lambda: re.search(pattern, pi.log()), pattern, every_s=2)


def stored_events(pi):
    return [json.loads(line) for line in pi.run("piranha history --json").splitlines()]


def start_and_listen(pi):
    """Nothing is typed. Returns the last word of the set-up, from the log on the drive."""

    def last_word():
        time.sleep(2)
        starts = pi.drive.text("piranha-log.txt").split("########")
        said = re.findall(">>>> (.*)\n", starts[-1]) if len(starts) > starts_before else []
        return next((line for line in said if line not in PROGRESS), None)

    starts_before = len(pi.drive.text("piranha-log.txt").split("########"))
    pi.switch_on()
    return wait_for(last_word, "the set-up", PATIENCE_S)


def likeness_to(words, pi):
    """Of the first minute of sound since it was switched on. Silences take up none of that."""
    heard = np.fromfile(pi.heard, np.int16, offset=WAV_HEADER_BYTES)[: 60 * RATE_HZ]
    return likeness(espeak.render(words, "en")[: 2 * RATE_HZ], heard)


def test_a_fresh_card_installs_itself_and_says_so(pi, laptop):
    files = [{"path": f"/var/lib/piranha/{n}", "content": c} for n, c in OF_THIS_MACHINE.items()]
    with pi.drive.in_the_laptop() as drive:
        write_with_imager(drive, f"write_files: {json.dumps(files)}\n")
        # What is heard is compared with espeak-ng, which always says a line in the same way.
        laptop.piranha("card", "--yes", "--no-natural-voice", drive)
        family = (drive / "piranha/family.piranha").read_bytes()
    assert family[-400:] in pi.drive.path.read_bytes()

    assert start_and_listen(pi) == LINES["restarting"]
    pi.wait_until_off()
    for line in ("starting", "installing", "restarting"):
        assert likeness_to(LINES[line], pi) > SAME
    assert likeness_to(LINES["no_internet"], pi) < SAME
    assert family[-400:] not in pi.drive.path.read_bytes()


def test_after_its_restart_it_greets_through_the_sound_card(pi, figures):
    assert start_and_listen(pi) == LINES["ready"]
    said, never_said = likeness_to(GREETING, pi), likeness_to("Goodbye, fish!", pi)
    figures["Likeness"] = f"{said:.2f} to the greeting, {never_said:.2f} to words never said"
    assert said > SAME > never_said
    assert GREETING not in pi.log()  # a caption could name a child
    pi.wait_for(lambda: "piranha" not in pi.drive.names(), "a clear drive")


def test_it_has_the_trials_data_and_the_parents_login(pi, laptop):
    assert pi.run("uname --machine; hostname; ls /etc/imager-ran").split() == [
        *("aarch64", "fishtank", "/etc/imager-ran")
    ]
    assert pi.run("getent passwd piranha").endswith(":/home/piranha:/bin/bash")
    assert pi.run("piranha history --json") == laptop.piranha("history", "--json")
    assert "mains_hz = 60" in pi.run("cat /var/lib/piranha/settings.toml")


def test_the_service_comes_up_by_itself_with_every_device(pi, figures):
    began_s, ready_s = (
        int(pi.service(f"{moment}TimestampMonotonic")) / 1e6
        for moment in ("ExecMainStart", "ActiveEnter")
    )
    figures["Start-up"] = f"{ready_s:.1f} s, of which the service takes {ready_s - began_s:.1f} s"
    assert pi.run(f"stat --format %U /proc/{pi.service('MainPID')}") == "piranha-service"
    wait_for_the_log(pi, "Button: button on GPIO 4, .* light on GPIO 6, through lgpio\n")
    wait_for_the_log(pi, "Speaker: espeak-ng on the sound card Audio")
    wait_for_the_log(pi, "Camera: .*video0")


def test_a_paired_phone_hears_of_a_hold_of_the_button_and_sees_the_camera(pi, phone):
    assert phone.post("/pair") == "paired"
    pi.set_button(down=True)
    phone.wait_until(lambda table: table["scene"] == "menu", "the menu")
    pi.set_button(down=False)
    seats = [{"player": "green"}, {"player": "yellow"}]
    # With no piranha on the die, every turn is one tap.
    phone.post("/api/order/new-game", game="piranha", seats=seats, rules={"die": ["1", "2"]})
    jpeg = pi.wait_for(lambda: phone.get("/api/camera").content, "a picture")
    blue, green, red = cv2.split(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
    # The virtual camera shows colour bars, of which yellow comes before blue.
    is_yellow, is_blue = (
        (red > 150) & (green > 150) & (blue < 50),
        (blue > 150) & (red | green < 50),
    )
    assert min(is_yellow.mean(), is_blue.mean()) > 0.05
    assert is_yellow.nonzero()[1].mean() < is_blue.nonzero()[1].mean()


def test_a_game_by_the_button_outlasts_a_power_cut_and_an_upgrade(pi, phone, laptop, figures):
    def yellow_is_to_roll(table):
        return table["scene"] == "roll" and table["board"]["turn"] == "yellow"

    def tap_until(holds):
        for _ in range(20):
            table = phone.wait_until(lambda table: table["glow"] == "on", "the button's light")
            if holds(table):
                return table["board"]
            pi.tap()
            pi.sleep(1.5)  # a quicker tap would be mashing
        pytest.fail("the game does not move on")

    board, events = tap_until(yellow_is_to_roll), stored_events(pi)
    status = pi.run(f"cat /proc/{pi.service('MainPID')}/status")
    now_mb, most_mb = (
        int(re.search(rf"Vm{n}:\s+(\d+)", status)[1]) // 1024 for n in ("RSS", "HWM")
    )
    figures["Memory"] = f"{now_mb} MB in mid-game, {most_mb} MB at most"
    assert pi.service("NRestarts") == "0"

    # The plug is pulled as soon as a roll is announced, long before Linux would write by itself.
    pi.tap()
    rolled = phone.wait_until(lambda table: table["board"] != board, "yellow's roll")["board"]
    pi.pull_the_plug()

    laptop.install("90.0")
    with pi.drive.in_the_laptop() as drive:
        assert "keep its data" in laptop.piranha("card", "--yes", drive)
    assert start_and_listen(pi) == LINES["ready"]
    assert likeness_to(LINES["upgrading"], pi) > SAME
    assert "version 90.0" in pi.run("piranha --version")
    phone.wait_until(lambda table: "carry_on" in table["choices"], "the offer to carry on")
    phone.post("/api/order/pick", key="carry_on")
    assert phone.wait_until(lambda table: table["scene"] != "lobby", "the game")["board"] == rolled
    kept = stored_events(pi)
    assert kept[: len(events)] == events
    rolls = [event["player"] for event in kept[len(events) :] if event["event"] == "rolled"]
    assert rolls == ["yellow"]
    tap_until(lambda table: table["scene"] == "roll" and table["board"]["turn"] == "green")
    assert pi.service("NRestarts") == "0"


def test_the_watchdog_restarts_a_frozen_game_and_the_log_says_where_it_stood(pi):
    pi.run(f"kill -STOP {pi.service('MainPID')}")
    wait_for_the_log(pi, r'(?s)Watchdog timeout.*loop\.py", line \d+ in run')
    pi.wait_for(lambda: pi.service("NRestarts") == "1", "the restart", every_s=2)
    wait_for_the_service(pi)


def test_an_upgrade_that_does_not_come_up_gives_way_to_the_old_version(pi, phone, laptop):
    before = stored_events(pi), pi.run("cat /var/lib/piranha/settings.toml; ls /opt/piranha")
    pi.switch_off()
    laptop.install("91.0", broken=True)
    with pi.drive.in_the_laptop() as drive:
        laptop.piranha("card", "--yes", drive)
    assert start_and_listen(pi) == LINES["went_back"]
    assert "this version is broken" in pi.drive.text("piranha-log.txt")
    wait_for_the_service(pi)
    phone.wait_until(lambda table: "carry_on" in table["choices"], "the offer to carry on")
    assert likeness_to(LINES["went_back"], pi) > SAME
    pi.run("systemctl stop piranha")
    assert "version 90.0" in pi.run("piranha --version")
    assert before == (
        stored_events(pi),
        pi.run("cat /var/lib/piranha/settings.toml; ls /opt/piranha"),
    )
    assert "piranha" not in pi.drive.names()


def test_it_learns_a_toy_and_reads_trays_that_it_has_not_seen(pi, figures):
    trays = {
        "..../..../.Y../..../...G": RiverState(fish=(("b3", "yellow"), ("d1", "green"))),
        "P.../...O/..../..../....": RiverState(fish=(("a5", "purple"), ("d4", "orange"))),
    }
    pictures = Stage(0, Settings()).teaching_pictures("piranha")
    pictures |= {f"trays/{n}": paint_river(tray) for n, tray in enumerate(trays.values())}
    pictures["trays/hand"] = paint_river(RiverState(hand="b2"))
    pi.run("mkdir -p /tmp/toy/trays")
    for name, picture in pictures.items():
        pi.write(f"/tmp/toy/{name}.jpg", cv2.imencode(".jpg", picture)[1].tobytes())
    pi.run("chmod -R a+rX /tmp/toy")

    began_s = pi.now_s()
    pi.run("piranha calibrate --from /tmp/toy")
    figures["Teaching"] = f"{pi.now_s() - began_s:.0f} s"
    printed = pi.run("piranha read --profile /var/lib/piranha/piranha.profile /tmp/toy/trays/*")
    *clear, with_hand = map(json.loads, printed.splitlines())
    assert [(each["status"], each["river"]) for each in clear] == [("ok", tray) for tray in trays]
    assert with_hand["status"] == "blocked"


def test_a_purge_leaves_the_login(pi):
    pi.write("/tmp/install.sh", (PROJECT / "hardware/install.sh").read_bytes())
    pi.run("bash /tmp/install.sh --purge")
    assert pi.run("getent passwd | grep -o '^piranha[^:]*'") == "piranha"
