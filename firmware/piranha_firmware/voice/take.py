"""A recording as it comes from the page: checked, and cut down to what was said."""

import numpy as np

from piranha_firmware.errors import UserError
from piranha_firmware.voice.audio import RATE_HZ, Samples, decode
from piranha_rules.text import Text

MAX_NAME_S, MAX_LINE_S = 4, 8  # a child waits for each to end, turn after turn
_FRAME = RATE_HZ // 50
_QUIETEST_SPEECH = 60  # RMS, or 55 dB below full scale
_PAUSE_FRAMES, _CLICK_FRAMES, _MARGIN_FRAMES = 12, 4, 5


def spoken_part(wav: bytes, most_s: int) -> Samples:
    """Without the room's noise before and after, or the tap on Stop. Raises UserError."""
    if wav[:4] + wav[8:12] != b"RIFFWAVE":
        raise UserError(Text("The companion takes recordings only as WAV files."))
    try:
        samples = decode(wav)
    except ValueError as error:
        raise UserError(Text("The recording {is_wrong}.", is_wrong=str(error))) from None
    frames = np.pad(samples, (0, -len(samples) % _FRAME)).reshape(-1, _FRAME)
    levels = frames.std(axis=1)  # which leaves out a cheap microphone's offset
    if levels.max() < _QUIETEST_SPEECH:
        raise UserError(Text("Nothing can be heard in it. Speak up, close to the microphone."))
    room = np.percentile(levels[levels > 0], 10)  # a microphone that is starting up gives zeros
    loud = np.flatnonzero(levels > np.clip(2.5 * room, 0.02 * levels.max(), 0.25 * levels.max()))
    bursts = np.split(loud, np.flatnonzero(np.diff(loud) > _PAUSE_FRAMES) + 1)
    words = [burst for burst in bursts if len(burst) > _CLICK_FRAMES] or bursts
    first, last = int(words[0][0]), int(words[-1][-1])
    if (last - first) * _FRAME > most_s * RATE_HZ:
        raise UserError(
            Text("That is too long: the words may take {most} seconds at most.", most=most_s)
        )
    return samples[max(first - _MARGIN_FRAMES, 0) * _FRAME : (last + 1 + _MARGIN_FRAMES) * _FRAME]
