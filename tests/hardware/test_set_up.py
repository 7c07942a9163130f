"""What the Pi decides at boot, on a scratch folder. check_installer.py runs it for real."""

import re
import subprocess

import pytest

from piranha_firmware.card import lines, parcel, program
from piranha_firmware.card.drive import BootDrive
from piranha_firmware.card.lines import LINES
from tests.hardware.laptop import write_with_imager
from tests.hardware.pages import text
from tests.needs import need_program

# Sourced, it gives paths in the scratch folder. Run, it does whatever the test says.
INSTALLER = """
PREFIX=$PI/opt DATA=$PI/data BOOT_CONFIG=$PI/bootfs/config.txt COMMAND=piranha WENT_BACK=3
has_piper() { [[ -e $PI/piper ]]; }
comes_up() { [[ ! -e $PI/falls-over ]]; }
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    echo "install.sh $*" >>$PI/done; echo "== The program"; source $PI/installs
fi
"""
INSTALLS = "mkdir -p $PREFIX/current; grep -q pwm $BOOT_CONFIG || echo pwm >>$BOOT_CONFIG"
MACHINE = """
ASOUND=$PI/asound
sleep() { :; }
sync() { :; }
timeout() { "${@:2}"; }
systemctl() {
    echo "systemctl $*" >>$PI/done
    [[ $* != *timesyncd* && ($* != *piranha.service || -e $PI/opt/current) ]]
}
aplay() { echo "$3 $(cat)" >>$PI/heard; }
espeak-ng() { echo "espeak in $2"; }
piranha() {
    echo "piranha $1" >>$PI/done
    [[ $1 != voice ]] || return 2
    if [[ $1 == history ]]; then cat $PI/data/games.sqlite; else cp "$2" $PI/data/; fi
}
"""


class Pi:
    def __init__(self, folder):
        self.folder, self.drive = folder, write_with_imager(folder / "bootfs")
        self.family = self.drive / "piranha/family.piranha"
        for name, words in {"card0/id": "Headphones", "card1/id": "Box", "card1/usbid": ""}.items():
            self.write(f"asound/{name}", words)
        (folder / "data").mkdir()
        self.prepare_card()

    def write(self, name, words):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(words)

    def prepare_card(self, *, recorded=True):
        installer = program.installer() | {"hardware/install.sh": INSTALLER.encode()}
        sounds = {f"lines/{key}.wav": key.encode() for key in LINES if recorded}
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(program, "wheel", lambda: b"a wheel")
            patch.setattr(program, "installer", lambda: installer)
            patch.setattr(lines, "recorded", lambda language: sounds)
            files = parcel.pack("en", ["--amplifier"])
        parcel.put(BootDrive(self.drive), files | {parcel.FAMILY: b"Zoe won"})

    def start(self, installs=INSTALLS):
        """Returns what came out of the USB speaker."""
        for name, words in {"installs": installs, "heard": "", "done": ""}.items():
            self.write(name, words)
        script = f"source $PI/bootfs/piranha/hardware/system/set-up; {MACHINE} main"
        environment = {"PI": str(self.folder), "PATH": "/usr/bin:/bin"}
        need_program("shred")
        subprocess.run([need_program("bash"), "-c", script], env=environment, timeout=60)
        self.done = (self.folder / "done").read_text()
        self.log = (self.drive / "piranha-log.txt").read_text()
        return re.findall("plughw:CARD=Box (.*)", (self.folder / "heard").read_text())

    @property
    def tries_again(self):
        return (self.drive / "piranha/hardware/system/set-up").exists()


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_the_voice_is_fetched_once_the_familys_language_is_known_and_may_fail(pi):
    pi.write("piper", "")
    assert pi.start() == ["starting", "installing", "restarting"]
    assert re.search(r"(?s)piranha restore.*piranha voice.*reboot", pi.done)


def test_a_first_start_installs_and_the_next_one_clears_the_drive(pi):
    on_the_drive = pi.folder / "same blocks"
    on_the_drive.hardlink_to(pi.family)
    assert pi.start() == ["starting", "installing", "restarting"]
    assert re.search(r"(?s)install.sh --amplifier.*piranha restore.*reboot", pi.done)
    assert (pi.folder / "data/family.piranha").read_text() == "Zoe won"
    assert not pi.family.exists()
    assert b"Zoe won" not in on_the_drive.read_bytes()

    assert pi.start() == []  # the greeting is the game's own
    assert "install.sh" not in pi.done
    assert not (pi.drive / "piranha").exists()
    assert (pi.drive / "piranha-version.txt").read_text().strip() == program.VERSION
    assert re.findall(">>>> (.*)", pi.log)[-2:] == [LINES["restarting"], LINES["ready"]]


@pytest.mark.parametrize(
    ("error", "line"),
    [
        ("Temporary failure resolving 'deb.debian.org'", "no_internet"),
        ("OSError: [Errno 28] No space left on device", "no_room"),
        ("Segmentation fault", "failed"),
    ],
)
def test_a_failure_is_explained_repeated_and_tried_again(pi, error, line):
    pi.start("echo Network is unreachable; exit 1")  # an earlier cause is not this one
    heard = pi.start(f'echo "{error}" >&2; exit 1')
    assert heard[2:4] == [line, line]
    assert pi.log.rindex(error) < pi.log.rindex(LINES[line])
    assert pi.family.read_text() == "Zoe won"
    assert pi.start()[-1] == "restarting"


def test_a_card_that_was_pulled_out_early_installs_nothing(pi):
    (pi.drive / "piranha" / program.WHEEL_NAME).write_bytes(b"a wh")
    assert pi.start()[0] == "damaged"
    assert "install.sh" not in pi.done


def test_with_no_recordings_it_uses_its_own_voice(pi):
    pi.prepare_card(recorded=False)
    assert set(pi.start()) == {"espeak in en"}


@pytest.mark.parametrize(
    ("name", "words", "is_kept"),
    [("games.sqlite", "a game", True), ("seals.profile", "", True), ("games.sqlite", "", False)],
)
def test_the_pis_own_data_is_never_replaced(pi, name, words, is_kept):
    pi.write(f"data/{name}", words)
    pi.start()
    assert ("piranha restore" not in pi.done, LINES["kept_own"] in pi.log) == (is_kept, is_kept)
    assert not pi.family.exists()


def test_data_that_was_not_taken_in_stays_on_the_drive_and_the_game_plays(pi):
    (pi.folder / "data").rmdir()
    assert pi.start()[-1] == "no_data"
    assert pi.family.read_text() == "Zoe won"
    assert pi.done.endswith("start piranha.service\n")


def test_a_game_that_does_not_come_up_is_reported_at_each_start(pi):
    pi.write("falls-over", "")
    pi.start()
    assert (pi.start(), pi.start(), pi.tries_again) == (["not_up"], ["not_up"], True)


@pytest.mark.parametrize(
    ("installs", "last_lines", "tries_again"),
    [(INSTALLS, [], False), ("exit 1", ["failed"], True), ("exit 3", ["went_back"], False)],
)
def test_an_upgrade_needs_no_restart_and_one_that_went_back_is_given_up(
    pi, installs, last_lines, tries_again
):
    pi.start()
    pi.prepare_card()
    assert pi.start(installs) == ["upgrading", "installing", *last_lines]
    assert pi.tries_again == tries_again
    assert pi.done.endswith("start piranha.service\n") == bool(last_lines)


def test_the_log_does_not_grow_for_ever(pi):
    pi.write("bootfs/piranha-log.txt", "old\n" * 10**6)
    pi.start()
    assert 100_000 < len(pi.log) < 210_000


def test_every_line_is_used_and_in_the_manual():
    script = text("system/set-up")
    assert [key for key in LINES if not re.search(rf"(say|note|fail|echo) {key}\b", script)] == []
    assert [
        line for line in LINES.values() if line.split(". ")[0] not in text("installer.md")
    ] == []
