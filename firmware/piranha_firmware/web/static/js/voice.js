// Speaks the captions and plays their sounds, whenever the companion has no working speaker.

import { byId, pause } from "./dom.js";

const MAX_BACKLOG = 3; // a slower voice than the table expects skips ahead rather than lag
const SOUND_LEAD_MS = 600; // speech may begin over a sound's tail
const MS_PER_LETTER = 150; // some voices never say that they have finished
const QUOTED = /\p{L}+: [“„]([^“”]*)[”“]/u; // a creature's words, after its name
const CREATURE = { pitch: 1.8, rate: 1.05 };
const THEME_BENEATH_SPEECH = 0.35;
const JOKE_VOICE = /^com\.apple\.(eloquence|speech\.synthesis\.voice\.(?!Alex$)[A-Z])/;

const toggle = byId("sound");
const synth = window.speechSynthesis;
const [sound, blip, theme] = [new Audio(), new Audio(), new Audio()];
let backlog = [];
let round = 0; // goes up whenever speech is cut off
let busy = false;
let isUnlocked = false;
let settings = null;

const isOn = () => toggle.getAttribute("aria-pressed") === "true";

/** Only the device's own voices: the others send every line, names included, to the internet. */
export function voiceFor(language) {
  const voices = (synth?.getVoices() ?? []).filter(
    ({ localService, lang }) => localService && lang.startsWith(language),
  );
  // Safari calls every voice the default, and lists its joke voices first.
  const merit = (voice) =>
    4 * !JOKE_VOICE.test(voice.voiceURI) + 2 * !!voice.default + (voice.lang === navigator.language);
  return voices.sort((one, other) => merit(other) - merit(one))[0];
}

/** An iPhone stays silent until speech, and each player of sounds, has been begun in a gesture. */
function unlock() {
  if (isUnlocked || toggle.hidden || !isOn()) return;
  isUnlocked = true;
  synth?.speak(new SpeechSynthesisUtterance(""));
  for (const player of [sound, blip, theme]) if (player.paused) player.load();
}

function hush() {
  backlog = [];
  round++;
  synth?.cancel();
  sound.pause();
  theme.pause();
}

async function play(name, player = sound) {
  Object.assign(player, { src: `api/sounds/${name}`, volume: settings.volume / 100 });
  const ended = new Promise((done) => (player.onpause = player.onerror = done));
  // Browsers refuse to play until the page has been touched.
  await Promise.race([
    player.play().then(
      () => ended,
      () => {},
    ),
    pause(SOUND_LEAD_MS),
  ]);
}

async function say(text, manner) {
  const voice = voiceFor(settings.language);
  if (!voice || !text.trim()) return;
  const line = new SpeechSynthesisUtterance(text.replace(/[<>]/g, " ")); // never read as markup
  Object.assign(line, { voice, lang: voice.lang, volume: settings.volume / 100 }, manner);
  const ended = new Promise((done) => (line.onend = line.onerror = done));
  theme.volume = (THEME_BENEATH_SPEECH * settings.volume) / 100;
  synth.speak(line);
  await Promise.race([ended, pause(2000 + text.length * MS_PER_LETTER)]);
}

/** A caption in the order in which it is heard. Nothing waits for a theme. */
function* steps({ sounds, text }) {
  const isTheme = (name) => name.endsWith("_theme");
  for (const name of sounds) {
    if (isTheme(name) && !settings.brief) yield () => void play(name, theme);
    else if (!isTheme(name) && name !== "tap_now") yield () => play(name);
  }
  // Splitting leaves the narrator's words at even places, and a creature's at odd ones.
  for (const [place, words] of text.split(QUOTED).entries()) {
    yield () => say(words, place % 2 ? CREATURE : {});
  }
  if (sounds.includes("tap_now")) yield () => play("tap_now");
}

async function work() {
  busy = true;
  while (backlog.length) {
    const began = round;
    for (const step of steps(backlog.shift())) if (round === began) await step();
  }
  theme.volume = settings.volume / 100;
  busy = false;
}

export function speak({ table, fresh }) {
  if (settings && table.is_demonstration !== settings.is_demonstration) hush();
  settings = table;
  toggle.hidden = table.parts.speaker?.[0] === "working";
  if (toggle.hidden || !isOn()) return;
  for (const caption of fresh) {
    if (caption.cuts_in) hush();
    if (caption.sounds.includes("blip")) play("blip", blip);
    else backlog = [...backlog, caption].slice(-MAX_BACKLOG);
  }
  if (!busy) work();
}

/** Two browsers at one table would echo each other. The button switches this one on again. */
export const leaveTheTalking = () => isOn() && toggle.onclick();

toggle.onclick = () => {
  toggle.setAttribute("aria-pressed", !isOn());
  toggle.querySelector("use").setAttribute("href", isOn() ? "art.svg#again" : "art.svg#muted");
  hush();
};
// Of a touch, only the end counts as a gesture.
for (const gesture of ["click", "touchend", "keyup"]) addEventListener(gesture, unlock);
synth?.getVoices(); // the first call only starts loading them
