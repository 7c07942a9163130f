import struct

import numpy as np
import pytest

from piranha_firmware.errors import UserError
from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.table import lines as table
from piranha_firmware.voice.audio import RATE_HZ, SENTENCE_PAUSE_S, encode, silence
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_firmware.voice.recordings import MAX_RECORDING_BYTES, Recordings, read_recording
from piranha_rules.river.story import lines as story
from tests.firmware.voice.fakes import ESPEAK_HZ, pitch_hz, tone

PCM, FLOAT = 1, 3
ENCODERS = {
    (PCM, 8): lambda samples: (samples // 256 + 128).astype("u1"),
    (PCM, 16): lambda samples: samples.astype("<i2"),
    (PCM, 24): lambda samples: (samples.astype("<i4") << 8).view("u1").reshape(-1, 4)[:, :3],
    (FLOAT, 32): lambda samples: (samples / 32768).astype("<f4"),
}


def wav(samples, kind, bits, rate_hz, channels):
    body = ENCODERS[kind, bits](np.repeat(samples, channels)).tobytes()
    frame = channels * bits // 8
    layout = struct.pack("<HHIIHH", kind, channels, rate_hz, rate_hz * frame, frame, bits)
    chunks = [(b"fmt ", layout), (b"LIST", b"INFO"), (b"data", body)]
    riff = b"WAVE" + b"".join(name + struct.pack("<I", len(data)) + data for name, data in chunks)
    return b"RIFF" + struct.pack("<I", len(riff)) + riff


@pytest.fixture
def folder(data):
    (data / "voice/recordings/en").mkdir(parents=True)
    return data / "voice/recordings/en"


def test_the_closest_recording_replaces_the_line(room, folder):
    (folder / "table.roll.wav").write_bytes(encode(tone(700)))
    (folder / "Table.Roll-Green.WAV.wav").write_bytes(encode(tone(900)))
    (folder / "table.roll-zoe\u0308.wav").write_bytes(encode(tone(1100)))
    (folder / "table.roll-orange.wav").write_text("damaged")
    here = room().warm_up()
    here.voice.seat({"purple": "Zoë"})
    players = ("yellow", "green", "purple", "orange")
    heard = [pitch_hz(here.hear(table.ROLL(player=player))) for player in players]
    assert heard == [700, 900, 1100, 700]
    here.voice.adjust(volume=100, brief=False, language="de")
    assert pitch_hz(here.hear(table.ROLL(player="green"))) == ESPEAK_HZ


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize(("rate_hz", "channels"), [(8000, 1), (44100, 2), (96000, 1)])
def test_any_ordinary_wav_keeps_its_pitch_and_length(folder, encoding, rate_hz, channels):
    (folder / "a.wav").write_bytes(wav(tone(700, 0.5, rate_hz), *encoding, rate_hz, channels))
    samples = read_recording(folder / "a.wav")
    assert pitch_hz(samples) == 700
    assert len(samples) / RATE_HZ == pytest.approx(0.5 + SENTENCE_PAUSE_S, abs=0.01)


def test_a_quiet_recording_with_dead_air_is_trimmed_and_brought_up(folder):
    (folder / "a.wav").write_bytes(
        encode(np.concatenate([silence(2), tone(700) // 20, silence(2)]))
    )
    samples = read_recording(folder / "a.wav")
    assert len(samples) / RATE_HZ < 0.5
    assert samples.max() > tone(700).max()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        pytest.param(b"", "is not a WAV file", id="empty"),
        pytest.param(b"hello" * 100, "is not a WAV file", id="text"),
        pytest.param(encode(tone(700))[:30], "is not a WAV file", id="cut short"),
        pytest.param(encode(silence(1)), "holds no sound", id="silent"),
        pytest.param(wav(tone(7, 61, 100), PCM, 16, 100, 1), "longer than 60 s", id="long"),
    ],
)
def test_a_bad_recording_is_named_with_its_fault(folder, content, complaint):
    (folder / "a.wav").write_bytes(content)
    with pytest.raises(UserError, match=rf"a\.wav .*{complaint}"):
        read_recording(folder / "a.wav")


def test_a_huge_recording_is_refused_unread(folder):
    with (folder / "a.wav").open("wb") as file:
        file.truncate(MAX_RECORDING_BYTES + 1)
    with pytest.raises(UserError, match="larger than 40 MB"):
        read_recording(folder / "a.wav")


def test_a_family_can_record_the_story(room, folder):
    (folder / "river_story.so_close-ben.wav").write_bytes(encode(tone(700)))
    (folder / "river_story.caught_in_all.wav").write_bytes(encode(tone(900)))
    here = room().warm_up()
    here.voice.seat({"yellow": "Ben"})
    assert pitch_hz(here.hear(story.SO_CLOSE(player="yellow"))) == 700
    assert pitch_hz(here.hear(story.CAUGHT_IN_ALL(count=5))) == 900


def test_words_that_follow_a_name_beat_a_line_for_anyone_but_not_one_for_a_colour(folder):
    for name, hertz in (("", 700), ("-green", 900), (".after_name", 1100)):
        (folder / f"table.roll{name}.wav").write_bytes(encode(tone(hertz)))
    recordings = Recordings(folder.parents[2], "en")
    green, yellow = (Phrasebook().phrase(table.ROLL(player=each)) for each in ("green", "yellow"))
    assert (pitch_hz(recordings.find(green)), recordings.find(yellow)) == (900, None)
    assert pitch_hz(recordings.after_name(yellow)) == 1100
    assert recordings.strays(SCRIPTS) == []
