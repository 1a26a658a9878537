"""Starts the conformance example, which MCP_SERVER names."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

PROGRAM = os.environ["MCP_SERVER"]


@dataclass
class Listening:
    process: subprocess.Popen[str]
    url: str

    @property
    def address(self) -> str:
        return self.url.split("/")[2]


@contextmanager
def serve_http(*flags: str, address: str = "127.0.0.1:0") -> Iterator[Listening]:
    """Serves for as long as the block lasts, and must then stop cleanly on SIGTERM."""
    command = [PROGRAM, "serve", "--http", address, *flags]
    environment = {**os.environ, "TABLEPRO_LOG": "error"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert process.stderr
            yield Listening(process, process.stderr.readline().split()[-1])
        finally:
            process.terminate()
    assert process.returncode == 0
