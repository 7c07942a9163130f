// How the players stand against the toy, in a game that they play as one team.

import { art, byId, el, fill } from "./dom.js";

const bar = (value, max) => el("progress", { max, value, "aria-hidden": true });

export function showSides({ table: { board }, game }) {
  const sides = board ? game.sides(board) : [];
  fill(byId("sides"), sides, () =>
    sides.map(({ picture, words, has, needs }) =>
      el("li", {}, art(picture), words, bar(has, needs)),
    ),
  );
}
