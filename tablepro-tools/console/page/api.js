// Talks to the console's process, and names the shapes that it sends.

/**
 * @typedef {[id: string, name: string][]} Connections
 * @typedef {{ scope: string, connections: string[] | null, seconds: number | null }} Terms
 * @typedef {{ id: string, deadline: number, title: string, facts: [string, string][], sql: string | null, note: string,
 *   offer: { terms: Terms, known: Connections } | null }} Approval
 * @typedef {{ id: string, name: string, prefix: string, scope: string, connections: string[] | null, created: string,
 *   last_used: string | null, expires: string | null, status: string }} Token
 * @typedef {{ id: string, connection: string, kind: string, title: string, detail: string, active: boolean }} Tab
 * @typedef {{ server: string | null, connections: Connections, approvals: Approval[], tokens: Token[], tabs: Tab[] }} Overview
 * @typedef {{ element: HTMLElement, update?: (overview: Overview) => unknown }} View
 */

/** Takes the secret out of the address, so that it stays out of the history and off the screen. */
export async function signIn() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [secret, ticket] = [given.get("secret"), given.get("ticket")];
  if (secret || ticket) history.replaceState(null, "", "/");
  if (secret) sessionStorage.setItem("secret", secret);
  if (ticket) sessionStorage.setItem("secret", (await request("ticket", { method: "POST" }, ticket)).secret);
}

/** @param {string} path @param {Record<string, string | number | boolean | undefined>} [query] */
export function get(path, query = {}) {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return request(`${path}?${new URLSearchParams(pairs.map(([key, value]) => [key, String(value)]))}`, {});
}

/** @param {string} path @param {object} [body] */
export function post(path, body = {}) {
  return request(path, { method: "POST", body: JSON.stringify(body) });
}

/** @param {string} path @param {RequestInit} options @returns {Promise<any>} */
async function request(path, options, secret = sessionStorage.getItem("secret")) {
  const headers = { Authorization: `Bearer ${secret}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The console has stopped. Run `tablepro-mcp console` again, and open its new address.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Error(isJson ? (await response.json()).error : await response.text());
}

/** @param {Connections} connections @param {string} id */
export function connectionName(connections, id) {
  return connections.find(([known]) => known === id)?.[1] ?? id;
}
