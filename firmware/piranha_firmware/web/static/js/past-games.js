// Past games, and how many each player has won.

import { request } from "./api.js";
import { art, byId, el, openDialog } from "./dom.js";
import { gameOf } from "./games.js";
import { nameOf } from "./players.js";

const GAMES_SHOWN = 50;

const called = (game, player) => nameOf({ player, name: game.names?.[player] });

function tally(games) {
  const wins = new Map();
  for (const game of games) {
    for (const player of game.winners ?? []) {
      const name = called(game, player);
      wins.set(name, { player, name, ...wins.get(name), count: (wins.get(name)?.count ?? 0) + 1 });
    }
  }
  return [...wins.values()].sort((a, b) => b.count - a.count);
}

function when(startedAt) {
  const date = new Date(typeof startedAt === "number" ? startedAt * 1000 : startedAt);
  return isNaN(date) ? "" : date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

function gameRow(game) {
  const names = (players) => players.map((player) => called(game, player)).join(", ");
  const { title, logo, nobody } = gameOf(game.game);
  const outcome = game.winners ? `${names(game.winners) || nobody} won` : "Not finished";
  const details = [title, names(game.players), when(game.started_at)]
    .filter(Boolean)
    .join(" · ");
  return el(
    "li",
    {},
    art(logo),
    el("span", {}, el("strong", {}, outcome), el("small", {}, details)),
  );
}

byId("open-past-games").onclick = async () => {
  const games = (await request("past-games"))?.value;
  if (!games) return;
  byId("wins").replaceChildren(
    ...tally(games).map(({ player, name, count }) =>
      el(
        "li",
        {},
        art(player),
        el("bdi", {}, name),
        el("strong", {}, `${count} ${count === 1 ? "win" : "wins"}`),
      ),
    ),
  );
  const rows = games.slice(0, GAMES_SHOWN).map(gameRow);
  byId("games-played").replaceChildren(...(rows.length ? rows : [el("li", {}, "No games yet.")]));
  openDialog("past-games");
};
