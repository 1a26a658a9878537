"""The official Python client, on both transports and in both eras."""

import unittest
from typing import Literal

import anyio
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client import ClientRequestContext

from server import PROGRAM, serve_http

Mode = Literal["auto", "legacy"]
# The client falls back to a handshake without a word, so only the revision shows which era was tested.
REVISIONS: dict[Mode, str] = {"auto": "2026-07-28", "legacy": "2025-11-25"}


async def sample(context: ClientRequestContext, params: types.CreateMessageRequestParams) -> types.CreateMessageResult:
    return types.CreateMessageResult(role="assistant", content=types.TextContent(text="Hello"), model="echo")


async def elicit(context: ClientRequestContext, params: types.ElicitRequestParams) -> types.ElicitResult:
    return types.ElicitResult(action="accept", content={"name": "Zoë", "color": "teal"})


async def list_roots(context: ClientRequestContext) -> types.ListRootsResult:
    return types.ListRootsResult.model_validate({"roots": [{"uri": "file:///books"}]})


def text(result: types.CallToolResult) -> str:
    return "".join(block.text for block in result.content if isinstance(block, types.TextContent))


class PythonSdk(unittest.IsolatedAsyncioTestCase):
    async def test_stdio_with_a_handshake(self) -> None:
        await self.tour(StdioServerParameters(command=PROGRAM), "legacy")

    async def test_stdio_stateless(self) -> None:
        await self.tour(StdioServerParameters(command=PROGRAM), "auto")

    async def test_http_with_a_session(self) -> None:
        with serve_http() as server:
            await self.tour(server.url, "legacy")

    async def test_http_stateless(self) -> None:
        with serve_http("--sessionless") as server:
            await self.tour(server.url, "auto")

    async def test_http_with_a_handshake_and_no_session(self) -> None:
        with serve_http("--sessionless") as server:
            await self.tour(server.url, "legacy", can_be_asked=False)

    async def tour(self, server: StdioServerParameters | str, mode: Mode, can_be_asked: bool = True) -> None:
        client = Client(
            server, mode=mode, sampling_callback=sample, elicitation_callback=elicit, list_roots_callback=list_roots
        )
        with anyio.fail_after(60):
            async with client:
                self.assertEqual(client.protocol_version, REVISIONS[mode])
                await self.use_tools(client)
                await self.use_resources_and_prompts(client)
                if can_be_asked:
                    await self.answer_questions(client)

    async def use_tools(self, client: Client) -> None:
        self.assertIn("test_structured_content", [tool.name for tool in (await client.list_tools()).tools])
        record = await client.call_tool("test_structured_content", {"id": "Zoë"})
        self.assertEqual(record.structured_content, {"id": "Zoë", "letters": 3})
        blocks = (await client.call_tool("test_multiple_content_types")).content
        self.assertEqual([block.type for block in blocks], ["text", "image", "resource"])
        failure = await client.call_tool("test_error_handling")
        self.assertEqual((failure.is_error, text(failure)), (True, "INTENDED: this tool always fails"))
        with self.assertRaisesRegex(MCPError, "Unknown tool"):
            await client.call_tool("nothing")

        figures: list[float] = []

        async def note(progress: float, total: float | None, message: str | None) -> None:
            figures.append(progress)

        await client.call_tool("test_tool_with_progress", progress_callback=note)
        while len(figures) < 3:
            await anyio.sleep(0.01)
        self.assertEqual(figures, [0, 50, 100])

    async def use_resources_and_prompts(self, client: Client) -> None:
        [contents] = (await client.read_resource("test://template/a%20b/data")).contents
        assert isinstance(contents, types.TextResourceContents)
        self.assertEqual(contents.text, '{"id":"a b","letters":3}')
        prompt = await client.get_prompt("test_prompt_with_arguments", {"arg1": "a", "arg2": "b"})
        self.assertEqual(
            prompt.messages[0].content, types.TextContent(text="Prompt with arguments: arg1='a', arg2='b'")
        )
        reference = types.PromptReference(name="test_prompt_with_arguments")
        completed = await client.complete(reference, {"name": "arg1", "value": "par"})
        self.assertEqual(completed.completion.values, ["paris", "parma"])

    async def answer_questions(self, client: Client) -> None:
        together = await client.call_tool("test_input_required_result_multiple_inputs")
        self.assertEqual(text(together), 'action=accept, content={"name":"Zoë"}; Hello; file:///books')
        in_turn = await client.call_tool("test_input_required_result_multi_round")
        self.assertEqual(
            text(in_turn), 'action=accept, content={"name":"Zoë"}; action=accept, content={"color":"teal"}'
        )
