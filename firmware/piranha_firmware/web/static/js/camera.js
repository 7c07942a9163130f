// The live picture. The next one is asked for only when the last has arrived.

import { showCorners } from "./corners.js";
import { byId, pause } from "./dom.js";

const BETWEEN_PICTURES_MS = 200;
const VIEWS = {
  clear: "clear",
  moving: "moving",
  hand: "a hand",
  dark: "too dark",
  covered: "covered",
  no_tray: "no toy",
};
const canvas = document.querySelector("#picture canvas");
let wantsCorners = false;
let size = null;
let tag = "";

export function showCamera({ table: { view, scene, step, parts }, game }) {
  byId("view").textContent = VIEWS[view] ?? "";
  byId("view").dataset.verdict = view === "clear" ? "ok" : "note";
  byId("no-picture").textContent =
    scene === "asleep" ? "The camera is off while it naps." : parts.camera?.[1] || "No picture";
  wantsCorners = scene === "teach" && game.wantsCorners(step);
}

async function refresh() {
  const response = await fetch("api/camera", {
    headers: { "If-None-Match": tag },
    signal: AbortSignal.timeout(5000),
  });
  if (response.status === 200) {
    const picture = await createImageBitmap(await response.blob());
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
    tag = response.headers.get("ETag");
    size = response.headers.get("Picture-Size").split(" ").map(Number);
  } else if (response.status !== 304) {
    [tag, size] = ["", null];
  }
  byId("picture").classList.toggle("live", Boolean(size));
  await showCorners(wantsCorners && size);
}

(async () => {
  for (;;) {
    // A lost connection is reported, and mended, by connection.js.
    if (!document.hidden && !byId("app").hidden && byId("offline").hidden)
      await refresh().catch(() => {});
    await pause(BETWEEN_PICTURES_MS);
  }
})();
