// Moves a [data-piece] to a [data-place]: by dragging, by two taps, or by Enter and the arrows.

import { byId, pause } from "./dom.js";
import { t } from "./words.js";

const DRAG_PX = 6;
const REMIND_MS = 1000; // the companion takes back a hand that it has not heard from
const SETTLE_MS = 120; // for the stream to catch up with a drop
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** How far a point is from an element's box; nought inside it. */
function gap(element, [x, y]) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

const least = (items, cost) => items.reduce((a, b) => (cost(b) < cost(a) ? b : a), items[0]);

/**
 * `over(load, place)` hears where the piece is, `drop(load, place)` where it lands (null if
 * nowhere), and `settled()` when the board may be drawn again. `load` is the piece's data set.
 */
export function enableCarrying(board, { over = () => {}, drop, settled }) {
  const places = () => [...board.querySelectorAll("[data-place]")];
  let hold = null;
  let unsettled = 0;

  function placeAt(point) {
    const nearest = least(places(), (place) => gap(place, point));
    return gap(nearest, point) < 16 ? nearest : null;
  }

  function pickUp(piece) {
    const load = { ...piece.dataset };
    hold = { piece, load, place: null, last: load.at };
    hold.reminder = setInterval(() => over(load, hold.last), REMIND_MS);
    unsettled++;
    piece.classList.add("carried");
    hover(board.querySelector(`[data-place="${load.at}"]`));
  }

  function hover(place) {
    if (place === hold.place) return;
    hold.place?.classList.remove("target");
    hold.place = place;
    if (!place) return;
    place.classList.add("target");
    hold.last = place.dataset.place;
    byId("announcer").textContent = t("Over {place}", { place: place.ariaLabel });
    over(hold.load, hold.last);
  }

  function follow([x, y]) {
    const { left, top } = board.getBoundingClientRect();
    const unit = parseFloat(getComputedStyle(board).fontSize);
    hold.piece.style.setProperty("--x", (x - left) / unit);
    hold.piece.style.setProperty("--y", (y - top) / unit);
  }

  async function putDown(place) {
    const { piece, load, reminder } = hold;
    if (place) follow(centre(place));
    hover(null);
    hold = null;
    clearInterval(reminder);
    piece.classList.remove("carried");
    piece.dataset.at = place?.dataset.place ?? load.at;
    const waiting = drop(load, place?.dataset.place ?? null);
    if (waiting) await waiting.then(() => pause(SETTLE_MS));
    if (--unsettled === 0) settled();
  }

  function step([dx, dy]) {
    const [x, y] = centre(hold.piece);
    const along = (place) => (centre(place)[0] - x) * dx + (centre(place)[1] - y) * dy;
    const across = (place) => Math.abs((centre(place)[0] - x) * dy + (centre(place)[1] - y) * dx);
    const ahead = places().filter((place) => place !== hold.place && along(place) > DRAG_PX);
    const inLine = (place) => gap(place, [x + dx * along(place), y + dy * along(place)]) === 0;
    const place = least(ahead, (each) => along(each) + (inLine(each) ? 0 : 4 * across(each)));
    if (!place) return;
    follow(centre(place));
    hover(place);
  }

  board.addEventListener("pointerdown", (event) => {
    const piece = event.target.closest("[data-piece]");
    if (event.button !== 0 || !event.isPrimary || !(hold || piece)) return;
    const secondTap = Boolean(hold);
    if (!hold) pickUp(piece);
    Object.assign(hold, { from: [event.clientX, event.clientY], dragged: secondTap });
    board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", ({ clientX: x, clientY: y, isPrimary }) => {
    if (!hold?.from || !isPrimary) return;
    hold.dragged ||= Math.hypot(x - hold.from[0], y - hold.from[1]) > DRAG_PX;
    if (!hold.dragged) return;
    follow([x, y]);
    hover(placeAt([x, y]));
  });
  board.addEventListener("pointerup", ({ clientX: x, clientY: y, isPrimary }) => {
    if (!hold?.from || !isPrimary) return;
    if (hold.dragged) putDown(placeAt([x, y]));
    else hold.from = null; // a tap: it stays in the hand until the next
  });
  board.addEventListener("pointercancel", () => hold && putDown(null));
  board.addEventListener("focusout", ({ target }) => {
    if (hold?.piece === target && !hold.from) putDown(null);
  });
  board.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 || !target.matches("[data-piece]")) return; // pointers are dealt with above
    if (hold) putDown(hold.place);
    else pickUp(target);
  });
  board.addEventListener("keydown", (event) => {
    if (!hold || !(event.key in ARROWS || event.key === "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") putDown(null);
    else step(ARROWS[event.key]);
  });

  return { isBusy: () => unsettled > 0 };
}
