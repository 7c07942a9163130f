"""The real installer, service and command in a Debian root: `make -C hardware check-installer`.

The tests are one story, in order, since a root takes minutes to make. They need root.
"""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from piranha_firmware.card.lines import LINES
from piranha_firmware.voice.install import DEFAULT_VOICES
from tests.hardware.debian_root import BOOT_CONFIG, CLOUD_CONFIG, DebianRoot, wait_for
from tests.hardware.laptop import Laptop, write_with_imager
from tests.needs import lacking

INSTALL = "/root/piranha/hardware/install.sh"
SNAPSHOT = "find /boot /etc /opt /usr/local /var/lib -type f -exec md5sum {} + | sort | md5sum"
ASKS_FOR_A_REBOOT = 133  # systemd-nspawn's exit status
DATA_SNAPSHOT = "cd /var/lib/piranha; cat settings.toml keepsake; ls games.sqlite"


@pytest.fixture(scope="module", params=os.environ.get("SUITES", "bookworm trixie").split())
def pi(request):
    if os.geteuid() != 0:
        lacking("sudo in front of this check, as root access")
    folder = Path(tempfile.mkdtemp(prefix="piranha-", dir="/var/tmp"))
    try:
        yield DebianRoot(folder / request.param, request.param)
    finally:
        shutil.rmtree(folder)


def wait_until_playing(pi, after_pid="0"):
    def playing():
        return pi.service("ActiveState") == "active" and pi.service("MainPID") != after_pid

    try:
        wait_for(playing, "the service")
    except AssertionError:
        print(pi.run("journalctl --unit piranha --lines 60"))
        raise
    return pi.service("MainPID")


def test_a_dry_run_changes_nothing(pi):
    before = pi.run(SNAPSHOT)
    assert "apt-get install" in pi.run(f"{INSTALL} --dry-run --home-network")
    assert pi.run(SNAPSHOT) == before


def test_a_first_install(pi):
    said = pi.run(f"{INSTALL} --home-network --amplifier")
    assert "sudo reboot" in said
    assert "Not finished" not in said
    assert f"Installed {DEFAULT_VOICES['en']}" in said
    assert pi.run("systemctl is-enabled piranha") == "enabled"
    assert pi.run("systemd-analyze verify piranha.service") == ""
    assert set(pi.run("id -Gn piranha").split()) == {"piranha", "audio", "gpio", "video"}
    assert "dtoverlay=pwm" in (pi / "boot/firmware/config.txt").read_text()
    assert (pi / "var/backups/piranha/config.txt").read_text() == BOOT_CONFIG
    assert "home_network = true" in pi.run("piranha config")
    assert pi.run("find /var/lib/piranha ! -user piranha") == ""


def test_the_service_starts_at_boot_and_comes_back_with_the_servo_cut(pi):
    with pi.booted():
        pid = wait_until_playing(pi)
        assert pi.run(f"stat -c %U /proc/{pid}") == "piranha"
        wait_for(lambda: any((pi / "var/lib/piranha/voice").glob("cache-*/*.ogg")), "Piper")
        fed = pi.service("WatchdogTimestampMonotonic")
        wait_for(lambda: pi.service("WatchdogTimestampMonotonic") != fed, "a feeding", 25)

        pi.run(f"kill -STOP {pid}")
        pid = wait_until_playing(pi, after_pid=pid)
        assert "Watchdog timeout" in pi.run("journalctl --unit piranha")

        pi.run("mkdir /run/systemd/system/piranha.service.d")
        no_restart = "/run/systemd/system/piranha.service.d/stay-down.conf"
        pi.run(f"printf '[Service]\\nRestart=no' >{no_restart}; systemctl daemon-reload")
        pi.run(f"kill -KILL {pid}")
        wait_for(lambda: pi.service("ActiveState") == "failed", "the kill")
        cut = next(line for line in pi.service("ExecStopPost").splitlines() if "--off" in line)
        assert "code=exited ; status=0" in cut


def test_commands_work_while_the_service_runs(pi):
    with pi.booted():
        pid = wait_until_playing(pi)
        pi.run("cd /root; piranha history --json")
        assert pi.service("MainPID") == pid

        assert "No faults" in pi.run("cd /root; piranha doctor")
        pid = wait_until_playing(pi, after_pid=pid)

        pi.run("piranha config --set sound.volume=eleven", status=2)
        pid = wait_until_playing(pi, after_pid=pid)

        # These get as far as missing their device, so they did get hold of the data folder.
        for command, answer in ("lever", "not set up"), ("calibrate", "not taught"):
            assert answer in pi.run(f"piranha {command}", status=2)
            pid = wait_until_playing(pi, after_pid=pid)

        # The terminal is closed in mid-game.
        pi.run("sleep 20 | timeout --signal=HUP 15 piranha play", status=124)
        wait_until_playing(pi, after_pid=pid)


def test_an_upgrade_keeps_everything_and_a_failed_one_keeps_playing(pi):
    pi.run("/opt/piranha/current/bin/pip wheel -w /srv/wheels '/root/piranha[piper]' hatchling")
    pi.write("var/lib/piranha/keepsake", "a taught toy")
    with pi.booted():
        pid = wait_until_playing(pi)
        data, config = pi.run(DATA_SNAPSHOT), pi.run("cat /boot/firmware/config.txt")
        releases = pi.run("ls /opt/piranha")

        assert "Stopped by the error" in pi.run(f"PIP_NO_INDEX=1 {INSTALL}", status=1)
        assert (pi.service("MainPID"), pi.run("ls /opt/piranha")) == (pid, releases)

        assert "reboot" not in pi.run(f"PIP_NO_INDEX=1 PIP_FIND_LINKS=/srv/wheels {INSTALL}")
        wait_until_playing(pi, after_pid=pid)
        assert pi.run(DATA_SNAPSHOT) == data
        assert pi.run("cat /boot/firmware/config.txt") == config
        assert len(set(pi.run("ls /opt/piranha").split()) - set(releases.split())) == 1
        assert len(pi.run("ls /opt/piranha").split()) == 2


def test_switch_off_powers_the_machine_down(pi):
    with pi.booted() as machine:
        wait_until_playing(pi)
        # Nobody can press the button here, so a script gives the menu's exit status.
        chosen = (
            "[Service]\\nExecStart=\\nExecStart=sh -c 'systemd-notify --ready; sleep 2; exit 10'"
        )
        pi.run("mkdir /run/systemd/system/piranha.service.d")
        pi.run(
            f'printf "{chosen}\\nNotifyAccess=all" >/run/systemd/system/piranha.service.d/a.conf'
        )
        pi.run("systemctl daemon-reload; systemctl --no-block restart piranha")
        assert machine.wait(timeout=90) == 0  # a reboot would not end it


def test_uninstall_keeps_the_games_until_purged(pi):
    with pi.booted():
        wait_until_playing(pi)
        data = pi.run(DATA_SNAPSHOT)
        pi.run(f"{INSTALL} --uninstall; {INSTALL} --uninstall")
        assert pi.service("ActiveState") == "inactive"
        assert pi.run("find /etc /opt /usr/local -name '*piranha*'") == ""
        assert (pi / "boot/firmware/config.txt").read_text() == BOOT_CONFIG
        assert pi.run(DATA_SNAPSHOT) == data

        pi.run(f"{INSTALL} --purge")
        assert not (pi / "var/lib/piranha").exists()
        pi.run("id piranha", status=1)


def test_a_card_says_that_it_lacks_the_internet_and_installs_at_the_next_start(pi, tmp_path):
    drive, laptop = pi / "boot/firmware", Laptop(tmp_path)

    def wait_for_the_line(key):
        log = drive / "piranha-log.txt"
        try:
            wait_for(lambda: log.exists() and LINES[key] in log.read_text(), key, 240)
        except AssertionError:
            print(log.read_text() if log.exists() else pi.run("journalctl --boot"))
            raise

    pi.run("DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends cloud-init")
    pi.write("etc/cloud/cloud.cfg.d/99_pi.cfg", CLOUD_CONFIG)
    write_with_imager(drive)
    with pi.booted():  # a card that has been started before, so that cloud-init has been through
        wait_for((pi / "etc/imager-ran").exists, "Imager's own step")
        pi.run("rm /etc/imager-ran")
    laptop.piranha("play", "--sim", "--auto", "--seed=1", "--json")
    laptop.piranha("card", "--yes", drive)

    pi.write("etc/pip.conf", "[global]\nretries = 1\n")
    with pi.booted():
        wait_for_the_line("no_internet")
    assert (drive / "piranha/family.piranha").exists()

    pi.write("etc/pip.conf", "[global]\nno-index = true\nfind-links = /srv/wheels\n")
    with pi.booted() as machine:
        wait_for_the_line("restarting")
        assert machine.wait(timeout=90) == ASKS_FOR_A_REBOOT
    with pi.booted():
        wait_for_the_line("ready")
        wait_for(lambda: not (drive / "piranha").exists(), "a clear drive")
    assert pi.run("piranha history --json") == laptop.piranha("history", "--json")
    assert "home_network = true" in pi.run("piranha config")
    assert pi.run("find /var/lib/piranha ! -user piranha-service") == ""
    assert not (pi / "etc/imager-ran").exists()  # the parent's steps were not repeated
