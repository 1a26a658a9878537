"""Measures tablepro-mcp beside DBHub, over stdio, on SQLite, PostgreSQL and MariaDB. Linux only.

    tests/bench/run databases [ENGINE...]

Start is from spawning to the reply to `initialize`. A query is timed from sending it to having parsed its reply, and
its rows are then checked. The two servers take turns, and each figure is a median.
"""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
OURS = ROOT / "target/release/tablepro-mcp"
DBHUB = ROOT / "target/dbhub/node_modules/@bytebase/dbhub/dist/index.js"
DATABASE_SERVER = ROOT / "tablepro-tools/tests/tablepro/support/server.sh"
STARTS, WARM_UPS, QUERIES, ROWS = 3, 5, 21, 10_000

NUMBERS = {
    "sqlite": "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {0}) SELECT i FROM n) n",
    "postgres": "generate_series(1, {0}) n(i)",
    "mysql": "(SELECT seq AS i FROM seq_1_to_{0}) n",
}


def schema(engine: str) -> str:
    unlogged, heap = ("UNLOGGED" if engine == "postgres" else ""), ("ENGINE=MyISAM" if engine == "mysql" else "")
    return f"""
        CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), total DECIMAL(10, 2), placed DATE, note TEXT);
        INSERT INTO orders SELECT i, replace('customer #', '#', CAST(i AS CHAR(5))), i * 0.37, '2026-03-01',
            'leave it with the neighbour' FROM {NUMBERS[engine].format(ROWS)};
        CREATE {unlogged} TABLE big {heap} AS SELECT i FROM {NUMBERS[engine].format(10_000_000)};
    """


@contextmanager
def database(engine: str, folder: str) -> Iterator[str]:
    """Yields the URL of a database that has the two tables."""
    if engine == "sqlite":
        with closing(sqlite3.connect(f"{folder}/bench.db")) as connection:
            connection.executescript(schema(engine))
        yield f"sqlite:///{folder}/bench.db"
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    with subprocess.Popen([DATABASE_SERVER, engine, port], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout and server.stdout.readline().startswith(b"/"), "the database server did not start"
        url = f"{engine}://tester:tester@127.0.0.1:{port}"
        if engine == "postgres":
            client, setup = ["psql", "-Xq", f"{url}/postgres"], "CREATE DATABASE bench;\n\\c bench\n"
        else:
            client = ["mariadb", "--no-defaults", "-h127.0.0.1", f"-P{port}", "-utester", "-ptester"]
            setup = "CREATE DATABASE bench; USE bench;"
        subprocess.run(client, input=setup + schema(engine), text=True, check=True)
        yield f"{url}/bench?sslmode=disable"


class Server:
    """An MCP server on stdio."""

    def __init__(self, command: list[str | Path], folder: str) -> None:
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
        return json.loads(self.process.stdout.readline())["result"]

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
    started = time.perf_counter()
    result = query()
    elapsed = (time.perf_counter() - started) * 1000
    assert check(result), str(result)[:500]
    return elapsed


def has_every_order(result: Any) -> bool:
    return bool(result["content"][0]["text"].count("neighbour") == ROWS)


def measure(engine: str, url: str, folder: str) -> None:
    def report(name: str, ours: float, theirs: float) -> None:
        print(f"{engine:9} {name:22} {ours:12.1f} {theirs:8.1f} {ours / theirs:6.3f}", flush=True)

    with ExitStack() as stack:
        pairs = [
            (
                stack.enter_context(closing(Server([OURS, "serve", "--connect", url], folder))),
                stack.enter_context(closing(Server(["node", DBHUB, "--transport", "stdio", "--dsn", url], folder))),
            )
            for _ in range(STARTS)
        ]
        report("start, ms", median(pair[0].start_ms for pair in pairs), median(pair[1].start_ms for pair in pairs))
        ours, theirs = pairs[-1]
        connection = ours.call("list_connections")["structuredContent"]["connections"][0]["id"]

        def our_query(sql: str, **options: Any) -> Any:
            return ours.call("execute_query", connection_id=connection, query=sql, **options)

        # DBHub connects as it starts, so ours is measured with its connection open too.
        our_query("SELECT 1")
        theirs.call("execute_sql", sql="SELECT 1")
        time.sleep(0.5)
        idle = ours.mebibytes("VmRSS")
        report("idle memory, MiB", idle, theirs.mebibytes("VmRSS"))

        def is_capped(result: Any) -> bool:
            found = result["structuredContent"]
            return bool(found["row_count"] == 500 and found["is_truncated"])

        capped = median(timed(lambda: our_query("SELECT * FROM big"), is_capped) for _ in range(QUERIES))
        growth = ours.mebibytes("VmHWM") - idle

        sql = "SELECT * FROM orders"
        times = [
            (
                timed(lambda: our_query(sql, max_rows=ROWS), has_every_order),
                timed(lambda: theirs.call("execute_sql", sql=sql), has_every_order),
            )
            for _ in range(WARM_UPS + QUERIES)
        ][WARM_UPS:]
        report("10,000 rows, ms", median(pair[0] for pair in times), median(pair[1] for pair in times))
        print(f"{engine:9} {'500 of 10,000,000, ms':22} {capped:12.1f}   (peak memory {growth:+.1f} MiB)", flush=True)


def main() -> None:
    print(f"{'':32} {'tablepro-mcp':>12} {'DBHub':>8} {'ratio':>6}")
    for engine in sys.argv[1:] or NUMBERS:
        with tempfile.TemporaryDirectory() as folder, database(engine, folder) as url:
            measure(engine, url, folder)


if __name__ == "__main__":
    main()
