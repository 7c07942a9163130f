// How the match stands: a star for each win.

import { art, byId, el, fill, times } from "./dom.js";
import { creditOf, portraitOf } from "./players.js";
import { t } from "./words.js";

const WINS_IN_A_MATCH = 5;

function row({ portrait, name, wins }) {
  const stars = times(WINS_IN_A_MATCH, (n) => el(n < wins ? "i.won" : "i"));
  const label = t("{wins} of {most} wins", { wins, most: WINS_IN_A_MATCH });
  return el(
    "li",
    {},
    portrait,
    el("bdi", {}, name),
    el("span.stars", { role: "img", "aria-label": label }, ...stars),
  );
}

export function showMatch({ table: { board, match } }) {
  const seats = board?.players ?? [];
  byId("match").hidden = !Object.keys(match).length;
  fill(byId("match-score"), [seats, match], () => {
    const { together, ...own } = match;
    const scorers = new Map(seats.map((seat) => [seat.computer ? "me" : seat.player, seat]));
    // A team that has only played together has no leader and nobody behind.
    const rivals = Object.keys(own).length ? [...scorers] : [];
    return [
      ...rivals.map(([scorer, seat]) =>
        row({ portrait: portraitOf(seat), name: creditOf(seat), wins: own[scorer] ?? 0 }),
      ),
      together && row({ portrait: art("cup", "icon"), name: t("All together"), wins: together }),
    ];
  });
}
