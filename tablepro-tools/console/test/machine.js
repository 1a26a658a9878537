// A user's machine in a scratch folder: the real program, its processes, and an MCP client over HTTP.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const PROGRAM = process.env.TABLEPRO_MCP ?? join(import.meta.dirname, "../../../target/debug/tablepro-mcp");

export class Machine {
  folder = mkdtempSync(join(tmpdir(), "tablepro-console-"));
  home = join(this.folder, "home");
  #options = { env: { TABLEPRO_HOME: this.home, HOME: this.folder, SSH_CONNECTION: "no desktop" } };
  /** @type {import("node:child_process").ChildProcess[]} */
  #running = [];

  /** What a command prints. @param {string[]} words */
  async run(...words) {
    const running = promisify(execFile)(PROGRAM, words, this.#options);
    this.#running.push(running.child);
    return (await running).stdout.trim();
  }

  /** Starts a command that keeps running, and gives the address in its first line.
   * @param {"stdout" | "stderr"} stream @param {string[]} words */
  async start(stream, ...words) {
    const child = spawn(PROGRAM, words, this.#options);
    this.#running.push(child);
    const [line] = await once(createInterface(child[stream]), "line");
    return String(line.match(/http:\S+/)[0]);
  }

  /** Saves a connection to a new database, and gives its id. @param {string} name @param {string[]} flags */
  save(name, ...flags) {
    const file = join(this.folder, `${name}.db`);
    writeFileSync(file, "");
    return this.run("connections", "add", name, file, ...flags);
  }

  /** Runs statements on an SQLite file in the folder. @param {string} file @param {string[]} statements */
  async sql(file, ...statements) {
    const call = ["call", "--write", "--connect", join(this.folder, file)];
    const { connections } = JSON.parse(await this.run(...call, "list_connections"));
    for (const query of statements) {
      await this.run(...call, "execute_query", JSON.stringify({ connection_id: connections[0].id, query }));
    }
  }

  /** The HTTP server's port, as a pairing client finds it. */
  port() {
    return JSON.parse(readFileSync(join(this.home, "mcp-handshake.json"), "utf8")).port;
  }

  async stop() {
    const running = this.#running.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill("SIGKILL") && once(child, "exit")));
    rmSync(this.folder, { recursive: true });
  }
}

/** Opens a session, and gives a function that calls a tool in it. @param {string} url @param {string} token */
export async function connect(url, token, name = "test-client") {
  /** @type {Record<string, string>} */
  const headers = {
    Accept: "application/json, text/event-stream",
    Authorization: `Bearer ${token}`,
    "Content-Type": "application/json",
  };
  const send = (/** @type {object} */ message) =>
    fetch(url, { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", ...message }) });
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name, version: "1" } };
  const opened = await send({ id: 0, method: "initialize", params: hello });
  headers["Mcp-Session-Id"] = String(opened.headers.get("Mcp-Session-Id"));
  await send({ method: "notifications/initialized" });

  return async (/** @type {string} */ tool, parameters = {}) => {
    const response = await send({ id: 1, method: "tools/call", params: { name: tool, arguments: parameters } });
    // A slow call is answered on a stream, whose last event is the response.
    return JSON.parse(String((await response.text()).match(/\{.*\}/g)?.at(-1)));
  };
}
