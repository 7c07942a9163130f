// A past game, move by move.

import { request } from "./api.js";
import { art, byId, el, openDialog } from "./dom.js";
import { gameOf } from "./games.js";
import { creditOf } from "./players.js";
import { allOf, distinct, t, tn, write } from "./words.js";

const MOVE_MS = 1300;
const MS_PER_LETTER = 60; // more, to read a remark

const slider = byId("replay-at");
let moves = [];
let drawing = null;
let timer = null;

function ofWin(winners, { nobody }) {
  const names = winners.length ? allOf(winners) : nobody;
  return tn("{names} won!", "{names} won!", { names, count: winners.length });
}

/** The words for what can happen in any game. */
function retell({ event, name, names }, game) {
  switch (event.event) {
    case "started":
      return t("{name} goes first.", { name });
    case "skipped":
      return t("{name} misses a turn.", { name });
    case "joined":
      return t("{name} joins in.", { name });
    case "left":
      return t("{name} leaves the game.", { name });
    case "won":
      return ofWin(names(event.winners), game);
  }
  return null;
}

/** The steps that there are words for, each with the player whom it is about. */
function movesOf(steps, game) {
  return steps.flatMap(({ event, board, story }, index) => {
    const before = steps[index - 1]?.board ?? board;
    const seats = [...board.players, ...before.players];
    const nameOf = (player) => creditOf(seats.find((seat) => seat.player === player) ?? { player });
    const names = (players) => distinct(players.map(nameOf));
    const player = event.player ?? event.winners?.[0] ?? before.turn;
    const step = { event, board, before, name: nameOf(player), names };
    const words = retell(step, game) ?? game.retell(step);
    const isNobodys = event.winners?.length === 0;
    return words ? [{ event, board, story, words, picture: isNobodys ? game.logo : player }] : [];
  });
}

function show(at) {
  const { event, board, story, words, picture } = moves[at];
  drawing.show(board, event);
  byId("replay-words").replaceChildren(art(picture), el("span", {}, words));
  byId("replay-story").textContent = story;
  const count = t("Move {at} of {last}", { at, last: moves.length - 1 });
  write(byId("replay-count"), count);
  write(slider, count, "ariaValueText");
  slider.value = at;
  // Not `disabled`, which would take the keyboard's focus away at either end.
  byId("replay-back").ariaDisabled = String(at === 0);
  byId("replay-on").ariaDisabled = String(at === moves.length - 1);
}

function stop() {
  clearTimeout(timer);
  timer = null;
  write(byId("replay-play"), t("Play"));
}

function playFrom(at) {
  show(at);
  if (at === moves.length - 1) return stop();
  timer = setTimeout(() => playFrom(at + 1), MOVE_MS + MS_PER_LETTER * moves[at].story.length);
  write(byId("replay-play"), t("Pause"));
}

function stopAt(at) {
  stop();
  if (moves[at]) show(at);
}

async function open(past) {
  const steps = (await request(`past-games/${past.id}`))?.value;
  if (!steps) return;
  const game = gameOf(past.game);
  moves = movesOf(steps, game);
  drawing = game.belief();
  write(byId("replay-title"), game.title);
  byId("replay-board").replaceChildren(drawing.element);
  slider.max = moves.length - 1;
  stopAt(0);
  openDialog("replay");
}

export const replayButton = (past) =>
  el("button.replay", { onclick: () => open(past) }, art("play", "icon"), t("Replay"));

slider.oninput = () => stopAt(slider.valueAsNumber);
byId("replay-back").onclick = () => stopAt(slider.valueAsNumber - 1);
byId("replay-on").onclick = () => stopAt(slider.valueAsNumber + 1);
byId("replay-play").onclick = () =>
  timer ? stop() : playFrom((slider.valueAsNumber + 1) % moves.length);
byId("replay").onclose = stop;
