// A late player takes a free seat.

import { order } from "./api.js";
import { art, byId, el, fill, openDialog } from "./dom.js";
import { capital, term } from "./words.js";

async function join(player) {
  if (await order("join", { player, name: byId("join-name").value.trim() })) byId("join").close();
}

export function showJoin({ table: { free_seats: seats } }) {
  byId("open-join").hidden = !seats.length;
  fill(byId("free-seats"), seats, () =>
    seats.map((player) =>
      el("button", { onclick: () => join(player) }, art(player, "icon"), capital(term(player))),
    ),
  );
}

byId("open-join").onclick = () => {
  byId("join-name").value = "";
  openDialog("join");
};
