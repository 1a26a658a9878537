// The form for what a token allows, which pairing and the tokens view share.

import { connectionName } from "./api.js";
import { el, field, select } from "./dom.js";

/** @type {[string, string][]} */
export const SCOPES = [
  ["readOnly", "Read only"],
  ["readWrite", "Read and write"],
  ["fullAccess", "Full access"],
];

/** @type {[string, string][]} */
const LIFETIMES = [1, 7, 30, 90].map((days) => [String(days * 86400), days === 1 ? "In 1 day" : `In ${days} days`]);

/** @param {import("./api.js").Terms} terms @param {import("./api.js").Connections} known */
export function termsForm(terms, known) {
  const scope = select(SCOPES, terms.scope);
  const lifetime = select([["", "Never"], ...LIFETIMES]);
  const reach = select(
    [
      ["all", "All connections"],
      ["some", "Only those ticked"],
    ],
    terms.connections ? "some" : "all",
  );
  const ids = new Set([...known.map(([id]) => id), ...(terms.connections ?? [])]);
  const boxes = [...ids].map((value) =>
    el("input", { type: "checkbox", value, checked: !!terms.connections?.includes(value) }),
  );
  const choices = el("div", "choices", ...boxes.map((box) => el("label", {}, box, connectionName(known, box.value))));
  reach.onchange = () => (choices.hidden = reach.value === "all");
  choices.hidden = !terms.connections;

  return {
    element: el(
      "div",
      "terms",
      field("Scope", scope),
      field("Connections", reach),
      field("Expires", lifetime),
      choices,
    ),
    /** @returns {import("./api.js").Terms} */
    read() {
      const connections = reach.value === "all" ? null : boxes.filter((box) => box.checked).map((box) => box.value);
      if (connections?.length === 0) throw new Error("Tick at least one connection.");
      return { scope: scope.value, connections, seconds: lifetime.value ? Number(lifetime.value) : null };
    },
  };
}
