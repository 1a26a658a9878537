// Keeps the sidebar and the chosen view in step with the console's process.

import { activityView } from "./activity.js";
import { get, signIn } from "./api.js";
import { approvalsView } from "./approvals.js";
import { changeDetector, el, empty, fill, messageOf, part, prose } from "./dom.js";
import { tabList, tabView } from "./tabs.js";
import { tokensView } from "./tokens.js";

const POLL_MILLISECONDS = 500;

/** @type {import("./api.js").Overview | undefined} */
let overview;
/** @type {{ route: string, view: import("./api.js").View } | undefined} */
let shown;
const sidebarChanged = changeDetector();

/** @param {string} route @param {import("./api.js").Overview} now */
function viewOf(route, now) {
  if (route === "#approvals") return approvalsView();
  if (route === "#tokens") return tokensView();
  if (!route.startsWith("#tab/")) return activityView();
  const tab = now.tabs.find(({ id }) => route === `#tab/${id}`);
  return tab ? tabView(tab, now.connections) : { element: empty("This tab is closed", "Choose another on the left.") };
}

/** @param {import("./api.js").Overview} now */
async function draw(now) {
  const route = location.hash || "#activity";
  if (shown?.route !== route) {
    shown = { route, view: viewOf(route, now) };
    fill(part("view"), shown.view.element);
  }
  const waiting = now.approvals.length;
  if (sidebarChanged([now.tabs.map(({ id }) => id).sort(), now.server, waiting])) {
    fill(part("tabs"), ...tabList(now));
    fill(part("waiting"), waiting > 0 && String(waiting));
    fill(part("server"), el("span", now.server ? "dot on" : "dot"), now.server ?? "No HTTP server is running");
    document.title = waiting ? `(${waiting}) tablepro-mcp` : "tablepro-mcp";
  }
  for (const link of document.querySelectorAll("a")) link.ariaCurrent = link.hash === route ? "page" : null;
  await shown.view.update?.(now);
}

/** Goes to a question or a tab that has just come up, unless the person is in the middle of something.
 * @param {import("./api.js").Overview} now @param {import("./api.js").Overview | undefined} before */
function follow(now, before) {
  const isBusy = document.activeElement?.matches("input, select, textarea") || document.querySelector(".keep-open");
  const active = now.tabs.find((tab) => tab.active);
  const wasActive = before?.tabs.find((tab) => tab.active);
  if (isBusy || (!before && location.hash)) return;
  if (now.approvals.some(({ id }) => !before?.approvals.some((old) => old.id === id))) {
    location.hash = "#approvals";
  } else if (before && active && active.id !== wasActive?.id && now.approvals.length === 0) {
    // Closing a tab makes another active, and so does choosing one here. Neither is news.
    const isNews = now.tabs.length >= before.tabs.length && active.id !== sessionStorage.getItem("focused");
    if (isNews) location.hash = `#tab/${active.id}`;
  }
}

/** @param {() => Promise<void>} step */
async function reporting(step) {
  try {
    await step();
    part("trouble").hidden = true;
  } catch (error) {
    fill(part("trouble"), prose(messageOf(error)));
    part("trouble").hidden = false;
  }
}

async function poll() {
  const now = await get("overview");
  follow(now, overview);
  await draw((overview = now));
}

addEventListener("hashchange", () =>
  reporting(async () => {
    await signIn();
    if (overview) await draw(overview);
  }),
);
await reporting(signIn);
for (;;) {
  await reporting(poll);
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}
