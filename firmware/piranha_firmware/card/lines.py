"""What the Pi says and logs while it sets itself up. hardware/system/set-up picks them by name."""

from contextlib import suppress

from piranha_firmware.errors import DeviceFault
from piranha_firmware.translation import translate
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import encode
from piranha_firmware.voice.loudness import levelled
from piranha_rules.text import Text

LOUDNESS_LUFS = -17.0  # the game's own volume control is not there yet

LINES = {
    "starting": Text("I'm setting myself up. This takes a while, so please leave me plugged in."),
    "upgrading": Text("I'm updating myself. Please leave me plugged in."),
    "installing": Text("I'm installing the game now."),
    "restarting": Text("I'm nearly ready. I'll restart once, and then say hello."),
    "ready": Text("The game is installed and running."),
    "kept_own": Text("I have games or a taught toy of my own, so I left out the laptop's."),
    "went_back": Text("The new version didn't start, so the old one is back. Your games are safe."),
    "no_internet": Text(
        "I can't reach the internet. Check the Wi-Fi, or plug in a network cable. "
        "Then unplug me and plug me in again."
    ),
    "no_room": Text("My card is full, so I can't install the game. Please use a larger card."),
    "damaged": Text(
        "Some files on my card are damaged. Prepare it on the laptop again, "
        "and eject it before you take it out."
    ),
    "no_data": Text(
        "I couldn't take in the games from your laptop. The log on my card says why. "
        "I'll try again at my next start."
    ),
    "not_up": Text(
        "The game is installed, but it doesn't start. The log on my card says why. "
        "I'll try again at my next start."
    ),
    "failed": Text(
        "I couldn't install the game. The log on my card says why. I'll try again at my next start."
    ),
}


def written(language: str) -> dict[str, bytes]:
    return {f"lines/{key}.txt": translate(line, language).encode() for key, line in LINES.items()}


def recorded(language: str) -> dict[str, bytes]:
    """A new Pi has no voice, and without Wi-Fi could not get one. Empty without espeak-ng."""
    recordings = {}
    with suppress(DeviceFault):
        for key, line in LINES.items():
            speech = espeak.render(translate(line, language), language)
            recordings[f"lines/{key}.wav"] = encode(levelled(speech, LOUDNESS_LUFS))
    return recordings
