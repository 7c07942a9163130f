"""How many of the colours and numbers in the English prompts a listener gets right.

The listener is whisper-base, which hears each prompt alone, with no hint of the vocabulary.
Needs `pip install torch transformers`, and for Piper a voice from `piranha voice install`.

    python -m tests.bench.speech [--voice NAME]... [--prompts 120] [--seed 1] [--data DIR]
    python -m tests.bench.speech --game FILE.wav    # transcribes `piranha voice render`'s file

The prompts are spread evenly over the wordings, brief ones included. "2" counts as "two", but "to"
and "greenfish" are wrong. Each is heard clean, and through a small speaker (400 Hz to 5 kHz) with
pink noise 15 dB below it. Piper speaks a little differently each time that it fills its cache.
Seeds 1 to 3 guided the wording and the choice of voice, so measure with another.
"""

import argparse
import contextlib
import itertools
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import miniaudio
import numpy as np

from piranha_firmware.games.registry import SCRIPTS
from piranha_firmware.settings.file import data_folder
from piranha_firmware.voice.audio import RATE_HZ, encode, silence
from piranha_firmware.voice.catalogue import catalogue
from piranha_firmware.voice.loudness import lufs
from piranha_firmware.voice.name_book import NameBook
from piranha_firmware.voice.narrator import Narrator
from piranha_firmware.voice.phrasebook import Phrasebook, every_cue
from piranha_firmware.voice.splicing import spliced
from piranha_rules.seals.house import SEAL_COLOURS

WHISPER = "openai/whisper-base"
WHISPER_HZ = 16000
SPEAKER_BAND_HZ = 400, 5000
NOISE_BELOW_DB = 15
NUMBERS = catalogue("en").numbers


def key_words(text):
    """Its colours and numbers. "2" is "two", but "to" and "too" are not."""
    text = re.sub(r"(twenty|thirty)[ -](?=[a-z])", r"\1-", text.lower())
    words = re.findall(r"(?:twenty|thirty)-[a-z]+|[a-z]+|\d+", text)
    words = [NUMBERS[int(w)] if w.isdigit() and int(w) < len(NUMBERS) else w for w in words]
    words = [w if w in NUMBERS else w.partition("-")[0] for w in words]
    return Counter(word for word in words if word in SEAL_COLOURS or word in NUMBERS)


def sample(count, seed):
    """Prompts with a colour or number in a slot, taking each wording of each line in turn."""
    by_wording = defaultdict(list)
    for cue in every_cue(SCRIPTS):
        if any(isinstance(value, int) or value in SEAL_COLOURS for value in cue.values.values()):
            wordings = Phrasebook().variants(cue) + Phrasebook(brief=True).variants(cue)
            for index, phrase in enumerate({each.caption: each for each in wordings}.values()):
                if key_words(phrase.caption):
                    by_wording[cue.line.key, index].append(phrase)
    chance = random.Random(seed)
    groups = [chance.sample(group, len(group)) for group in by_wording.values()]
    chance.shuffle(groups)
    return list(filter(None, itertools.chain(*itertools.zip_longest(*groups))))[:count]


def load_listener():
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    processor = transformers.WhisperProcessor.from_pretrained(WHISPER)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(WHISPER)

    def transcribe(samples):
        wav = encode(np.concatenate([silence(0.3), samples]))
        heard = miniaudio.decode(wav, miniaudio.SampleFormat.FLOAT32, 1, WHISPER_HZ).samples
        inputs = processor(np.asarray(heard), sampling_rate=WHISPER_HZ, return_tensors="pt")
        most = 12 + len(heard) // 2000
        tokens = model.generate(inputs.input_features, language="en", max_new_tokens=most)
        return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

    return transcribe


def in_a_room(samples, chance):
    """Through a small speaker, whose band falls off by 24 dB an octave, and with a room's noise."""
    wave = np.pad(samples.astype(float), RATE_HZ // 2)
    hertz = np.maximum(np.fft.rfftfreq(len(wave), 1 / RATE_HZ), 20)
    low, high = SPEAKER_BAND_HZ

    def shaped(wave, gains):
        return np.fft.irfft(np.fft.rfft(wave) * gains, len(wave))

    thin = shaped(wave, ((1 + (low / hertz) ** 8) * (1 + (hertz / high) ** 8)) ** -0.5)
    noise = shaped(chance.normal(0, 10_000, len(wave)), hertz**-0.5)
    noise *= 10 ** ((lufs(thin) - NOISE_BELOW_DB - lufs(noise)) / 20)
    return ((thin + noise) / 2).astype(np.int16)


def measure(voice, folder, prompts, transcribe):
    narrator, chance = Narrator(folder), np.random.default_rng(0)
    narrator.engage(voice, "en", 100)
    said, right = Counter(), defaultdict(Counter)

    def speak(sentence):
        narrator.speak(sentence, lambda: True)
        return narrator.speak(sentence, lambda: True)  # from the cache, as a game hears it

    with contextlib.closing(narrator):
        for phrase in prompts:
            clean = spliced(phrase, speak, 100, NameBook(folder)).samples
            said += (wanted := key_words(phrase.caption))
            for way, samples in (("clean", clean), ("in a room", in_a_room(clean, chance))):
                heard = key_words(transcript := transcribe(samples))
                right[way] += wanted & heard
                if wanted - heard:
                    print(f"  {way}, {phrase.caption!r} was heard as {transcript!r}", flush=True)
    for way, hits in right.items():
        share = hits.total() / said.total()
        print(f"{narrator.name}, {way}: {hits.total()}/{said.total()} = {share:.1%}", flush=True)


def read_out(path, transcribe):
    """Each stretch between silences, with its time."""
    samples = np.asarray(miniaudio.wav_read_file_s16(str(path)).samples, np.int16)
    peak = np.abs(samples.astype(int)).max() / 32768
    print(f"{lufs(samples):.1f} LUFS, with a peak of {peak:.2f} of full scale")
    loud = np.flatnonzero(samples)
    for stretch in np.split(loud, np.flatnonzero(np.diff(loud) > 0.5 * RATE_HZ) + 1):
        for start in range(stretch[0], stretch[-1], 29 * RATE_HZ):  # all that it hears at once
            words = transcribe(samples[start : min(stretch[-1], start + 29 * RATE_HZ)])
            print(f"{start / RATE_HZ:6.1f}  {words}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--voice", action="append", help="as sound.voice takes it")
    parser.add_argument("--prompts", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--game", type=Path)
    options = parser.parse_args()

    transcribe = load_listener()
    if options.game:
        return read_out(options.game, transcribe)
    prompts = sample(options.prompts, options.seed)
    for voice in options.voice or ("auto", "espeak"):
        measure(voice, data_folder(options.data), prompts, transcribe)
    return None


if __name__ == "__main__":
    main()
