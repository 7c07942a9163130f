// The form that starts a game.

import { order, request } from "./api.js";
import { art, byId, capital, el, openDialog } from "./dom.js";
import { GAMES } from "./games.js";

const MAX_NAME = 24;
const SITTERS = {
  child: "A child",
  gentle: "Computer, gentle",
  best: "Computer, best",
  nobody: "Nobody",
};
let table = null;

export function showNewGame(state) {
  table = state.table;
}

function seatRow({ player, name, computer }, plays) {
  const label = capital(player);
  const options = Object.entries(SITTERS).map(([value, words]) => el("option", { value }, words));
  const sitter = el("select", { "aria-label": `Who plays ${label}` }, ...options);
  const input = el("input", {
    value: name ?? "",
    placeholder: label,
    maxLength: MAX_NAME,
    autocomplete: "off",
    "aria-label": `${label}'s name`,
  });
  const earlier = el("button", { type: "button", "aria-label": `Seat ${label} earlier` }, "↑");
  const row = el("li", { "data-player": player }, art(player), input, sitter, earlier);
  sitter.value = plays ? computer || "child" : "nobody";
  sitter.onchange = () => row.classList.toggle("empty", sitter.value === "nobody");
  sitter.onchange();
  input.oninput = () => {
    if (sitter.value === "nobody") sitter.value = "child";
    sitter.onchange();
  };
  earlier.onclick = () => row.previousSibling && row.after(row.previousSibling);
  return row;
}

function readSeats() {
  return [...byId("seats").querySelectorAll("li:not(.empty)")].map((row) => {
    const sitter = row.querySelector("select").value;
    return {
      player: row.dataset.player,
      name: row.querySelector("input").value.trim(),
      computer: sitter === "child" ? "" : sitter,
    };
  });
}

function offer(game, { players, rules, follows_real_die, real_die }) {
  const last =
    (table.game === game && table.board?.players) ||
    players.slice(0, 2).map((player) => ({ player }));
  const seated = last.filter((seat) => players.includes(seat.player));
  const others = players.filter((player) => !seated.some((seat) => seat.player === player));
  byId("seats").replaceChildren(
    ...seated.map((seat) => seatRow(seat, true)),
    ...others.map((player) => seatRow({ player }, false)),
  );

  const ownDie = byId("throw-own-die");
  ownDie.parentElement.hidden = !follows_real_die;
  ownDie.checked = Boolean(follows_real_die && (real_die || table.board?.real_die));

  const fields = GAMES[game].ruleFields(rules);
  byId("rules").replaceChildren(...fields.map((field) => field.element));
  const form = document.querySelector("#new-game form");
  form.addEventListener("invalid", unfoldRules, true);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const chosen = Object.assign({}, ...fields.map((field) => field.read()));
    const wanted = { game, seats: readSeats(), rules: chosen, real_die: ownDie.checked };
    if (await order("new-game", wanted)) byId("new-game").close();
  };
}

function unfoldRules() {
  byId("rules").parentElement.open = true;
}

byId("open-new-game").onclick = async () => {
  const games = (await request("games"))?.value;
  if (!games) return;
  const names = Object.keys(GAMES).filter((name) => name in games);
  const current = names.includes(table.game) ? table.game : names[0];
  byId("game-choice").replaceChildren(
    ...names.map((name) => {
      const radio = el("input", {
        type: "radio",
        name: "game",
        checked: name === current,
        onchange: () => offer(name, games[name]),
      });
      return el("label", {}, radio, art(GAMES[name].logo), GAMES[name].title);
    }),
  );
  offer(current, games[current]);
  openDialog("new-game");
};
