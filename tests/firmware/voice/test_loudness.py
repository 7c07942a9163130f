import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import RATE_HZ, silence
from piranha_firmware.voice.effects import effect
from piranha_firmware.voice.loudness import CEILING, SPEECH_LUFS, levelled, lufs
from piranha_rules.cues import THEMES, Sound
from tests.firmware.voice.fakes import tone
from tests.needs import need_program


def test_the_standards_reference_tone_measures_as_the_standard_says():
    full_scale = (32767 * np.sin(2 * np.pi * 997 * np.arange(RATE_HZ) / RATE_HZ)).astype("i2")
    assert lufs(full_scale) == pytest.approx(-3.01, abs=0.05)


def test_a_rumble_counts_for_less_a_hiss_for_more_and_a_pause_not_at_all():
    middle = lufs(tone(997, 5))
    assert lufs(tone(40, 5)) < middle - 5
    assert lufs(tone(5000, 5)) == pytest.approx(middle + 3.3, abs=0.2)
    assert lufs(np.concatenate([tone(997, 5), silence(20)])) == pytest.approx(middle, abs=0.3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(1, 9000), st.floats(1e-3, 1e6), st.floats(-30, 0))
def test_nothing_is_levelled_above_the_ceiling(seed, length, scale, wanted):
    spiky = np.random.default_rng(seed).standard_cauchy(length) * scale
    assert np.abs(levelled(spiky, wanted).astype(int)).max() <= CEILING * 32768


def test_real_speech_comes_to_its_loudness():
    need_program("espeak-ng")
    for sentence in ("Two!", "Six fish.", "Hands back! Keep them back until the lever stops."):
        assert lufs(espeak.render(sentence, "en")) == pytest.approx(SPEECH_LUFS, abs=1.5)


def test_a_theme_plays_softly_beneath_the_words_and_delays_nothing(room):
    here, theme = room().warm_up(), min(THEMES)
    chime, music = effect(Sound.CHIME), effect(theme)
    here.voice.say((theme, Sound.CHIME))
    here.speaker.queued[0].result()
    blocks = []
    while here.voice.speaking:
        blocks.append(here.pull())
    mixed = np.concatenate(blocks)
    assert len(mixed) - len(chime) < len(blocks[0])
    assert np.allclose(mixed[:2000], chime[:2000] + 0.35 * music[:2000], atol=300)
    later = np.concatenate([here.pull() for _ in range(30)])
    assert np.allclose(later[-2000:], music[: len(mixed) + len(later)][-2000:], atol=1)
    here.voice.hush()
    here.pull()
    assert not here.pull().any()


def test_everything_at_once_at_full_volume_is_not_clipped(room):
    here = room().warm_up()
    here.speaker.play_over(np.full(RATE_HZ, 28000, np.int16))
    heard = here.hear(Sound.CHOMP)
    assert 30000 < np.abs(heard.astype(int)).max() < 32700
