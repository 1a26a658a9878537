// The questions that wait for a person.

import { post } from "./api.js";
import { button, changeDetector, el, empty, heading } from "./dom.js";
import { termsForm } from "./terms.js";

/** How long the buttons rest after the list moves, so that a click meant for one question cannot land on another. */
const REST_MILLISECONDS = 500;

/** @returns {import("./api.js").View} */
export function approvalsView() {
  /** @type {Map<string, ReturnType<typeof card>>} */
  const cards = new Map();
  const list = el("fieldset", "cards");
  const nothing = empty("Nothing is waiting", "A request appears here when a client or a link needs your yes.");
  const listChanged = changeDetector();
  let resting = 0;

  return {
    element: el("section", {}, heading("Approvals", "Clients and links wait here for your answer."), nothing, list),
    update({ approvals }) {
      // Cards are kept, not redrawn, since one may hold a half-made choice.
      for (const [id, { element }] of cards) {
        if (approvals.every((approval) => approval.id !== id) && cards.delete(id)) element.remove();
      }
      for (const approval of approvals) {
        const shown = cards.get(approval.id) ?? card(approval);
        if (!cards.has(approval.id)) list.append(shown.element);
        cards.set(approval.id, shown);
        shown.tick();
      }
      nothing.hidden = approvals.length > 0;
      if (listChanged([...cards.keys()])) {
        list.disabled = true;
        clearTimeout(resting);
        resting = window.setTimeout(() => (list.disabled = false), REST_MILLISECONDS);
      }
    },
  };
}

/** @param {import("./api.js").Approval} approval */
function card({ id, deadline, title, facts, sql, note, offer }) {
  const [clock, report] = [el("span", "clock"), el("div")];
  const form = offer && termsForm(offer.terms, offer.known);
  const element = el(
    "article",
    "card question",
    el("div", "row", el("h2", {}, title), clock),
    el("dl", {}, ...facts.flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, value)])),
    // It is never cut or scrolled: the end of a statement matters as much as its start.
    sql && el("pre", {}, sql),
    form?.element,
    report,
    el(
      "div",
      "row actions",
      el("p", {}, note),
      button("Deny", "", report, () => post(`approvals/${id}`, { approved: false })),
      button("Approve", "primary", report, () => post(`approvals/${id}`, { approved: true, terms: form?.read() })),
    ),
  );
  const tick = () => {
    const seconds = Math.max(0, Math.round((deadline - Date.now()) / 1000));
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
  };
  return { element, tick };
}
