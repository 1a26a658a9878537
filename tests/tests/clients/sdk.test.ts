// Both generations of the official TypeScript client, on both transports. MCP_SERVER names the conformance example.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as FirstHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport as FirstTransport } from "@modelcontextprotocol/sdk/shared/transport.js";
import * as first from "@modelcontextprotocol/sdk/types.js";

const command: string = process.env.MCP_SERVER ?? assert.fail("MCP_SERVER is not set");
const identity = { name: "tour", version: "1" };
const capabilities = { sampling: {}, elicitation: {}, roots: {} };
const sampled = { role: "assistant", content: { type: "text", text: "Hello" }, model: "echo" } as const;
const elicited = { action: "accept", content: { name: "Zoë" } } as const;
const roots = { roots: [{ uri: "file:///books" }] };

/** What the two generations have in common. */
interface Connected {
  listTools(): Promise<{ tools: { name: string }[] }>;
  callTool(params: { name: string; arguments?: Record<string, unknown> }): Promise<Record<string, unknown>>;
  readResource(params: { uri: string }): Promise<{ contents: unknown[] }>;
  getPrompt(params: { name: string }): Promise<{ messages: unknown[] }>;
}

async function serveHttp(context: TestContext): Promise<URL> {
  const server = spawn(command, ["serve", "--http", "0"], { stdio: ["ignore", "ignore", "pipe"] });
  context.after(() => server.kill());
  const [line]: string[] = await once(createInterface(server.stderr), "line");
  return new URL(line.slice(line.indexOf("http://")));
}

async function tour(client: Connected): Promise<void> {
  // After a listing, the client holds results to their output schemas.
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === "test_structured_content"));
  const record = await client.callTool({ name: "test_structured_content", arguments: { id: "Zoë" } });
  assert.deepEqual(record.structuredContent, { id: "Zoë", letters: 3 });
  const failure = await client.callTool({ name: "test_error_handling" });
  assert.equal(failure.isError, true);
  assert.deepEqual(failure.content, [{ type: "text", text: "INTENDED: this tool always fails" }]);
  await assert.rejects(client.callTool({ name: "nothing" }), /Unknown tool/);

  const asked = await client.callTool({ name: "test_input_required_result_multiple_inputs" });
  const text = 'action=accept, content={"name":"Zoë"}; Hello; file:///books';
  assert.deepEqual(asked.content, [{ type: "text", text }]);

  const uri = "test://template/7/data";
  const contents = [{ uri, mimeType: "application/json", text: '{"id":"7","letters":1}' }];
  assert.deepEqual((await client.readResource({ uri })).contents, contents);
  assert.equal((await client.getPrompt({ name: "test_prompt_with_image" })).messages.length, 2);
}

for (const transport of ["stdio", "http"]) {
  for (const [mode, revision] of [["legacy", "2025-11-25"], ["auto", "2026-07-28"]] as const) {
    test(`client 2 speaks ${revision} on ${transport}`, { timeout: 60_000 }, async (context) => {
      const client = new Client(identity, { capabilities, versionNegotiation: { mode } });
      client.setRequestHandler("sampling/createMessage", () => sampled);
      client.setRequestHandler("elicitation/create", () => elicited);
      client.setRequestHandler("roots/list", () => roots);
      context.after(() => client.close());
      const url = transport === "http" && (await serveHttp(context));
      await client.connect(url ? new StreamableHTTPClientTransport(url) : new StdioClientTransport({ command }));
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      await tour(client);
    });
  }

  test(`client 1 speaks 2025-11-25 on ${transport}`, { timeout: 60_000 }, async (context) => {
    const client = new FirstClient(identity, { capabilities });
    client.setRequestHandler(first.CreateMessageRequestSchema, () => sampled);
    client.setRequestHandler(first.ElicitRequestSchema, () => elicited);
    client.setRequestHandler(first.ListRootsRequestSchema, () => roots);
    context.after(() => client.close());
    const url = transport === "http" && (await serveHttp(context));
    const wire: FirstTransport = url ? new FirstHttp(url) : new FirstStdio({ command });

    // This client tells the agreed revision only to its transport.
    let agreed: string | undefined;
    const tell = wire.setProtocolVersion?.bind(wire);
    wire.setProtocolVersion = (revision) => {
      agreed = revision;
      tell?.(revision);
    };
    await client.connect(wire);
    assert.equal(agreed, "2025-11-25");
    await tour(client);
  });
}
