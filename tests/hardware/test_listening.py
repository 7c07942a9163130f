"""The rehearsal's ear tells the greeting from other words, from noise and from silence."""

import numpy as np
import pytest

from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import silence
from tests.hardware.listening import SAME, likeness
from tests.needs import need_program


@pytest.mark.parametrize("greeting", ["Hello!", "Hello there!"])
def test_only_the_greeting_is_taken_for_it(greeting):
    need_program("espeak-ng")
    wanted = espeak.render(greeting, "en")
    others = espeak.render("I'm new here, and I need a grown-up. Yellow, tap to roll.", "en")
    noise = np.random.default_rng(0).normal(0, 3000, len(others))
    assert likeness(wanted, np.concatenate([silence(0.123), wanted * 0.05, others])) > SAME + 0.05
    for wrong in (others, noise, silence(1)):
        assert likeness(wanted, wrong) < SAME - 0.05
