// Pairs, listens to the companion, and finds it again whenever it is lost.

import { byId, pause } from "./dom.js";
import { setLanguage, t, write } from "./words.js";

const RETRY_MS = 1000;
const SILENCE_MS = 8000; // the companion repeats itself every three seconds
const KNOCKS = 120; // a forgotten tab must not take a hold that was meant for the menu
const NEWS = {
  waiting: t("Waiting for the button…"),
  crowded: t("Another browser is waiting too. Close one of them first."),
};

const next = (target, event) =>
  new Promise((done) => target.addEventListener(event, done, { once: true }));

export async function stayConnected(show) {
  for (;;) {
    await pair();
    if (!(await listen(show))) await pause(RETRY_MS);
  }
}

async function pair() {
  for (let knocks = 1; ; knocks++) {
    while (document.hidden) await next(document, "visibilitychange");
    const standing = await knock();
    byId("offline").hidden = standing !== null;
    if (standing === "paired") return;
    if (standing) {
      for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
      byId("app").hidden = true;
      byId("pairing").hidden = false;
      write(byId("pairing-news"), NEWS[standing]);
      if (knocks > KNOCKS) knocks = await giveUp();
    }
    await pause(RETRY_MS);
  }
}

async function knock() {
  try {
    const response = await fetch("pair", {
      method: "POST",
      signal: AbortSignal.timeout(SILENCE_MS),
    });
    setLanguage(response.headers.get("Content-Language"));
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

async function giveUp() {
  const again = byId("pairing-again");
  write(byId("pairing-news"), t("Nobody held the button."));
  again.hidden = false;
  await next(again, "click");
  again.hidden = true;
  return 0;
}

/** Resolves when the stream ends, to whether anything was heard on it. */
function listen(show) {
  return new Promise((done) => {
    const source = new EventSource("api/events");
    let heard = false;
    let watchdog = setTimeout(end, SILENCE_MS);

    function end() {
      source.close();
      clearTimeout(watchdog);
      byId("offline").hidden = heard;
      done(heard);
    }

    source.onerror = end;
    source.onmessage = ({ data }) => {
      heard = true;
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS);
      byId("pairing").hidden = byId("offline").hidden = true;
      byId("app").hidden = false;
      show(JSON.parse(data));
      if (document.hidden) end(); // streams are few, so a hidden tab gives its own up
    };
  });
}
