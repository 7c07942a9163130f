"""What `piranha config` says about each section and setting."""

from piranha_firmware.settings.schema import MAX_TRAVEL_US, MAX_US, MIN_TRAVEL_US, MIN_US

HEADING = "Piranha Panic companion. A setting that is left out keeps its default."

NOTES = {
    "version": "The format of this file.",
    "table": "The pace of the game, in seconds.",
    "table.nudge_s": "Quiet time before a nudge.",
    "table.answer_s": "How long each choice in a spoken list waits for a tap.",
    "table.move_s": "Time allowed for a move that the camera cannot see.",
    "table.hold_s": "A press this long opens the menu.",
    "piranha": "Piranha Panic: house rules for new games, and what is in your box.",
    "piranha.die": "The die's faces, from 1, 2, fish and piranha.",
    "piranha.piranha_row_costs_a_step": "Crossing the piranha row takes a step of its own.",
    "piranha.short_moves": "A 2 may be swum as a 1.",
    "piranha.passing": "A player who could move may pass.",
    "piranha.forward_only": "Fish keep to their lane, and never swim sideways.",
    "piranha.yellow_fish": "How many yellow fish you still have, 0 to 3.",
    "piranha.orange_fish": "How many orange fish you still have, 0 to 3.",
    "piranha.purple_fish": "How many purple fish you still have, 0 to 3.",
    "piranha.green_fish": "How many green fish you still have, 0 to 3.",
    "piranha.piranhas": "How many piranhas you still have, 1 to 4.",
    "seals": '"I want fish!": what is in your box.',
    "seals.seals": "The four seals' colours.",
    "seals.fish": "How many fish there are to feed.",
    "seals.die": "The die's faces. Empty means each seal once and fish twice.",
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
        "auto, picamera, webcam, a webcam's number or /dev path; none lets the servo pull blind."
    ),
    "camera.mains_hz": "Pi camera: 50 or 60 stops lamps from flickering, and 0 does not try.",
    "camera.focus_cm": "Pi camera: the distance from lens to tray. 0 focuses by itself.",
    "sound": "The voice and the speaker.",
    "sound.language": '"en" or "de".',
    "sound.voice": "auto, espeak, or the name of an installed Piper voice.",
    "sound.volume": "Per cent. Below 30 the countdown may go unheard, so a player pulls the lever.",
    "sound.brief": "Shorter prompts, for players who know the game.",
    "sound.device": "auto, or an ALSA name such as plughw:CARD=Device,DEV=0.",
    "sound.leading_silence_s": "Silence before speech. Try 2 if HDMI swallows the first words.",
    "page": "The parents' page.",
    "page.enabled": "Serve the page during play.",
    "page.home_network": "Let phones on the home network reach it, once paired by the button.",
    "page.port": "The port that it listens on. 0 takes any free one.",
}
