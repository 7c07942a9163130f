// Offers the teaching, and then the lever's set-up, until each has been done.

import { order } from "./api.js";
import { byId, el, fill } from "./dom.js";

const JOBS = {
  teach: {
    why: "The camera has not learned this toy yet, so it cannot watch the game.",
    label: "Teach it now",
    start: (game) => order("teach", { game }),
  },
  lever: {
    why: "The servo has not been set up yet, so the children pull the lever.",
    label: "Set it up now",
    start: () => order("wish", { wish: "set_up_lever" }),
  },
};

export function showToDo({ table: { to_set_up: due, scene, game } }) {
  const job = JOBS[due];
  byId("to-do").hidden = !job || scene in JOBS;
  if (!job) return;
  fill(byId("to-do"), [due, game], () => [
    el("h2", {}, "Still to set up"),
    el("p.small", {}, job.why),
    el("button.sun", { onclick: () => job.start(game) }, job.label),
  ]);
}
