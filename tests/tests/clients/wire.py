"""Bare clients of both transports, which hand back every message exactly as the server wrote it."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any, Protocol

from server import PROGRAM, serve_http

Json = dict[str, Any]
STATELESS = "2026-07-28"


class Wire(Protocol):
    def send(self, message: Json) -> None:
        """Sends a notification or a response."""

    def request(self, message: Json) -> Iterator[Json]:
        """Sends a request, and gives what comes back, up to and with its response."""


class Stdio:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def send(self, message: Json) -> None:
        self.input.write(json.dumps(message).encode() + b"\n")
        self.input.flush()

    def request(self, message: Json) -> Iterator[Json]:
        self.send(message)
        while True:
            received: Json = json.loads(self.output.readline())
            yield received
            if "method" not in received:
                return


class Http:
    def __init__(self, address: str, revision: str) -> None:
        self.address = address
        self.headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": revision,
        }

    def send(self, message: Json) -> None:
        assert not list(self.request(message))

    def request(self, message: Json) -> Iterator[Json]:
        params = message.get("params", {})
        mirrored = {"Mcp-Method": message.get("method"), "Mcp-Name": params.get("name", params.get("uri"))}
        headers = self.headers | {name: value for name, value in mirrored.items() if value}
        with closing(HTTPConnection(self.address, timeout=60)) as connection:
            connection.request("POST", "/mcp", json.dumps(message), headers)
            response = connection.getresponse()
            if session := response.getheader("Mcp-Session-Id"):
                self.headers["Mcp-Session-Id"] = session
            if response.getheader("Content-Type") == "text/event-stream":
                yield from (json.loads(line[5:]) for line in response if line.startswith(b"data:"))
            elif response.status != 202:
                yield json.load(response)


@contextmanager
def connect(transport: str, revision: str) -> Iterator[Wire]:
    if transport == "http":
        with serve_http() as server:
            yield Http(server.address, revision)
    else:
        pipe = subprocess.PIPE
        with subprocess.Popen([PROGRAM], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
            yield Stdio(process)


def stateless_meta(capabilities: Json) -> Json:
    prefix = "io.modelcontextprotocol/"
    return {
        f"{prefix}protocolVersion": STATELESS,
        f"{prefix}clientCapabilities": capabilities,
        f"{prefix}logLevel": "info",
    }
