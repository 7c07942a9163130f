"""How a child's name is said."""

import subprocess

import numpy as np
import pytest

from piranha_firmware.errors import UserError
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.table import lines as table
from piranha_firmware.voice.audio import RATE_HZ, decode, encode
from piranha_firmware.voice.audition import audition
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.names import sayable
from piranha_firmware.voice.phrasebook import Phrasebook
from tests.firmware.voice.fakes import ESPEAK_HZ, PIPER_HZ, installed, pitch_hz, tone
from tests.needs import need_program

MUM_HZ, DAD_HZ = 900, 300
STARTS = table.STARTS(player="green")


def voices_in(samples):
    """The pitch of each stretch of sound, with repeats left out."""
    blocks = np.array_split(samples, max(len(samples) * 50 // RATE_HZ, 1))
    pitches = [pitch_hz(block) for block in blocks if np.abs(block).mean() > 2000]
    known = [hz for hz in pitches if hz in (MUM_HZ, DAD_HZ, ESPEAK_HZ)]
    return [hz for before, hz in zip([0, *known], known, strict=False) if hz != before]


@pytest.mark.parametrize("name", ["小明", "Маша", "محمد", "Ελένη", "민준", "Li 明", "🐟"])
def test_a_name_that_would_be_spelled_out_is_shown_and_its_colour_is_said(name):
    book = Phrasebook()
    book.seat({"green": name})
    phrase = book.phrase(STARTS)
    assert (phrase.caption, phrase.sentences) == (f"{name} goes first!", ("Green goes first!",))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Zoe\u0308", "Zoë"),
        ("Nguyễn", "Nguyen"),
        ("Đức", "Duc"),
        ("Miloš", "Miloš"),
        ("\uff2dia", "Mia"),
        ("D\u2019Arcy", "D'Arcy"),
        ("Mia 🐟", "Mia"),
    ],
)
def test_a_latin_name_is_said_as_nearly_as_the_voice_can(name, said):
    assert sayable(name) == said


@pytest.mark.parametrize(("voice", "spelling"), [("en-us", "l,Et#3"), ("de", "b'u:xStA:b")])
def test_the_real_synthesiser_spells_out_no_letter_that_is_let_through(voice, spelling):
    def phonemes(text):
        command = [need_program("espeak-ng"), "-qx", "-b1", "-v", voice, "--stdin"]
        return subprocess.run(command, input=text.encode(), capture_output=True).stdout.decode()

    letters = {sayable(chr(code)) for code in range(0x3000) if chr(code).isalpha()} - {""}
    names = ["Đức", "Nguyễn"]
    assert spelling in phonemes(" ".join(names))
    # Spelling leaves a pause between the letters of a word.
    said = phonemes("\n\n".join(f"Ma{letter.lower()}ina." for letter in sorted(letters)))
    assert [word for word in said.splitlines() if " " in word.strip() or spelling in word] == []


def test_a_respelling_is_for_the_voice_alone_and_holds_without_a_restart(room, programs, data):
    here = room().warm_up()
    here.voice.seat({"green": "小明"})
    here.hear(STARTS)
    NameBook(data).respell("小明", "Shao Ming")
    here.voice.reread_names()
    assert here.voice.say((STARTS,)) == "小明 goes first!"
    here.hear()
    assert (programs / "said").read_text() == "Green goes first!\nShao Ming goes first!\n"


def test_a_recorded_name_is_played_inside_other_sentences(room, programs, data):
    NameBook(data).keep_recording("小明", encode(tone(MUM_HZ)))
    here = room().warm_up()
    here.voice.seat({"green": "小明", "yellow": "Ben"})
    assert voices_in(here.hear(STARTS)) == [MUM_HZ, ESPEAK_HZ]
    tie = table.TIE(players="green-yellow")
    assert voices_in(here.hear(table.WHO_IS_NEXT(player="green"))) == [ESPEAK_HZ, MUM_HZ]
    assert voices_in(here.hear(tie)) == [MUM_HZ, ESPEAK_HZ]
    assert "小明" not in (programs / "said").read_text()


def test_one_recorded_line_calls_every_child(room, programs, data):
    NameBook(data).keep_recording("Mia", encode(tone(MUM_HZ)))
    (data / "voice/recordings/en").mkdir()
    (data / "voice/recordings/en/table.roll.after_name.wav").write_bytes(encode(tone(DAD_HZ)))
    here = room().warm_up()
    here.voice.seat({"green": "Mia", "yellow": ""})
    assert voices_in(here.hear(table.ROLL(player="green"))) == [MUM_HZ, DAD_HZ]
    assert voices_in(here.hear(table.ROLL(player="yellow"))) == [ESPEAK_HZ, DAD_HZ]
    assert (programs / "said").read_text() == "Yellow!\n"


def test_a_name_is_tried_in_the_chosen_voice_and_nothing_of_it_is_stored(programs, piper, data):
    installed(data)
    assert pitch_hz(decode(audition(SoundSettings(), data, "Shivawn"))) == PIPER_HZ
    assert pitch_hz(decode(audition(SoundSettings(voice="espeak"), data))) == ESPEAK_HZ
    assert all("Shivawn" in sentence for sentence in piper.sentences)
    assert not list(data.glob("voice/cache*"))
    with pytest.raises(UserError, match="cannot say"):
        audition(SoundSettings(), data, "小明")
