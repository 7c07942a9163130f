// The page's words in the chosen language. Each line's key in the catalogue is its English.

import catalogue from "../catalogue.js";

const PLURALS = ["zero", "one", "two", "few", "many", "other"];
const SLOT = /\{(\w+)(?::(\w+))?\}/g; // {seal}, or a term's form, as in {seal:en}
const WORDED_ATTRIBUTES = ["aria-label", "title", "placeholder"];
let language = "en";

/** Becomes a string only when it is shown, and again whenever the language changes. */
export class Words {
  constructor(inForm) {
    this.inForm = inForm;
  }

  toString() {
    return this.inForm();
  }

  toJSON() {
    return this.inForm();
  }
}

const lines = () => catalogue.books[language].lines;

const filled = (wording, values) =>
  wording.replace(SLOT, (_, name, form) => values[name]?.inForm?.(form) ?? values[name]);

/** t("{name} goes first.", { name }). The wording must be a literal, and a whole sentence. */
export const t = (wording, values = {}) =>
  new Words(() => filled(lines()[wording]?.[0] ?? wording, values));

/** tn("{count} win", "{count} wins", { count }) */
export const tn = (one, other, values) =>
  new Words(() => {
    const rules = new Intl.PluralRules(language);
    const kinds = PLURALS.filter((kind) => rules.resolvedOptions().pluralCategories.includes(kind));
    const forms = lines()[one] ?? [one, other];
    return filled(forms[kinds.indexOf(rules.select(values.count))] ?? forms.at(-1), values);
  });

/** A colour, an animal or a face of the die, as the voice words it. */
export const term = (key) =>
  new Words((form) => {
    const forms = catalogue.books[language].terms[key];
    return forms?.[form] ?? forms?.plain ?? key;
  });

export const capital = (words) =>
  new Words(() => String(words).replace(/^./, (letter) => letter.toUpperCase()));

export const joined = (parts, by) => new Words(() => parts.join(by));

export const allOf = (parts) =>
  new Words(() => new Intl.ListFormat(language).format(parts.map(String)));

export const distinct = (parts) => [...new Map(parts.map((part) => [`${part}`, part])).values()];

/** In the browser's own region, if that speaks the language. */
export const dated = (date, style) =>
  new Words(() => {
    const locale = navigator.languages.find((each) => each.startsWith(language)) ?? language;
    return new Intl.DateTimeFormat(locale, style).format(date);
  });

// What each node says, by property. A node may be out of the document, as in a draft.
const written = new WeakMap();
const nodes = new Set();
const departed = new FinalizationRegistry((reference) => nodes.delete(reference));

function put(node, property, value) {
  if (property.includes("-") || property === "role") node.setAttribute(property, value);
  else node[property] = value;
}

/** Sets a property or an attribute. If it is set to Words, it follows the language from then on. */
export function write(node, value, property = "textContent") {
  put(node, property, value);
  if (!(value instanceof Words)) {
    written.get(node)?.delete(property);
    return node;
  }
  if (!written.has(node)) {
    const reference = new WeakRef(node);
    nodes.add(reference);
    departed.register(node, reference);
    written.set(node, new Map());
  }
  written.get(node).set(property, value);
  return node;
}

export function setLanguage(chosen) {
  if (chosen === language || !(chosen in catalogue.books)) return;
  document.documentElement.lang = language = chosen;
  for (const node of [...nodes].map((reference) => reference.deref())) {
    for (const [property, words] of written.get(node) ?? []) put(node, property, words);
  }
  document.dispatchEvent(new Event("language-changed"));
}

/** Every word of index.html is a line of the catalogue, unless it is under translate="no". */
function adopt(element) {
  if (element.translate === false) return;
  for (const name of WORDED_ATTRIBUTES) {
    if (element.hasAttribute(name)) write(element, t(element.getAttribute(name)), name);
  }
  for (const node of element.childNodes) {
    if (node instanceof Element) adopt(node);
    else if (node instanceof Text && node.data.trim()) write(node, t(node.data.trim()));
  }
}

adopt(document.documentElement);
setLanguage(catalogue.chosen);
