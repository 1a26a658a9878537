// The live activity log, with its filters and the count of deprecated uses.

import { connectionName, get } from "./api.js";
import { button, changeDetector, el, empty, fill, heading, prose, select, table, time } from "./dom.js";

/**
 * @typedef {{ id: number, time: string, level: string, action: string, outcome: string, client: string | null,
 *   token: string | null, subject: string | null, details: string | null, deprecated: string | null }} Entry
 * @typedef {{ surface: string, client: string | null, uses: number, last_use: string }} Use
 */

const PAGE = 200;
const CATEGORIES = ["tool", "query", "resource", "link", "auth", "access", "admin"];
const OUTCOMES = ["success", "denied", "error", "rateLimited", "cancelled"];

/** @returns {import("./api.js").View} */
export function activityView() {
  const text = el("input", { type: "search", placeholder: "Search actions, clients and SQL", ariaLabel: "Search" });
  const category = filter("Category", "All categories", CATEGORIES);
  const outcome = filter("Outcome", "All outcomes", OUTCOMES);
  const deprecated = el("input", { type: "checkbox" });
  const filters = el("div", "filters", text, category, outcome, el("label", {}, deprecated, "Deprecated only"));
  const [warnings, report, rows] = [el("div"), el("div"), el("tbody")];
  const nothing = empty("No activity to show", "Calls, queries, sign-ins and refusals appear here as they happen.");
  const usesChanged = changeDetector();

  /** @type {import("./api.js").Connections} */
  let known = [];
  /** What is listed. New filters start a new one, so a late reply for the old ones is ignored. */
  let listing = { newest: 0, room: PAGE };
  /** @param {object} range @returns {Promise<Entry[]>} */
  const read = (range) =>
    get("activity", {
      limit: PAGE,
      text: text.value,
      category: category.value,
      outcome: outcome.value,
      deprecated: deprecated.checked,
      ...range,
    });

  const older = button("Show older entries", "more", report, async () => {
    const asked = listing;
    const entries = await read({ before: rows.lastElementChild?.getAttribute("data-id") });
    if (asked !== listing) return;
    listing.room += entries.length;
    rows.append(...entries.map((entry) => row(entry, known)));
    older.hidden = entries.length < PAGE;
  });
  older.hidden = true;

  async function catchUp() {
    const [asked, after] = [listing, listing.newest];
    let entries = await read(after ? { after } : {});
    // More than a page has come at once, so start again from the newest.
    const isFresh = !after || entries.length === PAGE;
    if (after && isFresh) entries = await read({});
    if (asked !== listing || after !== listing.newest) return;
    if (isFresh) {
      fill(rows);
      older.hidden = entries.length < PAGE;
    }
    rows.prepend(...entries.map((entry) => row(entry, known, !isFresh)));
    listing.newest = entries[0]?.id ?? after;
    while (rows.childElementCount > listing.room) {
      rows.lastElementChild?.remove();
      older.hidden = false;
    }
    nothing.hidden = rows.childElementCount > 0;
  }

  filters.oninput = () => {
    listing = { newest: 0, room: PAGE };
    // The next poll tries again, and reports a failure.
    catchUp().catch(() => {});
  };
  nothing.hidden = true;
  const sheet = el("div", "sheet", table(["Time", "Outcome", "Action", "Who", "Details"], rows, "log"), nothing, older);

  return {
    element: el(
      "section",
      {},
      heading("Activity", "Live, from every server that shares this home folder."),
      warnings,
      filters,
      report,
      sheet,
    ),
    async update({ connections }) {
      known = connections;
      await catchUp();
      const uses = await get("deprecations");
      if (usesChanged(uses)) fill(warnings, uses.length > 0 && deprecations(uses));
    },
  };
}

/** @param {string} label @param {string} any @param {string[]} values */
function filter(label, any, values) {
  const choices = values.map((value) => /** @type {[string, string]} */ ([value, value]));
  return Object.assign(select([["", any], ...choices]), { ariaLabel: label });
}

/** @param {Entry} entry @param {import("./api.js").Connections} known */
function row(entry, known, isNew = false) {
  const named = entry.subject?.replace(/\{\?.*/, "");
  const subject = named && !entry.action.endsWith(named) && connectionName(known, named);
  const details = (entry.details ?? "").replace(/(?<=\(connection )[\dA-F-]{36}/, (id) => connectionName(known, id));
  const pill = entry.deprecated ? "deprecated" : entry.outcome;
  const cells = [
    [time(entry.time)],
    [el("span", `pill ${pill}`, pill)],
    [el("code", {}, entry.action)],
    [
      entry.token ?? entry.client,
      entry.token && entry.client && entry.token !== entry.client && el("span", "aside", entry.client),
    ],
    [
      subject && el("span", "subject", subject),
      entry.deprecated ? prose(details) : el(entry.action === "query.executed" ? "code" : "span", {}, details),
    ],
  ];
  const element = el("tr", entry.deprecated ? "deprecated" : "", ...cells.map((cell) => el("td", {}, ...cell)));
  element.classList.toggle("new", isNew);
  element.dataset.id = String(entry.id);
  return element;
}

/** @param {Use[]} uses */
function deprecations(uses) {
  const line = (/** @type {Use} */ { surface, client, uses: count, last_use }) =>
    el(
      "li",
      {},
      el("code", {}, surface),
      ` by ${client ?? "an unnamed client"}, ${count === 1 ? "once" : `${count} times`}, last at `,
      time(last_use),
    );
  return el("div", "banner warn", el("strong", {}, "Deprecated, and still in use"), el("ul", {}, ...uses.map(line)));
}
