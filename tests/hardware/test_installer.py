"""The installer's decisions, on a scratch folder. check_installer.py runs it for real."""

import re
import signal
import subprocess

import pytest

from piranha_firmware.voice.shelf import LEAST_MEMORY_BYTES
from tests.hardware.pages import HARDWARE, text
from tests.needs import need_program

STOCK = "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\n\n[cm5]\ndtoverlay=dwc2\n"


@pytest.fixture
def config(tmp_path):
    (tmp_path / "os-release").write_text("VERSION_CODENAME=bookworm\n")
    (tmp_path / "config.txt").write_text(STOCK)
    (tmp_path / "meminfo").write_text("MemTotal:        1893456 kB\nMemFree: 1 kB\n")
    return tmp_path / "config.txt"


def installer(config, script):
    """Runs a script among the installer's functions, with every path moved beside `config`."""
    paths = "BOOT_CONFIG=$1/config.txt OS_RELEASE=$1/os-release BACKUPS=$1/backups"
    paths += " PREFIX=$1/opt DATA=$1/data UNIT=$1/unit COMMAND=$1/command MEMINFO=$1/meminfo"
    paths += " JOURNAL=$1/journald.conf.d/70-piranha.conf"
    command = [need_program("bash"), "-c", f"source install.sh; {paths}; {script}"]
    return subprocess.run(
        [*command, "test", config.parent],
        cwd=HARDWARE,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        # A job in the background inherits a deaf ear for Ctrl-C, which bash cannot undo.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def add_overlays(config, options=""):
    script = f"read_options {options}; settle_choices; write_boot_config with_our_lines"
    assert installer(config, script).returncode == 0
    return config.read_text().splitlines()


def test_overlays_apply_to_every_model_and_free_the_pwm_from_the_jack(config):
    lines = [line for line in add_overlays(config) if not line.startswith("#")]
    assert lines[-3:] == ["[all]", "dtoverlay=pwm,pin=12,func=4", "dtparam=audio=off"]
    assert "dtparam=audio=on" not in lines


def test_the_journal_outlasts_a_power_off_until_the_companion_is_removed(config):
    kept = config.parent / "journald.conf.d/70-piranha.conf"
    assert f"would write: {kept}" in installer(config, "main --dry-run").stdout
    installer(config, "keep_journal")
    assert kept.read_text() == "[Journal]\nStorage=persistent\nSystemMaxUse=32M\n"
    assert str(kept) in installer(config, "main --dry-run --uninstall").stdout


def test_the_command_says_why_a_password_is_wanted(tmp_path):
    (tmp_path / "sudo").write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
    (tmp_path / "sudo").chmod(0o755)
    script = f"source system/piranha; id() {{ echo 1000; }}; PATH='{tmp_path}'; main history"
    asked = subprocess.check_output([need_program("bash"), "-c", script], cwd=HARDWARE, text=True)
    option, prompt, _, command = asked.splitlines()
    assert (option, command, "game's files" in prompt) == ("-p", "history", True)


def test_a_second_run_changes_nothing_and_keeps_the_amplifier(config):
    first = add_overlays(config, "--amplifier")
    assert "dtoverlay=max98357a,no-sdmode" in first
    assert add_overlays(config) == first
    assert [backup.read_text() for backup in config.parent.glob("backups/*")] == [STOCK]
    assert "dtoverlay=max98357a,no-sdmode" not in add_overlays(config, "--no-amplifier")
    assert STOCK in [backup.read_text() for backup in config.parent.glob("backups/*")]


def test_the_owners_later_lines_survive_removal(config):
    add_overlays(config)
    config.write_text(config.read_text() + "dtparam=spi=on\n")
    installer(config, "write_boot_config without_our_lines")
    # Their line stood under our [all], so it must not fall under the [cm5] before it.
    assert config.read_text() == STOCK + "[all]\ndtparam=spi=on\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_removal_restores_the_file_even_after_notepad_saved_it(config, newline):
    config.write_text("\n".join(add_overlays(config)) + "\n", newline=newline)
    installer(config, "write_boot_config without_our_lines")
    assert config.read_text() == STOCK


def test_a_file_with_no_last_newline_keeps_its_last_line(config):
    config.write_text("arm_boost=1")
    assert add_overlays(config)[0] == "arm_boost=1"


def test_a_block_that_lost_its_end_is_refused_rather_than_cut_to_the_end_of_the_file(config):
    config.write_text("\n".join(add_overlays(config)[:-1]) + "\narm_boost=1\n")
    result = installer(config, "main --dry-run")
    assert (result.returncode, "has lost the line" in result.stderr) == (2, True)


@pytest.mark.parametrize("options", ["--home-network --natural-voice", "--uninstall", "--purge"])
def test_a_dry_run_only_talks(config, options):
    add_overlays(config, "--amplifier")
    before = {path: path.stat().st_mtime_ns for path in config.parent.rglob("*")}
    result = installer(config, f"main --dry-run --no-amplifier {options}")
    assert result.returncode == 0
    assert f"would write: {config}" in result.stdout
    assert (f"rm -rf {config.parent}/data" in result.stdout) == (options == "--purge")
    assert {path: path.stat().st_mtime_ns for path in config.parent.rglob("*")} == before


@pytest.mark.parametrize(
    ("memory_kb", "installed", "options", "gets_piper"),
    [
        (927_000, None, "", True),
        (427_000, None, "", False),
        (427_000, None, "--natural-voice", True),
        (927_000, None, "--no-natural-voice", False),
        (927_000, "piper", "", True),
        (927_000, "numpy", "", False),
    ],
)
def test_a_first_install_has_the_natural_voice_if_there_is_memory_and_an_upgrade_keeps_its_own(
    config, memory_kb, installed, options, gets_piper
):
    (config.parent / "meminfo").write_text(f"MemTotal: {memory_kb:>14} kB\n")
    if installed:
        (config.parent / "opt/current/lib/python3.11/site-packages" / installed).mkdir(parents=True)
    said = installer(config, f"main --dry-run {options}").stdout
    assert ("[piper]" in said) == gets_piper
    assert ("voice install" in said) == (gets_piper and not installed)


def test_the_installer_and_the_game_ask_the_same_memory_for_piper(config):
    assert int(installer(config, "echo $VOICE_MEMORY_KB").stdout) * 1024 == LEAST_MEMORY_BYTES


# An installed version, and an upgrade that goes as far as its trial. The new one changes the data.
UPGRADE = """
set -e; cd $1; mkdir -p opt/1-old data; ln -s $PREFIX/1-old opt/current
echo old >unit; echo old >command; echo old >data/games
build_release() { release=$PREFIX/2-new; mkdir $release; }
apply_choices() { echo new >data/games; touch data/more; }
install_packages() { :; }; add_user() { account=$(id -un); }; check_machine() { :; }
"""
SYSTEMD = "systemd_runs() { :; }; systemctl() { echo $* >>asked; }; sync() { :; }"


def installed(folder):
    """Which version, its unit and its data, and whatever else is left."""
    unit = (folder / "unit").read_text().split()[0]
    data = {path.name: path.read_text().strip() for path in folder.glob("data/*")}
    left = {path.name for path in folder.glob("opt/*")} - {"current"}
    return (folder / "opt/current").resolve().name, unit, data, left


OLD = ("1-old", "old", {"games": "old"}, {"1-old"})
NEW = ("2-new", "[Unit]", {"games": "new", "more": ""}, {"2-new"})


@pytest.mark.parametrize(
    ("trial", "status", "result"),
    [("true", 0, NEW), ("false", 3, OLD), ("kill -INT $$", 130, OLD)],
    ids=["comes up", "does not", "Ctrl-C"],
)
def test_the_old_version_and_its_data_return_unless_the_new_one_comes_up(
    config, trial, status, result
):
    add_overlays(config)
    ran = installer(config, f"{UPGRADE} {SYSTEMD}; comes_up() {{ {trial}; }}; main")
    assert (ran.returncode, installed(config.parent)) == (status, result)
    assert (config.parent / "asked").read_text().endswith("start piranha.service\n")


@pytest.mark.parametrize(
    ("cut", "comes_up_now", "result"),
    [
        ("comes_up() { kill -KILL $$; }", "true", NEW),
        ("comes_up() { kill -KILL $$; }", "false", OLD),
        # On the way back, with no data at all in place, the new version might well come up.
        ('find() { command find "$@"; kill -KILL $$; }', "true", OLD),
    ],
)
def test_the_next_run_ends_a_trial_that_a_power_cut_broke_off(config, cut, comes_up_now, result):
    ran = installer(config, f"{UPGRADE} {SYSTEMD}; comes_up() {{ false; }}; {cut}; main")
    assert ran.returncode == -9
    installer(config, f"cd $1; {SYSTEMD}; comes_up() {{ {comes_up_now}; }}; end_interrupted_trial")
    assert installed(config.parent) == result


LOGIN = "piranha:x:1000:1000::/home/piranha:/bin/bash"
OURS = ":x:990:990::$DATA:/usr/sbin/nologin"


def among(*users):
    """A script that gives the machine these users, each with a group of its own."""
    lines = " ".join(f'"{user}"' for user in ("gpio:x:997:", *users))
    return f'getent() {{ printf "%s\\n" {lines} | grep "^$2:"; }}'


@pytest.mark.parametrize(
    ("users", "account", "is_new"),
    [
        ([], "piranha", True),
        ([f"piranha{OURS}"], "piranha", False),
        ([LOGIN], "piranha-service", True),
        ([LOGIN, f"piranha-service{OURS}"], "piranha-service", False),
        ([f"piranha-service{OURS}"], "piranha-service", False),
    ],
)
def test_the_game_never_runs_as_a_person(config, users, account, is_new):
    script = f"{among(*users)}; main --dry-run; for_account piranha; for_account piranha.service"
    lines = installer(config, script).stdout.splitlines()
    changed = [line.split()[-1] for line in lines if line.startswith("would run: user")]
    assert changed == [account] * (2 if is_new else 1)
    assert f"would run: chown -R {account}: {config.parent}/data" in lines
    assert {f"User={account}", f"ACCOUNT={account}"} <= set(lines)


@pytest.mark.parametrize(
    ("users", "deleted"),
    [
        ([f"piranha{OURS}"], ["piranha"]),
        ([LOGIN], []),
        ([LOGIN, f"piranha-service{OURS}"], ["piranha-service"]),
    ],
)
def test_a_purge_deletes_only_the_games_own_user(config, users, deleted):
    result = installer(config, f"{among(*users)}; main --dry-run --purge")
    assert result.returncode == 0
    assert re.findall("userdel (.*)", result.stdout) == deleted


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("read_options --hom-network", "--hom-network"),
        ("rm $BOOT_CONFIG; check_machine", "not Raspberry Pi OS"),
        ("echo VERSION_CODENAME=bullseye >$OS_RELEASE; check_machine", "neither Bookworm"),
        ("getconf() { echo 32; }; check_machine", "32-bit"),
        ("HARDWARE=$1; check_machine", "whole folder"),
        ("id() { echo 1000; }; check_machine", "sudo"),
        (f"{among(LOGIN, 'piranha-service:x:1001:1001::/home/a:')}; add_user", "are taken"),
    ],
)
def test_a_mistake_gets_one_sentence(config, script, cause):
    result = installer(config, script)
    assert result.returncode == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "need"),
    [
        ("calibrate", "devices"),
        ("doctor --json", "devices"),
        ("lever", "devices"),
        ("play --record game", "devices"),
        ("voice install", "devices"),
        ("config --set sound.volume=50", "devices"),
        ("config --set=sound.volume=50", "devices"),
        ("restore /tmp/family.piranha", "devices"),
        ("backup /tmp/family.piranha", "data"),
        ("config", "data"),
        ("history --json", "data"),
        ("lever --help", "nothing"),
        ("play --sim", "nothing"),
        ("read --profile p a.jpg", "nothing"),
        ("", "nothing"),
    ],
)
def test_the_command_pauses_the_game_only_when_it_must(arguments, need):
    script = [need_program("bash"), "-c", f"source system/piranha; needs {arguments}"]
    assert subprocess.check_output(script, cwd=HARDWARE, text=True).strip() == need


def test_a_report_is_saved_where_it_was_asked_for(tmp_path):
    command = tmp_path / "piranha"  # stands for the same script, run again for the service's user
    command.write_text('#!/bin/sh\necho "$*"; exit 1')
    command.chmod(0o755)
    script = [need_program("bash"), "-c", 'source "$1"; main doctor --report', command]
    result = subprocess.run(
        [*script, HARDWARE / "system/piranha"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (tmp_path / "piranha-report.txt").read_text() == "doctor --report -\n"
    assert (result.returncode, "piranha-report.txt" in result.stderr) == (1, True)


def test_the_scripts_pass_shellcheck():
    command = [need_program("shellcheck"), "install.sh", "system/piranha", "system/set-up"]
    subprocess.run(command, cwd=HARDWARE, check=True)


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "piranha.service"
    program = "/opt/piranha/current/bin/piranha"
    unit.write_text(text("system/piranha.service").replace(program, need_program("true")))
    command = [need_program("systemd-analyze"), "verify", unit]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0
    assert "piranha.service" not in result.stderr  # a misspelt key is only a warning
