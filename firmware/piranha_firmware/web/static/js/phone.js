// Leads a phone to being the camera: the home network, a QR code, the warning, and the start.

import { openAim } from "./aim.js";
import { request } from "./api.js";
import { cameForCamera } from "./connection.js";
import { byId, switchToDialog } from "./dom.js";
import { isFilming, startFilming } from "./filming.js";
import { leaveTheTalking } from "./voice.js";
import { t, write } from "./words.js";

export const CERTIFICATE_PATIENCE_MS = 30_000;
const NEW_CODE_MS = 9 * 60_000; // each lasts ten minutes
const STEPS = ["closed", "invited", "warning", "ready"];
const dialog = byId("phone");
const buttons = document.querySelectorAll(".open-phone");

export const isOnCompanion = ["127.0.0.1", "localhost"].includes(location.hostname);
const isPhone = cameForCamera || (!isOnCompanion && matchMedia("(pointer: coarse)").matches);
export const PHONE_LABEL = isPhone
  ? t("Use this phone as the camera")
  : t("Use a phone as the camera");

let household = null;
let hadPictures = false;
let renewal = null;

function showSteps(...shown) {
  for (const step of STEPS) byId(`phone-${step}`).hidden = !shown.includes(step);
  byId("go-secure").hidden = !isPhone;
}

function drawQr(modules) {
  const canvas = Object.assign(byId("qr"), { width: modules.length, height: modules.length });
  const pen = canvas.getContext("2d");
  modules.forEach((row, y) =>
    row.forEach((isDark, x) => {
      pen.fillStyle = isDark ? "black" : "white";
      pen.fillRect(x, y, 1, 1);
    }),
  );
}

async function invite() {
  clearTimeout(renewal);
  if (!dialog.open) return;
  const invitation = (await request("invitation", {}, CERTIFICATE_PATIENCE_MS))?.value;
  if (!invitation) return showSteps();
  drawQr(invitation.qr);
  const values = { ...invitation, code: invitation.code.replace(" ", "\u00a0") }; // on one line
  write(byId("phone-address"), t("Or open {address} on it, and enter the code {code}.", values));
  showSteps("invited", "warning");
  renewal = setTimeout(invite, NEW_CODE_MS);
}

function lead(isOpen) {
  if (isPhone && location.protocol === "https:") return showSteps("ready");
  if (!isOpen) return showSteps("closed");
  if (isPhone) return showSteps("warning");
  showSteps();
  invite();
}

export function openPhone() {
  switchToDialog("phone");
  lead(household.home_network);
}

export function showPhone({ table }) {
  const isFirst = !household;
  household = table.household;
  for (const button of buttons) button.hidden = !household.may_use_phone || isFilming();
  if (isFirst && cameForCamera) {
    leaveTheTalking(); // to the browser that showed the QR code
    if (!isFilming()) openPhone();
  }
  const hasPictures =
    household.uses_phone && ["working", "untaught"].includes(table.parts.camera?.[0]);
  if (hasPictures && !hadPictures && dialog.open && !isPhone) openAim();
  hadPictures = hasPictures;
}

for (const button of buttons) write(button, PHONE_LABEL).onclick = openPhone;

byId("open-home").onclick = async () => {
  if (await request("home-network", { is_open: true }, CERTIFICATE_PATIENCE_MS)) lead(true);
};

/** A browser gives its camera and its microphone only to a secure page. */
export async function goSecure(purpose) {
  const port = (await request("secure-port", {}, CERTIFICATE_PATIENCE_MS))?.value;
  if (port) location.assign(`https://${location.hostname}:${port}/#${purpose}`);
}

byId("go-secure").onclick = () => goSecure("camera");

byId("start-filming").onclick = () => {
  dialog.close();
  startFilming();
};
