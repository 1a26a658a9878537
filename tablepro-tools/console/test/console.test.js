// The console in real Chromium, beside a real server. With SCREENSHOTS=FOLDER, each view is also saved there.

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";

import { chromium } from "playwright-core";

import { Machine, connect } from "./machine.js";

const MARKUP = `<img src=x onerror="document.title='run'">`;
const ORDERS = [
  "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT, status TEXT, total TEXT, placed TEXT, note TEXT)",
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 250)
   INSERT INTO orders SELECT i, '["Ada Okafor", "Émile Roy", "Mei Tanaka", "Ravi Nair", "Zofia Kowal"]' ->> (i % 5),
     iif(i % 3, 'shipped', 'open'), printf('%.2f', i * 7919 % 50000 / 100.0), date('2026-01-01', i || ' days'),
     iif(i % 4, NULL, 'Leave it with the neighbour at number ' || i || ' if no one answers the door, and ring twice') FROM n`,
];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(() => browser.close());

/** @type {Machine} */
let machine;
/** @type {import("playwright-core").Page} */
let page;
/** @type {Error[]} */
let faults;
let [server, address, shop] = ["", "", ""];

beforeEach(async () => {
  machine = new Machine();
  shop = await machine.save("Shop", "--write", "--ai-policy", "alwaysAllow");
  await machine.sql("Shop.db", ...ORDERS);
  server = await machine.start("stderr", "serve", "--http", "0");
  address = await machine.start("stdout", "console");
  page = await browser.newPage({ viewport: { width: 1280, height: 760 }, locale: "en-GB" });
  faults = [];
  page.on("pageerror", (error) => faults.push(error));
  await page.goto(address);
  await page.getByText(server).waitFor();
});

afterEach(async () => {
  await page.close();
  await machine.stop();
  assert.deepEqual(faults, []);
});

/** @param {string} name */
async function screenshot(name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), animations: "disabled" });
  }
}

/** @param {string} name */
const button = (name) => page.getByRole("button", { name, exact: true });
/** @param {string} name */
const go = (name) => page.getByRole("link", { name }).click();
/** @param {string} text */
const row = (text) => page.getByRole("row").filter({ hasText: text });

test("a person approves a pairing, sees a call arrive in the log, and opens a table", async () => {
  await machine.save("Payroll");
  const verifier = randomBytes(32).toString("base64url");
  const challenge = createHash("sha256").update(verifier).digest("base64url");
  const query = `client=Raycast&challenge=${challenge}&redirect=myapp://paired&scopes=fullAccess`;
  const redirect = machine.run("open", `tablepro://integrations/pair?${query}`);

  await page.getByRole("heading", { name: "Give Raycast a token?" }).waitFor();
  assert.equal(await page.getByLabel("Scope").inputValue(), "fullAccess");
  await page.getByLabel("Scope").selectOption("Read only");
  await page.getByLabel("Connections").selectOption("Only those ticked");
  await page.getByLabel("Shop", { exact: true }).check();
  await page.getByLabel("Expires").selectOption("In 30 days");
  await screenshot("pairing");
  await button("Approve").click();

  const body = JSON.stringify({ code: new URL(await redirect).searchParams.get("code"), code_verifier: verifier });
  const exchanged = await fetch(`http://127.0.0.1:${machine.port()}/v1/integrations/exchange`, {
    method: "POST",
    body,
  });
  const call = await connect(server, (await exchanged.json()).token);
  const { connections } = (await call("list_connections")).result.structuredContent;
  assert.deepEqual([connections.length, connections[0].id], [1, shop]);

  await go("Activity");
  await row("pairing.exchange").waitFor();
  await call("execute_query", { connection_id: shop, query: "SELECT status, sum(total) FROM orders GROUP BY status" });
  await call("execute_query", { connection_id: shop, query: "DELETE FROM orders WHERE id = 1" });
  assert.match(await row("sum(total)").innerText(), /success.*query\.executed.*Raycast.*Shop/s);
  assert.match(await row("lacks tools:write").innerText(), /denied.*tool\.execute_query.*connection Shop/s);
  await screenshot("activity");
  await page.getByLabel("Outcome").selectOption("denied");
  await row("sum(total)").waitFor({ state: "detached" });
  await row("lacks tools:write").waitFor();
  await page.getByRole("heading", { name: "Activity" }).click();

  await call("open_table_tab", { connection_id: shop, table_name: "orders" });
  await page.getByText("Rows 1 to 100").waitFor();
  assert.match(await page.getByRole("row").nth(1).innerText(), /1\s+Émile Roy\s+shipped\s+79\.19\s+2026-01-02\s+NULL/);
  await screenshot("table");
  await button("Next").click();
  await page.getByText("Rows 101 to 200").waitFor();
  await button("Next").click();
  await page.getByText("Rows 201 to 250").waitFor();
  assert.ok(await button("Next").isDisabled());
  await button("customer").click();
  await page.getByText("Rows 1 to 100").waitFor();
  assert.match(await page.getByRole("row").nth(1).innerText(), /5\s+Ada Okafor/);
  await button("Close tab").click();
  await page.getByRole("link", { name: "orders" }).waitFor({ state: "detached" });
});

test("a query from a link waits until a person runs it, and a write asks again", async () => {
  const sql = "SELECT customer, count(*) AS orders, round(sum(total)) AS spent\nFROM orders\nGROUP BY customer";
  const opened = machine.run("open", `tablepro://connect/${shop}/query?sql=${encodeURIComponent(sql)}`);
  await button("Approve").click({ trial: true });
  await screenshot("approval");
  await button("Approve").click();
  await opened;
  await page.getByText("Not run yet").waitFor();
  assert.equal(await page.getByLabel("SQL").inputValue(), sql);
  await screenshot("query-waiting");
  await button("Run").click();
  assert.match(await row("Mei Tanaka").innerText(), /\s50\s/);
  await screenshot("query");

  await page.getByLabel("SQL").fill("DELETE FROM orders WHERE id > 10");
  const asked = new Promise((resolve) => page.once("dialog", (dialog) => resolve(dialog.dismiss())));
  await button("Run").click();
  await asked;
  page.once("dialog", (dialog) => dialog.accept());
  await button("Run").click();
  await page.getByText("240 rows changed").waitFor();
});

test("a token is made, shown once, and revoked", async () => {
  await machine.run("tokens", "create", "Nightly report", "--connection", shop, "--expires", "90d");
  await go("Tokens");
  await button("New token").click();
  await page.getByLabel("Name").fill("Cursor");
  await screenshot("new-token");
  await button("Create").click();
  const token = await page.getByText(/^tp_[\w-]{43}$/).innerText();
  const call = await connect(server, token);
  assert.ok((await call("list_connections")).result);
  await button("Done").click();

  page.once("dialog", (dialog) => dialog.accept());
  await row("Cursor").getByRole("button", { name: "Revoke" }).click();
  await row("Cursor").getByText("revoked").waitFor();
  assert.equal((await call("list_connections")).error.message, "Token invalid");
  assert.ok(!(await page.content()).includes(token));
  await screenshot("tokens");
});

test("deprecation warnings stand out, and can be shown alone", async () => {
  // Nothing in this server is deprecated yet, so the entries are written as the runtime writes them.
  const notice = "`search` is deprecated, and can be removed in 0.7. Use `find_books`.";
  await machine.sql(
    "home/activity.db",
    `INSERT INTO activity (time_ms, level, category, action, outcome, client, details, deprecated)
     VALUES (${Date.now()}, 2, 'tool', 'tool.search', 'success', 'old-script', '${notice}', 'tool search')`,
    `INSERT INTO deprecated_use VALUES ('tool search', 'old-script', 12, ${Date.now()})`,
  );
  await page.getByText("by old-script, 12 times").waitFor();
  const [warning, plain] = [row("Use find_books."), row("server.started")];
  await warning.waitFor();
  await screenshot("deprecations");
  await page.getByLabel("Deprecated only").check();
  await plain.waitFor({ state: "detached" });
  assert.match(await warning.innerText(), /deprecated\s+tool\.search\s+old-script/);
  assert.notEqual(await warning.evaluate((tr) => globalThis.getComputedStyle(tr).backgroundColor), "rgba(0, 0, 0, 0)");
});

test("names, SQL and cell values stay text", async () => {
  const name = `"${MARKUP.replaceAll('"', '""')}"`;
  const text = `'${MARKUP.replaceAll("'", "''")}'`;
  const id = await machine.save(MARKUP, "--ai-policy", "alwaysAllow", "--safe-mode", "safeModeFull");
  await machine.sql(`${MARKUP}.db`, `CREATE TABLE ${name} AS SELECT ${text} AS ${name}`);
  const call = await connect(server, await machine.run("tokens", "create", MARKUP), MARKUP);
  /** @param {import("playwright-core").Locator} place */
  const isText = async (place) => {
    await place.filter({ hasText: MARKUP }).first().waitFor();
    assert.equal(await page.locator("img").count(), 1);
  };

  const query = call("execute_query", { connection_id: id, query: `SELECT ${name} FROM ${name} -- ${MARKUP}` });
  for (const place of ["article h2", "article dd", "article pre"]) await isText(page.locator(place));
  await button("Approve").click();
  assert.deepEqual((await query).result.structuredContent.rows, [[MARKUP]]);
  await call("open_table_tab", { connection_id: id, table_name: MARKUP });
  for (const place of ["h1", ".grid th", ".grid td", "#tabs a", "#tabs h2"]) await isText(page.locator(place));
  await go("Activity");
  await isText(row("query.executed").locator("code"));
  await go("Tokens");
  await isText(page.locator(".tokens td"));
  assert.equal(await page.title(), "tablepro-mcp");
});

test("the secret leaves the address, survives a reload, and is needed", async () => {
  assert.ok(!page.url().includes("secret"));
  await page.reload();
  await row("server.started").waitFor();

  const stranger = await browser.newPage();
  await stranger.goto(new URL(address).origin);
  assert.match(await stranger.getByRole("alert").innerText(), /Open the address/);
  assert.equal(await stranger.getByRole("row").count(), 0);
  await stranger.close();

  await go("Approvals");
  await page.getByText("Nothing is waiting").waitFor();
  await screenshot("no-approvals");
});
