"""The check of the sound card's own level."""

from collections.abc import Iterator

from piranha_firmware.doctor.finding import Finding, Verdict
from piranha_firmware.errors import DeviceFault
from piranha_firmware.settings.schema import Sound
from piranha_firmware.voice import _mixer
from piranha_firmware.voice.outputs import find_outputs


def check_loudness(sound: Sound) -> Iterator[Finding]:
    if sound.volume == 0:
        cause = "The volume is 0, so nothing will be heard."
        yield Finding("volume", Verdict.NOTE, cause, "Run `piranha config --set sound.volume=70`.")
    try:
        card = find_outputs(sound.device)[0].card
    except DeviceFault:  # the check of the sound says so
        return
    if not card:
        return
    raised, levels = _mixer.raise_if_new(card), _mixer.levels(card)
    turn_up = (
        f"Run `alsamixer -c {card}` (M unmutes, the up arrow raises), then `sudo alsactl store`."
    )
    too_loud = "If it is too loud, lower the volume on the page or in sound.volume."
    if any(level.muted for level in levels):
        yield Finding("volume", Verdict.NOTE, f"The sound card {card} is muted.", turn_up)
    elif any(level.too_low for level in levels):
        yield Finding("volume", Verdict.NOTE, f"The sound card {card} is turned far down.", turn_up)
    elif raised:
        cause = f"The sound card {card} was at ALSA's quiet starting level, and has been raised."
        yield Finding("volume", Verdict.OK, cause, too_loud)
    elif levels:
        yield Finding("volume", Verdict.OK, f"The sound card {card} is turned up.", too_loud)
