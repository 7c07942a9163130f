"""A phrase put together from the narrator's sentences and the family's recordings."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from piranha_firmware.voice.audio import RATE_HZ, SENTENCE_PAUSE_S, Samples
from piranha_firmware.voice.captions import key_word_s
from piranha_firmware.voice.character import in_character
from piranha_firmware.voice.loudness import tidied
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.names import RecordedName, sayable
from piranha_firmware.voice.phrasebook import Phrase
from piranha_firmware.voice.recordings import Recordings

_PAUSE_FRAMES = round(SENTENCE_PAUSE_S * RATE_HZ)


class Spliced(NamedTuple):
    samples: Samples
    key_word_s: float  # how far in a tap may answer it, if it has a key word


def spliced(
    phrase: Phrase,
    speak: Callable[[str], Samples],
    speed: int,
    names: NameBook,
    recordings: Recordings | None = None,
) -> Spliced:
    if recordings and (whole := recordings.find(phrase)) is not None:
        return Spliced(whole, len(whole) / RATE_HZ)  # nobody knows where its key word comes

    def clip_of(piece: str) -> Samples:
        if isinstance(piece, RecordedName):
            recording = names.recording(piece)  # it may have been deleted just now
            return speak(f"{sayable(piece)}!") if recording is None else recording
        clip = tidied(in_character(speak(piece))) if phrase.cue.line.in_character else speak(piece)
        return clip[:-_PAUSE_FRAMES] if piece[-1].isalnum() else clip  # a name is to follow

    rest = recordings.after_name(phrase) if recordings else None
    if rest is not None:
        clips = [*map(clip_of, phrase.calling), rest]
    else:
        clips = list(map(clip_of, phrase.sentences))
    if rest is None and not isinstance(phrase.sentences[0], RecordedName):
        return Spliced(np.concatenate(clips), key_word_s(phrase) * 100 / speed)
    return Spliced(np.concatenate(clips), (len(clips[0]) - _PAUSE_FRAMES) / RATE_HZ)
