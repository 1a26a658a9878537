"""The flags of `serve --http`, and what it refuses to do."""

import subprocess
import unittest
from contextlib import closing
from http.client import HTTPConnection

from server import PROGRAM, serve_http


class CommandLine(unittest.TestCase):
    def refusal(self, *flags: str) -> str:
        ran = subprocess.run([PROGRAM, "serve", *flags], capture_output=True, text=True, timeout=60, check=False)
        self.assertNotEqual(ran.returncode, 0)
        return ran.stderr

    def test_only_loopback_is_served_without_authentication(self) -> None:
        for address in ["0.0.0.0:0", "[::]:0"]:
            self.assertIn("this server authenticates no one", self.refusal("--http", address))

    def test_mistakes_are_named(self) -> None:
        self.assertIn("write a port, or an address", self.refusal("--http", "somewhere"))
        self.assertIn("write a scheme and a host", self.refusal("--http", "0", "--allow-origin", "*"))
        self.assertIn("--http", self.refusal("--sessionless"))
        with serve_http() as server:
            self.assertIn(f"cannot listen on {server.address}", self.refusal("--http", server.address))

    def test_hosts_and_origins_can_be_allowed(self) -> None:
        flags = ["--allow-host", "books.example", "--allow-origin", "https://app.example"]
        with serve_http(*flags, address="localhost:0") as server, closing(HTTPConnection(server.address)) as connection:
            connection.request("OPTIONS", "/mcp", headers={"Host": "books.example", "Origin": "https://app.example"})
            self.assertEqual(connection.getresponse().getheader("Access-Control-Allow-Origin"), "https://app.example")
