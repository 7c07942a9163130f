"""What `piranha config` says about each section and setting."""

from piranha_firmware.games.registry import GAMES
from piranha_firmware.settings.schema import MAX_TRAVEL_US, MAX_US, MIN_TRAVEL_US, MIN_US

HEADING = "Piranha Panic companion. A setting that is left out keeps its default."

_NOTES = {
    "version": "The format of this file.",
    "table": "The pace of the game, in seconds, and its die.",
    "table.nudge_s": "Quiet time before a nudge.",
    "table.answer_s": "How long each choice in a spoken list waits for a tap.",
    "table.move_s": "Time allowed for a move that the camera cannot see.",
    "table.hold_s": "A press this long opens the menu.",
    "table.die": '"button", "real" for the toy\'s own, or "ask" when players join.',
    "table.toys": f"The toys that you own, of {' and '.join(GAMES)}. Empty offers every game.",
    "pins": 'GPIO (BCM) numbers, not positions on the header. "none" means not fitted.',
    "pins.button": "The big button, wired to ground.",
    "pins.second_button": "An optional button that opens the menu, wired to ground.",
    "pins.led": "The button's light.",
    "pins.servo": "The servo's signal. Only 12, 13, 18 and 19 can give steady kernel PWM.",
    "lever": "The release lever. `piranha lever` finds the two positions and saves them.",
    "lever.pulled_by": 'Who pulls it: "servo", once that is set up, or "children".',
    "lever.rest_us": f"Pulse width with the lever upright, {MIN_US} to {MAX_US}. 0 is not set up.",
    "lever.release_us": (
        f"Pulse width with the lever tipped, {MIN_TRAVEL_US} to {MAX_TRAVEL_US} from rest_us."
    ),
    "lever.springs_back": "The lever comes upright again with nobody's help.",
    "camera": "The camera above the tray.",
    "camera.source": (
        "auto, phone, a listed camera, a stream's address or a video; none lets a servo pull blind."
    ),
    "camera.mains_hz": "50 or 60 stops lamps from flickering, and 0 does not try.",
    "camera.focus_cm": "Pi camera: the distance from lens to tray. 0 focuses by itself.",
    "sound": "The voice and the speaker.",
    "sound.language": '"en" or "de".',
    "sound.voice": "auto, espeak, or the name of an installed Piper voice.",
    "sound.speed": "Per cent of the voice's usual speed.",
    "sound.volume": "Per cent. Below 30 the countdown may go unheard, so a player pulls the lever.",
    "sound.brief": "Shorter prompts, for players who know the game.",
    "sound.device": "auto, or an ALSA name such as plughw:CARD=Device,DEV=0.",
    "sound.leading_silence_s": "Silence before speech. Try 2 if HDMI swallows the first words.",
    "page": "The parents' page.",
    "page.enabled": "Serve the page during play.",
    "page.home_network": "Let phones on the home network reach it, once paired by a code.",
    "page.port": "The port that it listens on. 0 takes any free one.",
    "page.secure_port": "The same for HTTPS, which a phone needs in order to be the camera.",
}


def note_on(key: str) -> str | None:
    section, _, name = key.partition(".")
    return GAMES[section].notes.get(name) if section in GAMES else _NOTES.get(key)
