// Draws the four seals. Lengths are in the same unit as the river's spaces.

import { art, capital, el, fill, replay, times } from "../../js/dom.js";

export const MAX_FISH = 40;

const CENTRES = [
  [1.5, 1.5],
  [4.2, 1.5],
  [1.5, 4.2],
  [4.2, 4.2],
];

/** With `slide`, each seal is a button. */
export function sealBoard(slide) {
  const pool = el("div.floes");
  const element = el("div.seals.board", slide ? {} : { role: "img" }, pool);

  function drawSeal(seal, index) {
    const [x, y] = CENTRES[index];
    return el(
      `${slide ? "button" : "div"}.seal.paint-${seal}`,
      { "--x": x, "--y": y, "data-place": seal, onclick: slide && (() => slide(seal)) },
      el("span.floe"),
      el("span.body", {}, art("seal"), art("muzzle", "muzzle")),
      el("span.catch"),
      el("span.label", {}, seal),
    );
  }

  /** A seal with a count has its compartment shown in its place, and a number once it is `told`. */
  function show(mouths, counts = {}, told = counts) {
    const seals = Object.keys(mouths);
    fill(pool, seals, () => seals.map(drawSeal));
    seals.forEach((seal, index) => {
      const drawn = pool.children[index];
      const count = counts[seal];
      drawn.classList.toggle("shut", mouths[seal] === "shut");
      drawn.classList.toggle("counted", count !== undefined);
      drawn.ariaLabel = `${capital(seal)} seal, ${count === undefined ? `mouth ${mouths[seal]}` : `${count} fish`}`;
      fill(drawn.querySelector(".catch"), count ?? 0, () => times(count ?? 0, () => art("sprat")));
      const name = capital(seal);
      drawn.querySelector(".label").textContent = seal in told ? `${name}: ${count}` : name;
    });
    if (!slide) element.ariaLabel = [...pool.children].map((seal) => seal.ariaLabel).join("; ");
  }

  const gulp = (seal) => replay(pool.querySelector(`[data-place="${seal}"]`), "gulping");

  return { element, show, gulp };
}
