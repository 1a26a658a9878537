"""Two sessionless replicas behind nginx, configured as the manual says, and one of them stopped under load."""

import re
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from server import Listening, serve_http
from wire import STATELESS, Http, Json, stateless_meta

MANUAL = Path(__file__).parents[3] / "docs/deployment.md"
CLIENTS = 12


def until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.02)


@contextmanager
def nginx(first: Listening, second: Listening) -> Iterator[tuple[str, Callable[[Listening], int]]]:
    """Gives nginx's address, and a count of the requests that a replica has answered."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    [site] = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    for stated, real in {"8001": first.address, "8002": second.address, "8080": address}.items():
        site = site.replace(f"127.0.0.1:{stated};", f"{real};")
    buffers = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    logging = "log_format replica '$upstream_addr=$status'; access_log access.log replica;"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        main = "daemon off; master_process off; pid nginx.pid; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ {buffers} {logging} {site} }}")
        with subprocess.Popen(["nginx", "-p", name, "-c", "nginx.conf", "-e", "error.log"]) as process:
            try:
                until((folder / "nginx.pid").exists)
                yield address, lambda replica: (folder / "access.log").read_text().count(f"{replica.address}=200")
            finally:
                process.terminate()


def call(address: str, revision: str, params: Json) -> list[Json]:
    meta = {"progressToken": 1} | (stateless_meta({"elicitation": {}}) if revision == STATELESS else {})
    wire = Http(address, revision)
    wire.headers["Host"] = "books.example.com"
    return list(wire.request({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params | {"_meta": meta}}))


class Replicas(unittest.TestCase):
    def load(self, address: str, client: int, done: Event) -> None:
        """Makes calls until `done`: quick ones, streamed ones, or ones whose two rounds may meet different replicas."""
        revision = ["2025-11-25", STATELESS][client % 2]
        while not done.is_set():
            if client % 3 == 0:
                [response] = call(address, revision, {"name": "test_structured_content", "arguments": {"id": "ab"}})
                self.assertEqual(response["result"]["structuredContent"], {"id": "ab", "letters": 2})
            elif client % 3 == 1:
                *progress, response = call(address, revision, {"name": "test_tool_with_progress"})
                self.assertEqual((len(progress), response["result"]["content"][0]["text"]), (3, "Finished."))
            else:
                tool: Json = {"name": "test_input_required_result_request_state"}
                state = call(address, STATELESS, tool)[0]["result"]["requestState"]
                again = tool | {"requestState": state, "inputResponses": {"confirm": {"action": "decline"}}}
                [response] = call(address, STATELESS, again)
                self.assertEqual(response["result"]["content"][0]["text"], "state-ok: action=decline")

    def test_no_call_is_lost_when_a_replica_stops(self) -> None:
        flags, done = ["--sessionless", "--allow-host", "books.example.com"], Event()
        with (
            serve_http(*flags) as first,
            serve_http(*flags) as second,
            nginx(first, second) as (address, answered),
            ThreadPoolExecutor(CLIENTS) as pool,
        ):
            loads = [pool.submit(self.load, address, client, done) for client in range(CLIENTS)]

            def after(replica: Listening, requests: int) -> None:
                until(lambda: answered(replica) >= requests or any(load.done() for load in loads))

            try:
                after(first, 500)
                after(second, 500)
                first.process.terminate()
                self.assertEqual(first.process.wait(60), 0)
                after(second, answered(second) + 500)
            finally:
                done.set()
            for load in loads:
                load.result()
