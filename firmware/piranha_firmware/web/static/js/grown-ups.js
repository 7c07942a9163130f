// The voice's settings, the set-ups, the parts and the doctor.

import { order, request, send } from "./api.js";
import { byId, capital, el, fill, makeSure, openDialog } from "./dom.js";
import { GAMES } from "./games.js";
import { voiceFor } from "./voice.js";

const DOCTOR_PATIENCE_MS = 90_000;
const VERDICTS = { working: "ok", faulty: "fault" };
const dialog = byId("grown-ups");
const SOUND = { volume: "valueAsNumber", brief: "checked", language: "value" };
const fields = byId("voice").elements;
let told = {};

const finding = (part, verdict, word, ...lines) =>
  el(
    "li",
    {},
    el("span.tag", { "data-verdict": verdict }, word),
    el(
      "span",
      {},
      el("strong", {}, capital(part)),
      ...lines.filter(Boolean).map((line) => el("small", {}, line)),
    ),
  );

export function showGrownUps({ table }) {
  // Only news is shown, so that a slider is never pulled from under a finger.
  for (const [name, property] of Object.entries(SOUND)) {
    if (!dialog.open || table[name] !== told[name]) fields[name][property] = table[name];
  }
  told = table;
  byId("no-voice").hidden =
    table.parts.speaker?.[0] === "working" || Boolean(voiceFor(table.language));
  fill(byId("parts"), table.parts, () =>
    Object.entries(table.parts).map(([part, [health, detail]]) =>
      finding(part, VERDICTS[health] ?? "note", health, detail),
    ),
  );
}

const starter = (label, kind, details) =>
  el("button", { onclick: async () => (await order(kind, details)) && dialog.close() }, label);

byId("set-ups").append(
  ...Object.values(GAMES).map((game) =>
    starter(`Teach the toy: ${game.title}`, "teach", { game: game.name }),
  ),
  starter("Set up the lever", "wish", { wish: "set_up_lever" }),
);

byId("voice").onchange = ({ target }) =>
  send("adjust", { [target.name]: target[SOUND[target.name]] });
byId("voice").onsubmit = (event) => event.preventDefault();

byId("doctor").onclick = async () => {
  byId("findings").replaceChildren(el("li", {}, "Checking every part…"));
  const findings = (await request("findings", {}, DOCTOR_PATIENCE_MS))?.value ?? [];
  byId("findings").replaceChildren(
    ...findings.map(({ part, verdict, cause, cure }) =>
      finding(part, verdict, verdict, cause, cure),
    ),
  );
};

byId("forget").onclick = async () => {
  const question = "Every browser will have to be paired again. Forget them all?";
  if (!(await makeSure(question, "Forget them", "Keep them"))) return;
  if (await send("forget", {})) dialog.close();
};

byId("open-grown-ups").onclick = () => openDialog("grown-ups");
