// Each named child's firsts, and renaming or forgetting them.

import { request } from "./api.js";
import { byId, el, fill, makeSure, pause } from "./dom.js";
import { dated, t } from "./words.js";

const CHANGE_PATIENCE_MS = 120_000; // every stored game is written again
const READ_AGAIN_MS = 1000;
const dialog = byId("past-games");
let looks = 0;

async function change(what, body) {
  const controls = byId("children");
  controls.disabled = true;
  const done = await request(`children/${what}`, body, CHANGE_PATIENCE_MS);
  controls.disabled = false;
  if (!done) return;
  dialog.dispatchEvent(new Event("names-changed"));
}

async function forget(question, what, body) {
  if (await makeSure(question, t("Forget"), t("Keep"))) change(what, body);
}

function renamer({ name, has_own_sound }, row) {
  const input = el("input", {
    value: name,
    maxLength: 24,
    required: true,
    autocomplete: "off",
    "aria-label": t("A new name for {name}", { name }),
  });
  const alike = el("input", { type: "checkbox", checked: true });
  const form = el(
    "form",
    {},
    input,
    el("button", {}, t("Save")),
    el("button", { type: "button", onclick: () => form.replaceWith(row) }, t("Cancel")),
    has_own_sound &&
      el("label.small", {}, alike, t("It sounds the same, so keep its recordings and respelling.")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim() === name) form.replaceWith(row);
    else change("rename", { name, to: input.value, sounds_alike: alike.checked });
  };
  row.replaceWith(form);
  input.select();
}

function firstRow({ title, at }) {
  const day = dated(new Date(at), { dateStyle: "medium" });
  return el("li", {}, el("span", {}, title), el("small", {}, day));
}

function childRow(child) {
  const { name, firsts } = child;
  const question = t(
    "Forget {name}? The name, its firsts and its recordings go for good. The games stay.",
    { name },
  );
  const action = (words, label, onclick) => el("button", { "aria-label": label, onclick }, words);
  const row = el(
    "div",
    {},
    el("bdi", {}, name),
    el(
      "span.row",
      {},
      action(t("Rename"), t("Rename {name}", { name }), () => renamer(child, row)),
      action(t("Forget"), t("Forget {name}", { name }), () => forget(question, "forget", { name })),
    ),
  );
  const shown = firsts.length
    ? el("ul.firsts", {}, ...firsts.map(firstRow))
    : el("small", {}, t("Every first is still to come."));
  return el("li", {}, row, shown);
}

/** Asks again while the companion is still reading through the stored games. */
export async function showChildren() {
  const look = ++looks;
  while (look === looks && dialog.open) {
    const { children, reading } = (await request("children"))?.value ?? {};
    if (!children || look !== looks) return;
    fill(byId("child-list"), children, () => children.map(childRow));
    byId("no-children").hidden = reading || children.length > 0;
    byId("still-reading").hidden = !reading;
    if (!reading) return;
    await pause(READ_AGAIN_MS);
  }
}

byId("forget-children").onclick = () =>
  forget(
    t("Forget every child? Names, firsts and recorded names go for good. The games stay."),
    "forget-all",
    {},
  );
