import itertools
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piranha_firmware.clock import FakeClock
from piranha_firmware.table import lines as table
from piranha_firmware.voice.captions import CaptionVoice
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_rules.cues import Script, Sound
from piranha_rules.river import lines as river

ROLL = table.ROLL(player="green")


@pytest.mark.parametrize(
    ("language", "cue", "caption"),
    [
        ("en", river.SWIM(colour="orange", count=1), "One! Swim an orange fish one space."),
        ("en", river.SWIM(colour="green", count=2), "Two! Swim a green fish two spaces."),
        ("en", river.HOME(colour="orange"), "An orange fish is safe!"),
        ("de", river.EATEN(colour="green", count=1), "Sie haben einen grünen Fisch geschnappt!"),
        ("de", river.EATEN(colour="green", count=3), "Sie haben drei grüne Fische geschnappt!"),
        ("de", table.STARTS(player="turtle"), "Schildkröte fängt an!"),
    ],
)
def test_plurals_and_endings_agree(language, cue, caption):
    assert Phrasebook(language).label(cue) == caption


def test_variants_follow_the_seed_and_never_come_twice_running():
    def captions(seed):
        phrasebook = Phrasebook("en", False, seed)
        return [phrasebook.phrase(ROLL).caption for _ in range(40)]

    assert captions(1) == captions(1) != captions(2)
    assert captions(1)[0] == "Green, tap to roll."
    assert len(set(captions(1))) == len(Phrasebook().variants(ROLL))
    assert all(first != second for first, second in itertools.pairwise(captions(1)))


def test_a_name_replaces_the_player_but_not_the_colour_of_their_fish():
    phrasebook = Phrasebook()
    phrasebook.seat({"green": "Mia", "yellow": ""})
    assert phrasebook.label(ROLL) == "Mia, tap to roll."
    assert phrasebook.label(table.ROLL(player="yellow")) == "Yellow, tap to roll."
    assert phrasebook.label(river.HOME(colour="green")) == "A green fish is safe!"


@pytest.mark.parametrize(
    ("name", "shown", "spoken"),
    [
        ("{player.__class__}", "{player.__class__}", "player class"),
        ("--version", "--version", "version"),
        ("<b>Zoë</b>", "<b>Zoë</b>", "b Zoë b"),
        ("[[h@l'oU]]", "[[h@l'oU]]", "h l'oU"),
        ("Al\x01\x1b\nex\u202e", "Al ex", "Al ex"),
        ("Dr. O'Neil", "Dr. O'Neil", "Dr O'Neil"),
        ("🐟", "🐟", "Green"),
        ("\x00", "Green", "Green"),
    ],
)
def test_a_name_stays_plain_text(name, shown, spoken):
    phrasebook = Phrasebook()
    phrasebook.seat({"green": name})
    phrase = phrasebook.phrase(ROLL)
    assert phrase.caption == f"{shown}, tap to roll."
    assert phrase.sentences == (f"{spoken}, tap to roll.",)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(st.characters(), max_size=200))
def test_no_text_reaches_a_synthesiser_as_markup(text):
    phrasebook = Phrasebook()
    phrasebook.seat({"green": text})
    for cue in ROLL, table.ADDRESS(text=text):
        phrase = phrasebook.phrase(cue)
        assert phrase.caption.isprintable()
        assert not set("".join(phrase.sentences)) & set("[]<>&{}\\\n\x01")


def test_an_address_is_shown_as_it_is_and_dictated():
    phrase = Phrasebook().phrase(table.ADDRESS(text="http://10.0.0.25:8080/"))
    assert "http://10.0.0.25:8080/" in phrase.caption
    assert phrase.sentences[-1] == (
        "one zero, dot, zero, dot, zero, dot, two five, colon, eight zero eight zero."
    )
    local = Phrasebook("de").phrase(table.ADDRESS(text="piranha.local:80"))
    assert local.sentences[-1] == "piranha, Punkt, local, Doppelpunkt, acht null."


def test_a_line_with_no_wording_says_its_name():
    assert Phrasebook().label(Script("new").line("roll_twice")()) == "Roll twice"


def test_captions_queue_up_and_hush_ends_them():
    clock = FakeClock()
    voice = CaptionVoice(Phrasebook(), clock, seconds_per_say=1)
    assert voice.say((Sound.CHIME, table.READY(), ROLL)) == ("Ready to play? Green, tap to roll.")
    voice.say((ROLL,))
    clock.sleep(1.9)
    assert voice.speaking
    clock.sleep(0.2)
    assert not voice.speaking
    voice.say((ROLL,))
    voice.hush()
    assert not voice.speaking


def test_captions_last_as_long_as_their_words():
    clock = FakeClock()
    short, long = CaptionVoice(Phrasebook(), clock), CaptionVoice(Phrasebook(), clock)
    short.say((ROLL,))
    long.say((river.GET_READY(),))
    clock.sleep(1)
    assert short.speaking
    clock.sleep(2)
    assert (short.speaking, long.speaking) == (False, True)


def test_brief_mode_drops_flourishes_but_labels_stay_whole():
    voice = CaptionVoice(Phrasebook(), FakeClock(), seconds_per_say=1)
    voice.adjust(volume=50, brief=True, language="de")
    assert voice.say((river.SWAM_ON(),)) == ""
    assert not voice.speaking
    assert voice.say((river.SWIM(colour="green", count=2),)) == "Zwei Felder!"
    assert voice.label(river.SWAM_ON()) == "Gut geschwommen!"


def test_importing_the_voice_loads_nothing_heavy():
    code = "import sys, piranha_firmware.voice; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "cv2", "miniaudio", "babel"} & set(loaded)
