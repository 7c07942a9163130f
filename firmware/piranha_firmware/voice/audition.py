"""A voice, a speed or a name, for a parent to hear on the page. Nothing of it is stored."""

import contextlib
from pathlib import Path

import numpy as np

from piranha_firmware.errors import UserError
from piranha_firmware.settings.schema import Sound as SoundSettings
from piranha_firmware.table import lines
from piranha_firmware.voice import espeak
from piranha_firmware.voice.audio import Samples, encode
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.names import pronounced
from piranha_firmware.voice.phrasebook import Phrasebook
from piranha_firmware.voice.piper import Piper
from piranha_firmware.voice.shelf import shelf_of
from piranha_firmware.voice.splicing import spliced
from piranha_rules.cues import Cue
from piranha_rules.text import Text

_ANY_COLOUR = {"player": "green"}


def audition(settings: SoundSettings, data_folder: Path, name: str = "") -> bytes:
    """A WAV file. It takes seconds, and raises UserError or DeviceFault."""
    book = NameBook(data_folder)
    if name and not pronounced(book, name):
        raise UserError(Text("The voice cannot say this name, so it says the child's colour."))
    cues = [Cue(lines.ROLL, _ANY_COLOUR, name=name)]
    if not name:
        cues = [lines.HELLO(), *cues, lines.HANDS_BACK()]
    phrasebook = Phrasebook(settings.language, pronounce=lambda name: pronounced(book, name))

    with contextlib.ExitStack() as stack:
        piper = None
        if model := shelf_of(data_folder).model(settings.voice, settings.language):
            piper = stack.enter_context(contextlib.closing(Piper(model, settings.speed)))

        def speak(sentence: str) -> Samples:
            if piper:
                return piper.render(sentence)
            return espeak.render(sentence, settings.language, settings.speed)

        phrases = map(phrasebook.phrase, cues)
        clips = [spliced(each, speak, settings.speed, book).samples for each in phrases]
    return encode(np.concatenate(clips))
