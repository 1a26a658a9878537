"""Measures tablepro-mcp beside DBHub. The two take turns.

Start is from spawning to the reply to `initialize`.
"""

import time
from contextlib import ExitStack, closing
from statistics import median
from typing import Any

from client import OURS, Server, timed
from engines import ROOT, Engine

DBHUB = ROOT / "target/dbhub/node_modules/@bytebase/dbhub/dist/index.js"
STARTS, WARM_UPS, QUERIES, ROWS = 3, 5, 41, 10_000
HEADINGS = ["Start, ms", "Idle, MiB", "10,000 rows, ms", "500 of ten million rows"]


def has_every_order(result: Any) -> bool:
    return bool(result["content"][0]["text"].count("neighbour") == ROWS)


def is_capped(result: Any) -> bool:
    found = result["structuredContent"]
    return bool(found["row_count"] == 500 and found["is_truncated"])


def compared(pairs: list[tuple[float, float]]) -> str:
    ours, theirs = (median(side) for side in zip(*pairs))
    return f"{ours:.1f} / {theirs:.1f} ({ours / theirs:.3f})"


def measure(engine: Engine) -> list[str]:
    """A cell for each of the headings."""
    create = {"postgres": "UNLOGGED TABLE big", "mysql": "TABLE big ENGINE=MyISAM"}.get(engine.kind, "TABLE big")
    url = engine.create(
        "bench", f"{engine.orders(ROWS)} CREATE {create} AS SELECT i FROM {engine.numbers(10_000_000)};"
    )
    with ExitStack() as stack:
        commands: list[list[Any]] = [
            [OURS, "serve", "--connect", url],
            ["node", DBHUB, "--transport", "stdio", "--dsn", url],
        ]
        servers = [[stack.enter_context(closing(Server(it, engine.folder))) for it in commands] for _ in range(STARTS)]
        ours, theirs = servers[-1]
        connection = ours.call("list_connections")["structuredContent"]["connections"][0]["id"]

        def our_query(sql: str, **options: Any) -> Any:
            return ours.call("execute_query", connection_id=connection, query=sql, **options)

        # DBHub connects as it starts, so ours is measured with its connection open too.
        our_query("SELECT 1")
        theirs.call("execute_sql", sql="SELECT 1")
        time.sleep(0.5)
        idle = (ours.mebibytes("VmRSS"), theirs.mebibytes("VmRSS"))

        capped = median(timed(lambda: our_query("SELECT * FROM big"), is_capped) for _ in range(QUERIES))
        growth = ours.mebibytes("VmHWM") - idle[0]

        sql = "SELECT * FROM orders"
        times = [
            (
                timed(lambda: our_query(sql, max_rows=ROWS), has_every_order),
                timed(lambda: theirs.call("execute_sql", sql=sql), has_every_order),
            )
            for _ in range(WARM_UPS + QUERIES)
        ][WARM_UPS:]
        starts = [(first.start_ms, second.start_ms) for first, second in servers]
        return [compared(starts), compared([idle]), compared(times), f"{capped:.1f} ms, {growth:.1f} MiB more"]
