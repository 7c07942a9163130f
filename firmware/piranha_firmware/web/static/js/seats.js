// Who sits where, in the form that starts a game.

import { art, el } from "./dom.js";
import { capital, t, term } from "./words.js";

const MAX_NAME = 24;
const SITTERS = {
  child: t("A child"),
  gentle: t("Computer, gentle"),
  best: t("Computer, best"),
  nobody: t("Nobody"),
};

function seatRow({ player, name, computer }, plays) {
  const seat = capital(term(player));
  const options = Object.entries(SITTERS).map(([value, words]) => el("option", { value }, words));
  const sitter = el("select", { "aria-label": t("Who plays {seat}", { seat }) }, ...options);
  const input = el("input", {
    value: name ?? "",
    placeholder: seat,
    maxLength: MAX_NAME,
    autocomplete: "off",
    "aria-label": t("{seat}'s name", { seat }),
  });
  const seatEarlier = t("Seat {seat} earlier", { seat });
  const earlier = el("button", { type: "button", "aria-label": seatEarlier }, "↑");
  const row = el("li", { "data-player": player }, art(player), input, sitter, earlier);
  let putAway = "";
  sitter.value = plays ? computer || "child" : "nobody";
  sitter.onchange = () => {
    row.classList.toggle("empty", sitter.value === "nobody");
    // The computer never plays under a child's name, but the name waits for the child's return.
    const isComputer = !["child", "nobody"].includes(sitter.value);
    if (isComputer !== input.disabled) [input.value, putAway] = [putAway, input.value];
    input.disabled = isComputer;
  };
  sitter.onchange();
  input.oninput = () => {
    if (sitter.value === "nobody") sitter.value = "child";
    sitter.onchange();
  };
  earlier.onclick = () => row.previousSibling && row.after(row.previousSibling);
  return row;
}

function readSeat(row) {
  const sitter = row.querySelector("select").value;
  return {
    player: row.dataset.player,
    name: row.querySelector("input").value.trim(),
    computer: sitter === "child" ? "" : sitter,
  };
}

export function seatsPart({ players }, last) {
  const wanted = last?.players ?? players.slice(0, 2).map((player) => ({ player }));
  const seated = wanted.filter((seat) => players.includes(seat.player));
  const others = players.filter((player) => !seated.some((seat) => seat.player === player));
  const list = el(
    "ol",
    { id: "seats" },
    ...seated.map((seat) => seatRow(seat, true)),
    ...others.map((player) => seatRow({ player }, false)),
  );
  return {
    element: el("div", {}, el("h3", {}, t("Who plays? The first one starts.")), list),
    read: () => ({ seats: [...list.querySelectorAll("li:not(.empty)")].map(readSeat) }),
  };
}
