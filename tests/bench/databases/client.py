"""An MCP client on stdio, and the clock around its calls."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from engines import ROOT

OURS = Path(os.environ.get("TABLEPRO_MCP", ROOT / "target/release/tablepro-mcp"))


class Server:
    """An MCP server on stdio."""

    def __init__(self, command: Sequence[str | Path], folder: str) -> None:
        started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "TABLEPRO_HOME": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=1 << 20,
        )
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.start_ms = (time.perf_counter() - started) * 1000
        self.send({"method": "notifications/initialized"})
        self.request("tools/list", {})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdout
        self.send({"id": 1, "method": method, "params": params})
        reply = json.loads(self.process.stdout.readline())
        assert "result" in reply, reply
        return reply["result"]

    def call(self, tool: str, **arguments: Any) -> Any:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result

    def mebibytes(self, field: str) -> float:
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def timed(query: Callable[[], Any], check: Callable[[Any], bool]) -> float:
    """The milliseconds from sending a request to having parsed its reply, which is then checked."""
    started = time.perf_counter()
    result = query()
    elapsed = (time.perf_counter() - started) * 1000
    assert check(result), str(result)[:500]
    return elapsed
