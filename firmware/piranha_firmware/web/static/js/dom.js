// Building blocks. Text only ever enters the page as text nodes.

import { Words, write } from "./words.js";

const DOUBLE_CLICK_MS = 600;

export const byId = (id) => document.getElementById(id);

const asNode = (child) => (child instanceof Words ? write(new Text(), child) : child);

/** el("button.go", {onclick, "aria-label": "…", "--x": 2}, ...children) */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("--")) element.style.setProperty(key, value);
    else write(element, value, key);
  }
  element.append(...children.filter((child) => child || child === 0).map(asNode));
  return element;
}

export function art(name, className = "art") {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `art.svg#${name}`);
  svg.append(use);
  return svg;
}

const shown = new WeakMap();

/** Rebuilds the children only when `facts` have changed, which keeps focus and animations. */
export function fill(element, facts, build) {
  const key = JSON.stringify(facts);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...build().filter(Boolean).map(asNode));
}

export function replay(element, className) {
  element.classList.remove(className);
  void element.offsetWidth; // a reflow in between restarts the animation
  element.classList.add(className);
}

export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export const times = (count, build) => Array.from({ length: count }, (_, index) => build(index));

export function complain(reason) {
  // A dialog that opens over another comes after it in the page.
  const place = [...document.querySelectorAll("dialog[open] .problem")].at(-1) ?? byId("toast");
  write(place, reason);
  replay(place, "fresh");
}

export function openDialog(id) {
  write(byId(id).querySelector(".problem"), "");
  byId(id).showModal();
}

export function switchToDialog(id) {
  for (const other of document.querySelectorAll("dialog[open]")) other.close();
  openDialog(id);
}

/** Asks before something that cannot be taken back. `yes` and `no` label the two answers. */
export function makeSure(question, yes, no) {
  const dialog = byId("sure");
  write(byId("sure-question"), question);
  write(byId("sure-yes"), yes);
  write(byId("sure-no"), no);
  dialog.returnValue = "";
  // The second half of a double click may land where the "yes" has just come up.
  byId("sure-yes").disabled = true;
  setTimeout(() => (byId("sure-yes").disabled = false), DOUBLE_CLICK_MS);
  dialog.showModal();
  return new Promise((done) => (dialog.onclose = () => done(dialog.returnValue === "yes")));
}

// The companion's reasons arrive in one language, and cannot follow a change.
document.addEventListener("language-changed", () => {
  for (const place of document.querySelectorAll(".problem, #toast")) write(place, "");
});
