// Builds the page's elements. A string is only ever a text node or a property, so it never becomes markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} [properties] or just its class
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @param {string} id of an element in index.html */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} title @param {string} explanation @param {Child[]} actions */
export function heading(title, explanation, ...actions) {
  return el("header", {}, el("div", {}, el("h1", {}, title), el("p", {}, explanation)), ...actions);
}

/** @param {string} title @param {string} advice */
export function empty(title, advice) {
  return el("div", "empty", el("strong", {}, title), el("p", {}, advice));
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  control.ariaLabel = label;
  return el("label", "field", el("span", {}, label), control);
}

/** @param {[string, string][]} choices each a value and its label @param {string} [chosen] */
export function select(choices, chosen) {
  return el(
    "select",
    {},
    ...choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );
}

/** @param {Child[]} headings @param {HTMLElement} body @param {string} className */
export function table(headings, body, className) {
  const head = el("thead", {}, el("tr", {}, ...headings.map((label) => el("th", { scope: "col" }, label))));
  return el("table", className, head, body);
}

/** The server's own words, with what it put between backticks shown as code. @param {string} text */
export function prose(text) {
  return el("span", {}, ...text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? el("code", {}, piece) : piece)));
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function failure(error) {
  return el("div", { className: "banner bad", role: "alert" }, messageOf(error));
}

/**
 * A button that is disabled while its action runs, and shows a failure in `report`.
 * @param {string} label @param {string} className @param {Element} report @param {() => unknown} action
 */
export function button(label, className, report, action) {
  const element = el("button", { type: "button", className }, label);
  element.onclick = async () => {
    element.disabled = true;
    fill(report);
    try {
      await action();
    } catch (error) {
      fill(report, failure(error));
    }
    element.disabled = false;
  };
  return element;
}

/** A time of day if it is today, and otherwise with its date. @param {string} iso */
export function time(iso) {
  const date = new Date(iso);
  const isToday = date.toDateString() === new Date().toDateString();
  const text = date.toLocaleString([], isToday ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" });
  return el("time", { dateTime: iso, title: iso }, text);
}

/** Makes a function that says whether a value differs from the last that it was given, to spare needless drawing. */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown} */ value) => last !== (last = JSON.stringify(value));
}
