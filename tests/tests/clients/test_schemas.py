"""Holds every message of a tour of the server to its revision's JSON Schema, from the folder that MCP_SCHEMAS names."""

import json
import os
import unittest
from pathlib import Path

from jsonschema import ValidationError
from jsonschema.validators import validator_for

from wire import STATELESS, Json, Wire, connect, stateless_meta

REVISIONS = ["2025-03-26", "2025-06-18", "2025-11-25", STATELESS]
CAPABILITIES: Json = {"sampling": {}, "elicitation": {}, "roots": {}}
ANSWERS: dict[str, Json] = {
    "sampling/createMessage": {"role": "assistant", "content": {"type": "text", "text": "Hello"}, "model": "echo"},
    "elicitation/create": {"action": "decline"},
    "roots/list": {"roots": [{"uri": "file:///books"}]},
}
# Its form has multiple choice, which the application must not ask of a revision before this one.
FIRST_REVISIONS = {"test_elicitation_sep1330_enums": "2025-11-25"}


class Tour:
    """Makes requests under one revision, and checks whatever comes back."""

    def __init__(self, wire: Wire, revision: str) -> None:
        self.wire, self.revision = wire, revision
        self.schema: Json = json.loads((Path(os.environ["MCP_SCHEMAS"]) / f"{revision}.json").read_text("utf-8"))
        self.heard: set[str] = set()
        self.next_id = 0

    def check(self, value: Json, name: str) -> None:
        folder = "$defs" if "$defs" in self.schema else "definitions"
        # The root of a revision's schema constrains nothing.
        validator_for(self.schema)({**self.schema, "$ref": f"#/{folder}/{name}"}).validate(value)

    def message(self, method: str, params: Json) -> Json:
        self.next_id += 1
        meta = {"progressToken": self.next_id} | (stateless_meta(CAPABILITIES) if self.revision == STATELESS else {})
        return {"jsonrpc": "2.0", "id": self.next_id, "method": method, "params": {**params, "_meta": meta}}

    def hear(self, message: Json) -> None:
        self.check(message, "JSONRPCMessage")
        if method := message.get("method"):
            self.heard.add(method)
            self.check(message, "ServerRequest" if "id" in message else "ServerNotification")
            if "id" in message:
                self.wire.send({"jsonrpc": "2.0", "id": message["id"], "result": ANSWERS[method]})

    def respond(self, method: str, params: Json) -> Json:
        for message in self.wire.request(self.message(method, params)):
            self.hear(message)
        return message

    def result(self, method: str, name: str, params: Json | None = None) -> Json:
        """The result of a request, which must be a `name`, after as many rounds as it takes."""
        params = params or {}
        result: Json = self.respond(method, params)["result"]
        if result.get("resultType") != "input_required":
            self.check(result, name)
            return result
        self.check(result, "InputRequiredResult")
        asked = {key: question["method"] for key, question in result["inputRequests"].items()}
        self.heard.update(asked.values())
        answers = {key: ANSWERS[asked_method] for key, asked_method in asked.items()}
        return self.result(method, name, params | {"inputResponses": answers, "requestState": result["requestState"]})

    def open(self) -> None:
        if self.revision == STATELESS:
            self.result("server/discover", "DiscoverResult")
            return
        hello = {
            "protocolVersion": self.revision,
            "capabilities": CAPABILITIES,
            "clientInfo": {"name": "tour", "version": "1"},
        }
        assert self.result("initialize", "InitializeResult", hello)["protocolVersion"] == self.revision
        self.wire.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.result("ping", "EmptyResult")
        self.result("logging/setLevel", "EmptyResult", {"level": "debug"})
        self.result("resources/subscribe", "EmptyResult", {"uri": "test://watched-resource"})

    def use_everything(self) -> None:
        for tool in self.result("tools/list", "ListToolsResult")["tools"]:
            if self.revision >= FIRST_REVISIONS.get(tool["name"], ""):
                arguments = dict.fromkeys(tool["inputSchema"].get("required", []), "x")
                self.result("tools/call", "CallToolResult", {"name": tool["name"], "arguments": arguments})
        self.result("tools/call", "CallToolResult", {"name": "test_structured_content", "arguments": {"wrong": 1}})

        uris = [resource["uri"] for resource in self.result("resources/list", "ListResourcesResult")["resources"]]
        templates = self.result("resources/templates/list", "ListResourceTemplatesResult")["resourceTemplates"]
        for uri in uris + [template["uriTemplate"].format(id=1) for template in templates]:
            self.result("resources/read", "ReadResourceResult", {"uri": uri})

        for prompt in self.result("prompts/list", "ListPromptsResult")["prompts"]:
            if self.revision > REVISIONS[0] or "input_required" not in prompt["name"]:
                arguments = {argument["name"]: "test://x" for argument in prompt.get("arguments", [])}
                self.result("prompts/get", "GetPromptResult", {"name": prompt["name"], "arguments": arguments})
        reference = {"type": "ref/prompt", "name": "test_prompt_with_arguments"}
        self.result(
            "completion/complete", "CompleteResult", {"ref": reference, "argument": {"name": "arg1", "value": ""}}
        )

    def fail_in_every_way(self) -> list[int]:
        requests: dict[str, Json] = {
            "nothing": {},
            "tools/call": {"name": "nothing"},
            "tools/list": {"cursor": "nothing"},
            "resources/read": {"uri": "test://nothing"},
        }
        return [self.respond(method, params)["error"]["code"] for method, params in requests.items()]


class Schemas(unittest.TestCase):
    def test_every_message_fits_its_revision(self) -> None:
        for transport, revision in [(transport, revision) for transport in ["stdio", "http"] for revision in REVISIONS]:
            with self.subTest(transport=transport, revision=revision), connect(transport, revision) as wire:
                tour = Tour(wire, revision)
                tour.open()
                tour.use_everything()
                unknown_resource = -32602 if revision == STATELESS else -32002
                self.assertEqual(tour.fail_in_every_way(), [-32601, -32602, -32602, unknown_resource])

                expected = {"notifications/progress", "notifications/message", "sampling/createMessage", "roots/list"}
                if revision > REVISIONS[0]:
                    expected.add("elicitation/create")
                if transport == "stdio" and revision != STATELESS:
                    expected |= {"notifications/tools/list_changed", "notifications/resources/updated"}
                self.assertLessEqual(expected, tour.heard)

    def test_a_stateless_subscription_fits_its_revision(self) -> None:
        with connect("http", STATELESS) as wire:
            tour = Tour(wire, STATELESS)
            wanted = {"toolsListChanged": True, "resourceSubscriptions": ["test://watched-resource"]}
            stream = wire.request(tour.message("subscriptions/listen", {"notifications": wanted}))
            tour.hear(next(stream))
            for tool in ["test_trigger_tool_change", "test_trigger_resource_update"]:
                tour.result("tools/call", "CallToolResult", {"name": tool})
                tour.hear(next(stream))
        [farewell] = stream
        tour.check(farewell["result"], "SubscriptionsListenResult")
        self.assertEqual(len(tour.heard), 3)

    def test_a_wrong_message_would_be_noticed(self) -> None:
        for revision in REVISIONS:
            with connect("stdio", revision) as wire, self.assertRaises(ValidationError):
                Tour(wire, revision).check({"content": [{"type": "text"}], "resultType": "complete"}, "CallToolResult")
