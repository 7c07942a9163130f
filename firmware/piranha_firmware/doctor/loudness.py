"""The check of the sound card's own level."""

from collections.abc import Iterator

from piranha_firmware.doctor.finding import Finding, Grade
from piranha_firmware.errors import DeviceFault
from piranha_firmware.settings.schema import Sound
from piranha_firmware.voice import mixer
from piranha_firmware.voice.outputs import find_outputs
from piranha_rules.text import Text


def check_loudness(sound: Sound) -> Iterator[Finding]:
    if sound.volume == 0:
        cause = Text("The volume is 0, so nothing will be heard.")
        yield Finding(
            "volume", Grade.NOTE, cause, Text("Run `piranha config --set sound.volume=85`.")
        )
    try:
        card = find_outputs(sound.device)[0].card
    except DeviceFault:  # the check of the sound says so
        return
    if not card:
        return
    raised, levels = mixer.raise_if_new(card), mixer.levels(card)
    turn_up = Text(
        "Run `alsamixer -c {card}` (M unmutes, the up arrow raises), then `sudo alsactl store`.",
        card=card,
    )
    too_loud = Text("If it is too loud, lower the volume on the page or in sound.volume.")
    if any(level.muted for level in levels):
        yield Finding(
            "volume", Grade.NOTE, Text("The sound card {card} is muted.", card=card), turn_up
        )
    elif any(level.too_low for level in levels):
        yield Finding(
            "volume",
            Grade.NOTE,
            Text("The sound card {card} is turned far down.", card=card),
            turn_up,
        )
    elif raised:
        cause = Text(
            "The sound card {card} was at ALSA's quiet starting level, and has been raised.",
            card=card,
        )
        yield Finding("volume", Grade.OK, cause, too_loud)
    elif levels:
        yield Finding(
            "volume", Grade.OK, Text("The sound card {card} is turned up.", card=card), too_loud
        )
