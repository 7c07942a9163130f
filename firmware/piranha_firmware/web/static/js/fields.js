// Form fields for house rules. Each `read` returns the rules that its field sets.

import { el, times } from "./dom.js";
import { capital, t, term } from "./words.js";

const MAX_SAME_FACE = 6;

const numberInput = (value, min, max) =>
  el("input", { type: "number", required: true, min, max, value });

export function numberField(label, value, max, toRules) {
  const input = numberInput(value, 1, max);
  return { element: el("label", {}, label, input), read: () => toRules(input.valueAsNumber) };
}

export function switchField(label, name, rules) {
  const input = el("input", { type: "checkbox", checked: rules[name] });
  return { element: el("label", {}, label, input), read: () => ({ [name]: input.checked }) };
}

export function dieField(faces, die, faceName = term) {
  const counts = faces.map((face) => die.filter((each) => each === face).length);
  const inputs = counts.map((count) => numberInput(count, 0, Math.max(MAX_SAME_FACE, count)));
  const labels = faces.map((face, n) => el("label", {}, capital(faceName(face)), " ×", inputs[n]));
  return {
    element: el("fieldset.row", {}, el("legend", {}, t("Faces of the die")), ...labels),
    read: () => ({ die: faces.flatMap((face, n) => times(inputs[n].valueAsNumber, () => face)) }),
  };
}
