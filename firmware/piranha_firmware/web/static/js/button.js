// The big button: down, then a tap or a hold. The space bar is the same button.

import { send } from "./api.js";
import { byId, complain, replay } from "./dom.js";
import { t } from "./words.js";

const HOLD_MS = 1200;
const BLIP_FOLLOWS_MS = 3000;
const FULL_SIZE_LETTERS = 5;
const MOST_LETTERS = 8; // a longer answer is marked among the others instead
// By what a tap would do.
const WORDS = {
  nothing: "…",
  too_early: t("Listen"),
  answer: t("Tap"),
  stop: t("Stop"),
  wake: t("Wake"),
  again: t("Again"),
  moved: t("Moved"),
};
const IDLE = {
  nothing: t("There is nothing to answer just now."),
  too_early: t("Listen first, then tap."),
};
const TRY_AGAIN = t("That was too quick. Tap once more.");
const button = byId("button");
let holdTimer = null;
let pressedMs = -Infinity;
let refusal = null; // kept until the press is known to be a tap, since a hold always counts

function down() {
  if (button.classList.contains("down")) return;
  button.classList.add("down");
  pressedMs = performance.now();
  refusal = null;
  send("press", { press: "down" });
  holdTimer = setTimeout(() => {
    holdTimer = null;
    pressedMs = -Infinity;
    send("press", { press: "hold" });
  }, HOLD_MS);
}

function up({ counts }) {
  if (holdTimer && counts) {
    send("press", { press: "tap" });
    if (refusal) complain(refusal);
  }
  clearTimeout(holdTimer);
  holdTimer = null;
  button.classList.remove("down");
}

function isOurs(event) {
  if (event.key === "Enter") return event.target === button;
  return event.key === " " && !byId("app").hidden && !document.querySelector("dialog[open]");
}

button.onpointerdown = (event) => {
  if (event.button !== 0) return;
  button.setPointerCapture(event.pointerId);
  down();
};
button.onpointerup = () => up({ counts: true });
button.onpointercancel = window.onblur = () => up({ counts: false });
button.oncontextmenu = (event) => event.preventDefault();
button.onclick = ({ detail }) => {
  if (detail === 0) send("press", { press: "tap" }); // from a screen reader
};
document.addEventListener("keydown", (event) => {
  if (!isOurs(event)) return;
  event.preventDefault();
  if (!event.repeat) down();
});
document.addEventListener("keyup", (event) => {
  if (!isOurs(event)) return;
  event.preventDefault();
  up({ counts: true });
});

export function showButton({ table: { glow, tap, asking, answers }, fresh }) {
  const answer = tap === "answer" ? answers[asking] : "";
  const fits = answer && answer.length <= MOST_LETTERS;
  button.dataset.glow = glow;
  button.dataset.live = !(tap in IDLE);
  button.firstElementChild.textContent = fits ? answer : WORDS[tap];
  button.classList.toggle("wordy", button.textContent.length > FULL_SIZE_LETTERS);
  button.title = answer;

  // The companion blips at every press that did not count, and that may be out of earshot.
  if (fresh.some(({ sounds }) => sounds.includes("blip"))) {
    replay(button, "refused");
    refusal = IDLE[tap] ?? TRY_AGAIN;
    if (!holdTimer && performance.now() - pressedMs < BLIP_FOLLOWS_MS) complain(refusal);
  }
}
