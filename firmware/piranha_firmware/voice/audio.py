"""Audio in the one form used everywhere: mono, 16-bit, at the synthesisers' own rate."""

import io
import wave

import miniaudio
import numpy as np
from numpy.typing import NDArray

from piranha_rules.text import Refused

RATE_HZ = 22050
MAX_CLIP_S = 60
SENTENCE_PAUSE_S = 0.1  # besides the quiet edges that each sentence keeps

Samples = NDArray[np.int16]


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE_HZ), np.int16)


def decode(wav: bytes) -> Samples:
    """Any rate, depth and number of channels. Raises ValueError, which completes "the file ..."."""
    chunks, frames = [], 0
    try:
        for chunk in miniaudio.stream_memory(wav, nchannels=1, sample_rate=RATE_HZ):
            chunks.append(chunk.tobytes())
            frames += len(chunk)
            if frames > MAX_CLIP_S * RATE_HZ:
                raise Refused("is longer than {most} seconds", most=MAX_CLIP_S)
    except miniaudio.MiniaudioError:
        raise Refused("is not a WAV file") from None
    samples = np.frombuffer(b"".join(chunks), np.int16)
    if not samples.any():
        raise Refused("holds no sound")
    return samples


def encode(samples: Samples) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as wav:
        wav.setnchannels(1)
        wav.setsampwidth(2)
        wav.setframerate(RATE_HZ)
        wav.writeframes(samples.tobytes())
    return buffer.getvalue()
