"""Advice that names a command, reworded for the page, which has a button for the same thing."""

from piranha_rules.text import Text

# By the wording that a terminal gets. Each is filled with the values of the one that it replaces.
WITH_BUTTONS = {
    "Run `piranha calibrate`.": Text("Choose “Teach the toy” under Grown-ups."),
    "Put it back under the camera; if the camera has moved, run `piranha calibrate`.": Text(
        "Put it back under the camera; if the camera has moved, teach the toy again under "
        "Grown-ups."
    ),
    "{camera}, not taught this toy yet: run `piranha calibrate`.": Text(
        "{camera}, not taught this toy yet: choose “Teach the toy” under Grown-ups.", camera=""
    ),
    "{path} is damaged or not a profile: run `piranha calibrate` again.": Text(
        "{path} is damaged or not a profile.", path=""
    ),
    "{servo}, not set up yet: run `piranha lever`.": Text(
        "{servo}, not set up yet: choose “Set up the lever” under Grown-ups.", servo=""
    ),
    "For a servo, wire it to the Pi's pin named in pins.servo, then run `piranha lever`.": Text(
        "For a servo, wire it to the Pi's pin named in pins.servo, then choose “Set up the lever”."
    ),
    "For a natural voice, run `piranha voice install`.": Text(
        "No natural voice is here yet. Fetch one under Voices."
    ),
    "Run `piranha voice install {setting}`, or set sound.voice to auto.": Text(
        "Choose another under Voices."
    ),
    "The natural voice could not be fetched. Check the internet and the free disk space, then "
    "fetch it on the page, or run `piranha voice install`.": Text(
        "The natural voice could not be fetched. Check the internet and the free disk space, "
        "then fetch it again under Voices."
    ),
    "Connect a speaker, then run `piranha voice test`.": Text(
        "Connect a speaker, or let this browser speak."
    ),
}
