// Turns the microphone's sound, or a voice memo, into the WAV file that the companion takes.

import { pause, times } from "./dom.js";
import { t } from "./words.js";

export const MEMO_LIMITS = { megabytes: 10, seconds: 30 };
const RATE_HZ = 22050;
const METER_MS = 60;
const METADATA_MS = 1500;
const NO_MICROPHONE = t("No microphone was found. Plug one in, or upload a voice memo.");
const MICROPHONE_FAULTS = {
  NotAllowedError: t(
    "The browser may not use the microphone. Allow it in the settings for this site, or upload a voice memo.",
  ),
  NotFoundError: NO_MICROPHONE,
  OverconstrainedError: NO_MICROPHONE,
};

/** Carries words to show. */
export class Unusable extends Error {
  constructor(words) {
    super();
    this.words = words;
  }
}

/** A browser gives its microphone only to a secure page. */
export const mayRecord = Boolean(navigator.mediaDevices);

/** Resolves, once the microphone is on, to `stop` and to the promise of the `sound`. */
export async function startRecording(mostS, showLevel) {
  let stream, recorder;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    recorder = new MediaRecorder(stream);
    recorder.start();
  } catch ({ name }) {
    for (const track of stream?.getTracks() ?? []) track.stop();
    const busy = t("The microphone cannot be started. Another app may be using it.");
    throw new Unusable(MICROPHONE_FAULTS[name] ?? busy);
  }
  const stopMeter = meter(stream, showLevel);
  const stop = () => recorder.state === "inactive" || recorder.stop();
  const limit = setTimeout(stop, mostS * 1000);
  const pieces = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  const sound = new Promise((done) => {
    recorder.onstop = () => {
      clearTimeout(limit);
      stopMeter();
      for (const track of stream.getTracks()) track.stop();
      done(new Blob(pieces));
    };
  });
  return { stop, sound };
}

function meter(stream, showLevel) {
  const context = new AudioContext();
  const analyser = context.createAnalyser();
  const samples = new Float32Array(analyser.fftSize);
  context.createMediaStreamSource(stream).connect(analyser);
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    showLevel(Math.sqrt(Math.min(1, Math.max(...samples))));
  }, METER_MS);
  return () => {
    clearInterval(timer);
    context.close();
  };
}

/** A timer can be late, so whatever came after the limit is cut off. */
export async function wavOfRecording(sound, mostS) {
  const tooShort = t("That was too short. Say the words, and then tap Stop.");
  return wavOf(await decoded(sound, tooShort), mostS);
}

export async function wavOfMemo(file) {
  const { megabytes, seconds } = MEMO_LIMITS;
  if (file.size > megabytes * 1e6) {
    throw new Unusable(t("That file is larger than {megabytes} MB.", { megabytes }));
  }
  const tooLong = new Unusable(t("That file is longer than {seconds} seconds.", { seconds }));
  if ((await claimedSeconds(file)) > seconds) throw tooLong; // unpacked, hours would fill a phone
  const noSound = t("This browser finds no sound in that file. Try an M4A, MP3, Ogg or WAV file.");
  const sound = await decoded(file, noSound);
  if (sound.duration > seconds) throw tooLong;
  return wavOf(sound, seconds);
}

/** Zero if the file does not say. */
async function claimedSeconds(file) {
  const probe = Object.assign(new Audio(), { preload: "metadata", src: URL.createObjectURL(file) });
  const read = new Promise((done) => (probe.onloadedmetadata = probe.onerror = done));
  await Promise.race([read, pause(METADATA_MS)]);
  URL.revokeObjectURL(probe.src);
  return Number.isFinite(probe.duration) ? probe.duration : 0;
}

async function decoded(blob, complaint) {
  try {
    return await new OfflineAudioContext(1, 1, RATE_HZ).decodeAudioData(await blob.arrayBuffer());
  } catch {
    throw new Unusable(complaint);
  }
}

/** Mono, 16 bits. */
function wavOf(sound, mostS) {
  const channels = times(sound.numberOfChannels, (channel) => sound.getChannelData(channel));
  const samples = Int16Array.from({ length: Math.min(sound.length, mostS * RATE_HZ) }, (_, at) => {
    const mixed = channels.reduce((sum, channel) => sum + channel[at], 0) / channels.length;
    return Math.max(-1, Math.min(1, mixed)) * 32767;
  });
  const [long, short] = [(...n) => Uint32Array.from(n), (...n) => Uint16Array.from(n)];
  const format = ["fmt ", long(16), short(1, 1), long(RATE_HZ, 2 * RATE_HZ), short(2, 16)];
  const bytes = samples.byteLength;
  return new Blob(["RIFF", long(36 + bytes), "WAVE", ...format, "data", long(bytes), samples]);
}
