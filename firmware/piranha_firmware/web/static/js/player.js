// Plays one sample or recording at a time, and shows on its button that it does.

import { art, el } from "./dom.js";

const speaker = new Audio();
let playing = null; // the button
let round = 0; // goes up whenever what was asked for is no longer wanted
let asked = Promise.resolve();

export function stopPlaying() {
  round++;
  speaker.pause();
  playing?.removeAttribute("aria-busy");
  playing?.removeAttribute("data-playing");
  playing = null;
}

/** Call it in a gesture: an iPhone lets only a player that was loaded in one play later. */
export function getReadyToPlay() {
  stopPlaying();
  speaker.load();
}

/** `fetchSound` gives a blob or null. The companion makes one at a time, so each waits its turn. */
export function play(button, fetchSound) {
  getReadyToPlay();
  const own = round;
  playing = button;
  button.setAttribute("aria-busy", true);
  asked = asked.then(async () => {
    const sound = round === own && (await fetchSound());
    if (round !== own) return;
    if (!sound) return stopPlaying();
    button.removeAttribute("aria-busy");
    button.toggleAttribute("data-playing", true);
    URL.revokeObjectURL(speaker.src);
    speaker.src = URL.createObjectURL(sound);
    speaker.play().catch(({ name }) => name === "AbortError" || stopPlaying());
  });
}

export const roundButton = (icon, label, onclick, kind = "button.round") =>
  el(kind, { type: "button", "aria-label": label, title: label, onclick }, art(icon, "icon"));

export function hearButton(label, fetchSound) {
  const button = roundButton("again", label, () =>
    button.hasAttribute("data-playing") ? stopPlaying() : play(button, fetchSound),
  );
  return button;
}

speaker.onended = stopPlaying;
