"""The choice of output, and the real miniaudio, ALSA and espeak-ng."""

import subprocess
import sys

import pytest

from piranha_firmware.clock import SteadyClock
from piranha_firmware.errors import DeviceAbsent, DeviceFault
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.table import lines as table
from piranha_firmware.table.inputs import Health
from piranha_firmware.voice import check, check_sound, espeak, open_voice
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.catalogue import LANGUAGES
from piranha_firmware.voice.outputs import Output, find_outputs
from piranha_firmware.voice.phrasebook import Phrasebook
from tests.firmware.voice.fakes import wait_until
from tests.needs import need_program

# Run apart, since ALSA reads its configuration once for a process.
PLAY_THROUGH_ALSA = """
import time
from piranha_firmware.errors import DeviceFault
from piranha_firmware.voice.outputs import find_outputs

fed = []
def feed(frames):
    time.sleep(0.002)  # a file takes samples as fast as they come
    fed.append(frames)
    return b"\\x34\\x12" * frames

stream = find_outputs("tape:SIDE=a")[0].open(feed)
while len(fed) < 20:
    time.sleep(0.01)
stream.close()
try:
    find_outputs("missing:SIDE=a")[0].open(feed)
except DeviceFault as fault:
    print(fault.cause)
"""


@pytest.fixture
def asound(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.delenv("PULSE_SERVER", raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    cards = {
        "vc4hdmi0": ["pcm0p"],
        "Webcam": ["pcm0c", "usbid"],
        "Headphones": ["pcm0p"],
        "MAX98357A": ["pcm0p"],
        "Speaker": ["pcm1p", "usbid"],
    }
    for number, (name, entries) in enumerate(cards.items()):
        for entry in entries:
            (tmp_path / f"card{number}" / entry).mkdir(parents=True)
        (tmp_path / f"card{number}/id").write_text(f"{name}\n")
    return tmp_path


def test_added_cards_come_before_built_in_ones_and_go_by_name(asound):
    assert [output.alsa_pcm for output in find_outputs("auto", asound)] == [
        "plughw:CARD=Speaker,DEV=1",
        "plughw:CARD=MAX98357A,DEV=0",
        "plughw:CARD=Headphones,DEV=0",
        "sysdefault:CARD=vc4hdmi0",
    ]
    assert [output.name for output in find_outputs("max98357a", asound)] == [
        "the sound card MAX98357A"
    ]


def test_a_laptop_uses_its_own_sound_system(asound, monkeypatch):
    (asound / "pulse").mkdir()
    (asound / "pulse/native").touch()
    assert find_outputs("auto", asound)[0].backend == "PULSEAUDIO"
    monkeypatch.setattr(sys, "platform", "darwin")
    assert find_outputs("auto", asound)[0].backend == "COREAUDIO"


def test_a_missing_card_is_absent_and_the_others_are_listed(asound):
    with pytest.raises(DeviceAbsent, match=r"no sound card called Spaeker.*speaker, max98357a"):
        find_outputs("Spaeker", asound)
    (asound / "pulse").mkdir()
    with pytest.raises(DeviceAbsent, match="USB speaker"):
        find_outputs("auto", asound / "nothing")


def test_samples_reach_a_real_alsa_device_that_is_opened_by_name(tmp_path, monkeypatch):
    need_program("aplay")  # stands for ALSA's library
    (tmp_path / "alsa.conf").write_text(
        "pcm.tape { @args [ SIDE ] @args.SIDE { type string } type file format raw "
        f'file "{tmp_path}/tape" slave.pcm {{ type null }} }}'
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    printed = subprocess.check_output([sys.executable, "-c", PLAY_THROUGH_ALSA], timeout=60)
    assert b"\x34\x12" * 3000 in (tmp_path / "tape").read_bytes()
    assert printed == b"Sound cannot be played on missing:SIDE=a.\n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_real_espeak_takes_about_as_long_as_the_words(language):
    need_program("espeak-ng")
    text = Phrasebook(language).label(table.SLEEPING())
    assert 8 < len(text) / (len(espeak.render(text, language)) / RATE_HZ) < 20


def test_the_doctor_says_what_works_and_names_a_bad_recording(programs, data, monkeypatch):
    monkeypatch.setattr(check, "find_outputs", lambda _: [Output("nowhere", "NULL")])
    assert check_sound(SoundSettings(voice="espeak"), data) == "espeak-ng speaks through nowhere."
    (data / "voice/recordings/en").mkdir(parents=True)
    (data / "voice/recordings/en/table.hello.wav").write_text("hello")
    with pytest.raises(DeviceFault, match=r"table\.hello\.wav is not a WAV file"):
        check_sound(SoundSettings(), data)


def test_the_doctor_tells_no_card_from_no_espeak(programs, data):
    with pytest.raises(DeviceAbsent, match="no sound card called Nowhere"):
        check_sound(SoundSettings(device="Nowhere"), data)
    (programs / "espeak-ng").unlink()
    with pytest.raises(DeviceAbsent, match="install espeak-ng"):
        check_sound(SoundSettings(device="Nowhere"), data)


def test_a_voice_opens_on_a_machine_with_nothing(programs, data):
    voice = open_voice(SoundSettings(device="Nowhere"), data, SteadyClock(), [table.SCRIPT])
    wait_until(lambda: voice.health is Health.ABSENT)
    assert voice.say((table.GOODBYE(),)) == "Goodbye!"
    voice.close()
