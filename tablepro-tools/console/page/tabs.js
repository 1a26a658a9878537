// The tabs that tools and links open: a table's rows, and a query that waits for a person to run it.

import { connectionName, get, post } from "./api.js";
import { button, el, empty, failure, fill, heading, table } from "./dom.js";

/**
 * @typedef {import("./api.js").Tab} Tab
 * @typedef {{ columns: string[], rows: (string | null)[][], more: boolean, rows_affected: number, milliseconds: number }} Grid
 * @typedef {{ sort?: number, descending?: boolean }} Order
 */

/** How much of a value is drawn until its cell is clicked. */
const CELL_CHARACTERS = 200;
/** Edits of query tabs, kept while the person looks elsewhere. @type {Map<string, string>} */
const drafts = new Map();

/** The sidebar's links, by connection. @param {import("./api.js").Overview} overview */
export function tabList({ tabs, connections }) {
  if (tabs.length === 0)
    return [el("h2", {}, "Tabs"), el("p", {}, "Tables and queries that a client or a link opens appear here.")];
  const byName = [...tabs].sort((a, b) => a.title.localeCompare(b.title) || a.id.localeCompare(b.id));
  return connections.flatMap(([id, name]) => {
    const link = (/** @type {Tab} */ tab) =>
      el(
        "a",
        { href: `#tab/${tab.id}`, className: tab.kind, title: tab.detail },
        el("span", {}, tab.kind === "query" ? tab.detail || tab.title : tab.title),
      );
    const links = byName.filter((tab) => tab.connection === id).map(link);
    return links.length ? [el("h2", {}, name), ...links] : [];
  });
}

/** @param {Tab} tab @param {import("./api.js").Connections} connections @returns {import("./api.js").View} */
export function tabView(tab, connections) {
  const [report, body] = [el("div"), el("div", "tab")];
  const place = [connectionName(connections, tab.connection), tab.kind === "table" && tab.detail]
    .filter(Boolean)
    .join(" › ");
  const close = button("Close tab", "", report, async () => {
    await post(`tabs/${tab.id}/close`);
    location.hash = "#activity";
  });
  sessionStorage.setItem("focused", tab.id);
  post(`tabs/${tab.id}/focus`).then(
    (content) => (tab.kind === "table" ? showTable(tab, body) : showQuery(tab, content.sql, body)),
    (error) => fill(report, failure(error)),
  );
  return { element: el("section", "full", heading(tab.title, place, close), report, body) };
}

/** @param {Tab} tab @param {Element} body */
function showTable(tab, body) {
  let requests = 0;
  /** @param {number[]} offsets of this page and those before it, since wide rows make a page short @param {Order} order */
  async function show(offsets, order) {
    const [offset, request] = [offsets.at(-1) ?? 0, ++requests];
    /** @param {string} label @param {number[]} to */
    const pager = (label, to, disabled = false) =>
      el("button", { className: "small", disabled, onclick: () => show(to, order) }, label);
    try {
      /** @type {Grid} */
      const page = await get(`tabs/${tab.id}/rows`, { offset, ...order });
      if (request !== requests) return;
      const end = offset + page.rows.length;
      const sortBy = (/** @type {number} */ sort) =>
        show([0], { sort, descending: order.sort === sort && !order.descending });
      const range = page.rows.length
        ? `Rows ${(offset + 1).toLocaleString()} to ${end.toLocaleString()}`
        : page.more
          ? "The next row is too large to show"
          : "No rows";
      const pagers = [
        pager("Refresh", offsets),
        pager("Previous", offsets.slice(0, -1), offset === 0),
        pager("Next", [...offsets, Math.max(end, offset + 1)], !page.more),
      ];
      fill(
        body,
        grid(page, offset, order, sortBy),
        el("div", "row status", el("p", {}, `${range} · ${duration(page)}`), ...pagers),
      );
    } catch (error) {
      if (request === requests)
        fill(body, failure(error), el("div", {}, el("button", { onclick: () => show([0], {}) }, "Start again")));
    }
  }
  fill(body, empty("Loading…", ""));
  return show([0], {});
}

/** @param {Tab} tab @param {string} sql @param {Element} body */
function showQuery(tab, sql, body) {
  const editor = el("textarea", {
    value: drafts.get(tab.id) ?? sql,
    spellcheck: false,
    ariaLabel: "SQL",
    placeholder: "SELECT …",
  });
  const [report, result] = [el("div"), el("div", "tab", empty("Not run yet", "Nothing runs until you press Run."))];
  const run = button("Run", "primary", report, async () => {
    const text = editor.value;
    const send = (/** @type {boolean} */ confirmed) => post(`tabs/${tab.id}/run`, { sql: text, confirmed });
    fill(result);
    let reply = await send(false);
    if (reply.confirm) {
      const effect = reply.confirm === "destructive" ? "destroys data, and cannot be undone" : "changes the database";
      if (!confirm(`This statement ${effect}. Run it?`)) return;
      reply = await send(true);
    }
    const [count, noun] = reply.columns.length ? [reply.rows.length, ""] : [reply.rows_affected, " changed"];
    const summary = `${reply.more ? "The first " : ""}${count.toLocaleString()} ${count === 1 ? "row" : "rows"}${noun} · ${duration(reply)}`;
    fill(result, reply.columns.length > 0 && grid(reply, 0), el("div", "row status", el("p", {}, summary)));
  });
  editor.oninput = () => drafts.set(tab.id, editor.value);
  editor.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && run.click());
  const hint = sql
    ? "This SQL came from a link. Read it before you run it."
    : "One statement at a time. Ctrl+Enter runs it.";
  fill(body, el("div", "card editor", editor, el("div", "row", el("p", {}, hint), run)), report, result);
}

/** @param {Grid} page @param {number} offset @param {Order} [order] @param {(column: number) => unknown} [sortBy] */
function grid({ columns, rows }, offset, order = {}, sortBy) {
  const isNumeric = columns.map(
    (_, at) => rows.some((row) => row[at] !== null) && rows.every((row) => /^(-?\d+(\.\d+)?)?$/.test(row[at] ?? "")),
  );
  const headings = columns.map((name, at) => {
    const arrow = order.sort === at && el("span", "arrow", order.descending ? "↓" : "↑");
    const className = isNumeric[at] ? "number" : "";
    return sortBy
      ? el("button", { className, title: "Sort", onclick: () => sortBy(at) }, name, arrow)
      : el("div", className, name);
  });
  const line = (/** @type {(string | null)[]} */ row, /** @type {number} */ index) =>
    el(
      "tr",
      {},
      el("td", "ordinal", String(offset + index + 1)),
      ...row.map((value, at) => cell(value, isNumeric[at])),
    );
  return el("div", "sheet", table(["", ...headings], el("tbody", {}, ...rows.map(line)), "grid"));
}

/** @param {string | null} value @param {boolean} isNumeric */
function cell(value, isNumeric) {
  const element = el(
    "td",
    isNumeric ? "number" : "",
    value === null ? el("span", "null", "NULL") : value.slice(0, CELL_CHARACTERS),
  );
  element.onclick = () => {
    if (value && element.classList.replace("short", "whole")) element.textContent = value;
  };
  element.classList.add("short");
  return element;
}

/** @param {Grid} page */
function duration({ milliseconds }) {
  return `${milliseconds.toLocaleString([], { maximumFractionDigits: milliseconds < 10 ? 1 : 0 })} ms`;
}
