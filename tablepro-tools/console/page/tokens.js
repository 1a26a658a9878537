// The tokens of HTTP clients: the list, and the form for a new one.

import { connectionName, post } from "./api.js";
import { button, changeDetector, el, empty, field, fill, heading, table, time } from "./dom.js";
import { SCOPES, termsForm } from "./terms.js";

/** @returns {import("./api.js").View} */
export function tokensView() {
  const [panel, report, list] = [el("div"), el("div"), el("div")];
  const listChanged = changeDetector();
  /** @type {import("./api.js").Connections} */
  let known = [];
  const add = button("New token", "primary", report, () => {
    fill(panel, creation(known, panel));
    panel.querySelector("input")?.focus();
  });

  return {
    element: el(
      "section",
      {},
      heading("Tokens", "An HTTP client needs one. Only its hash is stored.", add),
      panel,
      report,
      list,
    ),
    update({ tokens, connections }) {
      known = connections;
      if (!listChanged([tokens, connections])) return;
      const rows = el("tbody", {}, ...tokens.map((token) => row(token, connections, report)));
      const headings = ["Name", "Status", "Scope", "Connections", "Last used", "Expires", ""];
      const none = empty("No tokens yet", "Create one here, or let a client pair itself.");
      fill(list, tokens.length ? el("div", "sheet", table(headings, rows, "tokens")) : none);
    },
  };
}

/** @param {import("./api.js").Token} token @param {import("./api.js").Connections} known @param {Element} report */
function row({ id, name, prefix, status, scope, connections, last_used, expires }, known, report) {
  const revoke = () =>
    confirm(`Revoke ${name}? Its client is cut off at once, for good.`) && post(`tokens/${id}/revoke`);
  const action =
    status === "active"
      ? button("Revoke", "small danger", report, revoke)
      : button("Delete", "small", report, () => post(`tokens/${id}/delete`));
  const cells = [
    el("div", {}, el("strong", {}, name), el("code", "under", `${prefix}…`)),
    el("span", `pill ${status}`, status),
    SCOPES.find(([value]) => value === scope)?.[1],
    connections?.map((connection) => connectionName(known, connection)).join(", ") ?? "All",
    last_used ? time(last_used) : "Never",
    expires ? time(expires) : "Never",
    action,
  ];
  return el("tr", status, ...cells.map((cell) => el("td", {}, cell)));
}

/** @param {import("./api.js").Connections} known @param {Element} panel */
function creation(known, panel) {
  const [name, report] = [el("input", { maxLength: 100, placeholder: "The client that will use it" }), el("div")];
  const form = termsForm({ scope: "readOnly", connections: null, seconds: null }, known);
  const create = button("Create", "primary", report, async () => {
    const { token } = await post("tokens", { name: name.value, terms: form.read() });
    fill(panel, revelation(token, panel));
  });
  name.onkeydown = ({ key }) => void (key === "Enter" && create.click());
  const actions = el(
    "div",
    "row actions",
    el("p"),
    button("Cancel", "", report, () => fill(panel)),
    create,
  );
  return el("div", "card keep-open", el("h2", {}, "New token"), field("Name", name), form.element, report, actions);
}

/** @param {string} token @param {Element} panel */
function revelation(token, panel) {
  const report = el("div");
  const copy = button("Copy", "primary", report, async () => {
    await navigator.clipboard.writeText(token);
    copy.textContent = "Copied";
  });
  const actions = el(
    "div",
    "row actions",
    el("p", {}, "It cannot be shown again."),
    button("Done", "", report, () => fill(panel)),
    copy,
  );
  return el("div", "card keep-open", el("h2", {}, "Copy the token now"), el("pre", "secret", token), report, actions);
}
