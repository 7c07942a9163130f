// Requests to the companion.

import { complain } from "./dom.js";
import { t } from "./words.js";

const PATIENCE_MS = 5000;
const SOUND_PATIENCE_MS = 90_000; // a Pi has to load the voice first

/** Resolves to {value}, or to null once the reason has been shown. With a body, it is a POST. */
export async function request(path, body, patienceMs = PATIENCE_MS, form = "json") {
  try {
    const sent = body instanceof Blob ? body : JSON.stringify(body);
    const post = body && { method: "POST", body: sent };
    const response = await fetch(`api/${path}`, {
      ...post,
      signal: AbortSignal.timeout(patienceMs),
    });
    if (response.ok) return { value: await response[form]() };
    complain((await response.json()).error);
  } catch {
    complain(t("The companion did not answer."));
  }
  return null;
}

/** Resolves to a blob, or to nothing once the reason has been shown. */
export const requestSound = async (path, body) =>
  (await request(path, body, SOUND_PATIENCE_MS, "blob"))?.value;

let queue = Promise.resolve();

/** In strict order, so that a fish is never put down before it was picked up. */
export function send(path, body) {
  const askedMs = performance.now();
  // A press that was stuck behind a dead connection must not answer a later question.
  queue = queue.then(() =>
    performance.now() - askedMs < PATIENCE_MS ? request(path, body) : null,
  );
  return queue;
}

const ANSWERS = "#choices button, #faces button, #die, [data-command=undo]";
const OTHER_ORDERS = "[data-command], #save-correction, #free-seats button, #set-ups button";
let seen = 0;
let isFresh = false;
let lastOrdered = null; // the occasion that this page's last order named

/** Marks what would be refused. `disabled` would take the keyboard's focus away at every change. */
function markRefused() {
  for (const each of document.querySelectorAll(`${ANSWERS}, ${OTHER_ORDERS}`)) {
    const isTooSoon = lastOrdered === seen || (isFresh && each.matches(ANSWERS));
    each.setAttribute("aria-disabled", isTooSoon);
  }
}

/** An order names what the page showed, and is refused if that has changed meanwhile. */
export async function order(kind, details) {
  lastOrdered = seen;
  markRefused();
  const taken = await send(`order/${kind}?seen=${seen}`, details);
  if (!taken) lastOrdered = null;
  markRefused();
  return taken;
}

export function showOccasion({ table: { occasion, is_fresh } }) {
  if (occasion !== seen) lastOrdered = null;
  [seen, isFresh] = [occasion, is_fresh];
  markRefused();
}

export const touch = (action, at = "", details = {}) => send("toy", { do: action, at, ...details });
