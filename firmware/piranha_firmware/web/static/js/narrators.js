// Hearing, fetching and choosing the voice that tells the game, and its speed.

import { request, requestSound, send } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { hearButton, play } from "./player.js";
import { t, write } from "./words.js";

const LOOK_AGAIN_MS = 3000;
const speed = byId("speed");
let looks = 0;
let timer = null;
let isSpeaking = false; // the companion itself, and not a browser in its place

const sample = (voice) => requestSound("narrators/sample", { voice, speed: speed.valueAsNumber });

function offerRow({ name, description, megabytes, state, problem }, whyRobotic) {
  const isReady = state === "here" && !problem;
  const radio = el("input", {
    type: "radio",
    name: "narrator",
    value: name,
    disabled: !isReady,
    onchange: async () => (await send("adjust", { voice: name })) || showNarrators(),
  });
  const note = state === "fetching" ? t("Fetching…") : problem !== whyRobotic && problem;
  const fetchIt = () => send("narrators/fetch", { voice: name }).then(showNarrators);
  return el(
    "li",
    {},
    el("label", {}, radio, el("span", {}, el("strong", {}, description), el("small", {}, note))),
    isReady && hearButton(t("Hear: {what}", { what: description }), () => sample(name)),
    state === "to_fetch" &&
      el("button", { onclick: fetchIt }, t("Fetch {megabytes} MB", { megabytes })),
  );
}

const lookAgain = () => (timer = setTimeout(showNarrators, LOOK_AGAIN_MS));

/** Looks again for as long as a better voice may arrive. */
export async function showNarrators() {
  clearTimeout(timer);
  const look = ++looks;
  const shelf = await fetch("api/narrators")
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null); // nobody asked, so nobody is told
  if (look !== looks) return;
  if (!shelf) return lookAgain();
  const { offers, chosen, why_robotic } = shelf;
  fill(byId("narrators"), [offers, why_robotic], () =>
    offers.map((offer) => offerRow(offer, why_robotic)),
  );
  for (const radio of byId("narrators").querySelectorAll("input")) {
    radio.checked = radio.value === chosen;
  }
  for (const id of ["why-robotic", "robotic-because"]) write(byId(id), why_robotic);
  byId("why-robotic").hidden = !why_robotic;
  byId("robotic").hidden = !(why_robotic && isSpeaking);
  if (offers.some(({ state }) => state === "fetching") || !byId("robotic").hidden) lookAgain();
}

const showSpeed = () => write(byId("speed-shown"), `${speed.value} %`);
let told = {};

export function followNarrator({ table }) {
  isSpeaking = table.parts.speaker?.[0] === "working";
  const now = { voice: table.voice, language: table.language, isSpeaking };
  // Only news is shown, so that the slider is never pulled from under a finger.
  if (table.speed !== told.speed) speed.value = table.speed;
  showSpeed();
  if (Object.keys(now).some((key) => now[key] !== told[key])) showNarrators();
  told = { ...now, speed: table.speed };
}

byId("keep-robot").onclick = () => send("adjust", { voice: "espeak" });
speed.oninput = showSpeed;
speed.onchange = () => {
  send("adjust", { speed: speed.valueAsNumber });
  const row = byId("narrators").querySelector("li:has(:checked):has(.round)");
  if (row) play(row.querySelector(".round"), () => sample(row.querySelector("input").value));
};
