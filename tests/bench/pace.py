"""How long a family listens and waits, with each line as long as the default voice speaks it.

python -m tests.bench.pace [--language de] [--transcript] [--data DIR]

The voice is the one that `piranha voice install` put in the data folder, or else espeak-ng.

Seeds 1 to 5, or as many as --seeds says, are played on a fake clock without pictures. The children
dawdle and make mistakes. Patient ones hear every line out. Eager ones, who also play `--auto` and
the soak, act on the key word seven times in ten, and sometimes tap too early.

Speech is all the words of a family's second game over its turns, without sound effects or words
that were cut off. Power-on is the start of the loop, so a Pi's boot comes on top.
"""

import argparse
import sys
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

from piranha_firmware.settings.file import data_folder
from piranha_firmware.voice import captions
from piranha_firmware.voice.audio import RATE_HZ
from piranha_firmware.voice.character import in_character
from piranha_firmware.voice.narrator import Narrator
from piranha_firmware.voice.shelf import shelf_of
from piranha_firmware.voice.sound_lengths import SOUND_LENGTH_S
from piranha_rules.cues import THEMES, Sound
from tests.firmware.room import Room, Speaker

TARGETS = {
    "Speech a turn, returning family, two players (s)": 5,
    "Power-on to the first roll, new players (s)": 35,
    "The same, same players again (s)": 10,
    "Four players with no camera (minutes)": 15,
}


@cache
def spoken_s(narrator, sentence, by_a_creature):
    samples = narrator.speak(sentence, is_wanted=lambda: True)
    return len(in_character(samples) if by_a_creature else samples) / RATE_HZ


def length_s(narrator, parts):
    return sum(
        SOUND_LENGTH_S[part] * (part not in THEMES)
        if isinstance(part, Sound)
        else sum(spoken_s(narrator, text, part.cue.line.in_character) for text in part.sentences)
        for part in parts
    )


class TimedSpeaker(Speaker):
    """Keeps the times between which words come out. Sound effects are not speech."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.spans = []

    def _perform(self, parts):
        start_s = max(self._quiet_at_s, self._clock.now_s())
        for part in parts:
            end_s = start_s + captions.length_s([part])
            if not isinstance(part, Sound):
                self.spans.append((start_s, end_s, part.cue.line.key))
            start_s = end_s
        super()._perform(parts)

    def hush(self):
        now_s = self._clock.now_s()
        self.spans = [(s, min(end_s, now_s), key) for s, end_s, key in self.spans if s < now_s]
        super().hush()


def family(seed, language, eager, **room):
    room = Room(seed=seed, say_s=None, settings={"sound.language": language}, **room)
    room.children.eager = eager
    return room


def until_first_roll(room):
    """Seconds from now until a game has started, and the die has been rolled in it."""
    began_s, earlier = room.clock.now_s(), len(room.events)

    def rolled():
        room.children.tend(room.clock.now_s())
        return "rolled" in room.kinds[earlier:]

    room.until(rolled, 600)
    return room.clock.now_s() - began_s


def speech_a_turn(room):
    """Plays to the end. What is cut off does not count."""
    room.voice.spans.clear()
    room.let_children_play()
    speech_s = sum(end_s - start_s for start_s, end_s, _ in room.voice.spans)
    return speech_s / room.game.record.state.turns_played


def come_back(room):
    room.children.go_away()
    room.children.habits.set_out(None)
    room.power_on()
    began_s = room.clock.now_s()
    room.answer("same")
    return room.clock.now_s() - began_s + until_first_roll(room)


def figures(seed, language, eager):
    two = family(seed, language, eager)
    new_s = until_first_roll(two)
    two.let_children_play()
    again_s = come_back(two)
    four = family(seed, language, eager, players=4, camera=False, servo=False)
    four.let_children_play()
    return speech_a_turn(two), new_s, again_s, four.clock.now_s() / 60


def transcript(language):
    """A family's first three games, with the second at which each caption was queued."""
    room = family(1, language, eager=False, power_on=False)

    def show(_effect):
        while room.captions:
            print(f"{room.clock.now_s():6.1f}  {room.captions.pop(0)}")

    room.watchers.append(show)
    room.power_on()
    for game in range(3):
        if game:
            come_back(room)
        room.let_children_play()
        room.until(lambda: "same" in room.dialogue.choices)


def table(language, seeds):
    """Returns whether eager children meet every target."""
    patient, eager = (
        [median(each) for each in zip(*(figures(s, language, eager) for s in seeds), strict=True)]
        for eager in (False, True)
    )
    print(f"{f'Medians of {len(seeds)}':50} patient   eager  target")
    for (name, target), slow, quick in zip(TARGETS.items(), patient, eager, strict=True):
        print(f"{name:50} {slow:7.1f} {quick:7.1f} {target:7}")
    return all(figure <= target for figure, target in zip(eager, TARGETS.values(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=("en", "de"), default="en")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--transcript", action="store_true")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    folder = data_folder(options.data)
    narrator = Narrator(folder)
    narrator.engage(shelf_of(folder).chosen("auto", options.language), options.language, 100)
    print(f"Spoken by {narrator.name}")
    with (
        closing(narrator),
        patch.object(captions, "length_s", partial(length_s, narrator)),
        patch("tests.firmware.room.Speaker", TimedSpeaker),
    ):
        if options.transcript:
            return transcript(options.language)
        return not table(options.language, range(1, options.seeds + 1))


if __name__ == "__main__":
    sys.exit(main())
