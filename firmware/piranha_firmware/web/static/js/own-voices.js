// The children's names and the lines that a family can record.

import { request, requestSound } from "./api.js";
import { byId, el, fill, makeSure } from "./dom.js";
import { hearButton, roundButton } from "./player.js";
import { openStudio } from "./studio.js";
import { t, write } from "./words.js";

const READ_AGAIN_MS = 1000;
const LIST_PATIENCE_MS = 20_000; // each recording is read
let looks = 0;

async function change(what, body) {
  write(document.querySelector("#voices .problem"), "");
  const done = await request(`own-voices/${what}`, body);
  if (done) showOwnVoices();
  return done;
}

const recordButton = (entry, what, shown) =>
  roundButton(
    "microphone",
    t("Record: {what}", { what }),
    () => openStudio({ ...entry, ...shown }),
    "button.round.record",
  );

const deleteButton = ({ subject }, what) =>
  roundButton("bin", t("Delete the recording: {what}", { what }), async () => {
    const question = t("Delete the recording “{what}”?", { what });
    if (await makeSure(question, t("Delete"), t("Keep"))) change("delete", subject);
  });

const row = (kind, title, note, ...buttons) =>
  el(
    `li${kind}`,
    {},
    el("span", {}, el("strong", {}, el("bdi", {}, title)), el("small", {}, note)),
    el("span.row", {}, ...buttons),
  );

function respeller(name, respelling) {
  const input = el("input", {
    value: respelling,
    maxLength: 40,
    autocomplete: "off",
    spellcheck: false,
    "aria-label": t("How {name} sounds", { name }),
  });
  const help = t("Write it as it sounds, such as Shivawn for Siobhán. Only the voice uses this.");
  const form = el(
    "form.row",
    { hidden: true },
    el("small", {}, help),
    input,
    hearButton(t("Hear this spelling"), () =>
      requestSound("narrators/sample", { name: input.value.trim() || name }),
    ),
    el("button", {}, t("Save")),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    form.hidden = Boolean(await change("respell", { name, respelling: input.value }));
  };
  return form;
}

function standing({ is_recorded, respelling, can_say }) {
  if (is_recorded) return [".recorded", t("In your own voice.")];
  if (respelling) return ["", t("Said as “{respelling}”.", { respelling })];
  if (can_say) return ["", t("Said as it is written.")];
  const advice = t("The voice cannot say this name, and uses the colour. Respell or record it.");
  return [".unsaid", advice];
}

function nameRow(entry) {
  const name = entry.subject.key;
  const [kind, note] = standing(entry);
  const form = respeller(name, entry.respelling);
  const item = row(
    kind,
    name,
    note,
    kind !== ".unsaid" &&
      hearButton(t("Hear: {what}", { what: name }), () =>
        requestSound("narrators/sample", { name }),
      ),
    entry.is_recorded
      ? deleteButton(entry, name)
      : roundButton("pencil", t("Respell: {what}", { what: name }), () => {
          form.hidden = !form.hidden;
          form.querySelector("input").select();
        }),
    recordButton(entry, name, {
      title: t("A child's name"),
      words: name,
      hint: t("Say only the name, as you would call it across the table."),
    }),
  );
  item.append(form);
  return item;
}

function lineRow(entry) {
  const { title, words, subject, is_recorded } = entry;
  const hint = entry.follows_name
    ? t(
        "Leave the name out: each child's name or colour is said first. Use your own words, if you like.",
      )
    : t("Use your own words, if you like.");
  return row(
    is_recorded ? ".recorded" : "",
    title,
    is_recorded ? t("In your own voice.") : words,
    is_recorded &&
      hearButton(t("Hear: {what}", { what: title }), () =>
        requestSound("own-voices/hear", subject),
      ),
    is_recorded && deleteButton(entry, title),
    recordButton(entry, title, { hint }),
  );
}

/** The keyboard's focus stays in its row. */
function fillRows(list, entries, build) {
  const focused = [...list.children].findIndex((item) => item.contains(document.activeElement));
  fill(list, entries, () => entries.map(build));
  if (!list.contains(document.activeElement)) {
    list.children[focused]?.querySelector(".record").focus();
  }
}

/** Asks again while the companion is still reading through the stored games. */
export async function showOwnVoices() {
  const look = ++looks;
  const listed = (await request("own-voices", null, LIST_PATIENCE_MS))?.value;
  if (!listed || look !== looks) return;
  const { names, lines, reading } = listed;
  fillRows(byId("names"), names, nameRow);
  fillRows(byId("own-lines"), lines, lineRow);
  byId("no-names").hidden = reading || names.length > 0;
  if (reading && byId("voices").open) setTimeout(showOwnVoices, READ_AGAIN_MS);
}

/** A closed dialog keeps no name, which may be forgotten meanwhile, and no old language. */
export function clearOwnVoices() {
  looks++;
  for (const list of ["names", "own-lines"]) fill(byId(list), null, () => []);
  for (const part of ["title", "words"]) write(byId(`studio-${part}`), "");
}

byId("studio").addEventListener("kept", showOwnVoices);
