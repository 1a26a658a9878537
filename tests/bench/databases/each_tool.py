"""Times each tool and resource of tablepro-mcp in one workspace."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from client import timed
from workspace import COLUMNS, CONNECTIONS, ROWS, SCHEMAS, TABLES, TABS, Workspace

WARM_UPS, RUNS = 2, 9
PHRASE = "I understand this is irreversible"


@dataclass
class Case:
    run: Callable[[], Any]
    check: Callable[[Any], bool]
    # Not timed.
    before: Callable[[], Any] = lambda: None


def has(member: str, value: Any) -> Callable[[Any], bool]:
    return lambda result: bool(result[member] == value)


def counts(member: str, length: int) -> Callable[[Any], bool]:
    return lambda result: len(result[member]) == length


def cases(space: Workspace, kind: str) -> dict[str, Case]:
    scale = space.scale

    def tool(name: str, **arguments: Any) -> Callable[[], Any]:
        return lambda: space.call(name, **arguments)

    def unconnected(name: str, **arguments: Any) -> Callable[[], Any]:
        return lambda: space.server.call(name, **arguments)["structuredContent"]

    def resource(path: str) -> Callable[[], Any]:
        params = {"uri": f"tablepro://connections/{space.id}/{path}"}
        return lambda: json.loads(space.server.request("resources/read", params)["contents"][0]["text"])

    def query(sql: str, **arguments: Any) -> Callable[[], Any]:
        return tool("execute_query", query=sql, **arguments)

    database, rows = space.call("connect")["current_database"], ROWS * scale // 10
    tab = unconnected("list_recent_tabs")()["tabs"][0]["tab_id"]
    some_tables = [f"t{number}" for number in range(TABLES * scale // 10)]
    found = {
        "`list_connections`": Case(unconnected("list_connections"), counts("connections", CONNECTIONS * scale)),
        "`disconnect`": Case(tool("disconnect"), has("status", "disconnected"), tool("connect")),
        "`connect`": Case(
            tool("connect"), has("status", "connected"), lambda: (tool("connect")(), tool("disconnect")())
        ),
        "`get_connection_status`": Case(tool("get_connection_status"), has("status", "connected")),
        "`list_databases`": Case(
            tool("list_databases"), lambda it: (database in it["databases"]) == (kind != "sqlite")
        ),
        "`list_schemas`": Case(tool("list_schemas"), counts("schemas", SCHEMAS * scale * (kind == "postgres"))),
        "`switch_database`": Case(tool("switch_database", database=database), has("status", "switched")),
        "`switch_schema`": Case(tool("switch_schema", schema="public"), has("status", "switched")),
        "`list_tables`": Case(tool("list_tables"), counts("tables", TABLES * scale)),
        "`list_tables`, with row counts": Case(
            tool("list_tables", include_row_counts=True),
            lambda result: sum("row_count" in table for table in result["tables"]) == TABLES * scale,
        ),
        "`describe_table`": Case(tool("describe_table", table="wide"), counts("columns", COLUMNS * scale)),
        "`get_table_ddl`": Case(tool("get_table_ddl", table="wide"), lambda it: f"c{COLUMNS * scale - 1}" in it["ddl"]),
        "The schema resource (100 tables)": Case(resource("schema"), counts("tables", 100)),
        "`search_query_history`, for a phrase": Case(
            tool("search_query_history", query="from t3"), counts("entries", 50)
        ),
        "The history resource": Case(resource("history"), counts("history", 50)),
        "`execute_query`, one row": Case(query("SELECT * FROM orders WHERE id = 7"), counts("rows", 1)),
        "`execute_query`, a tenth of the rows": Case(
            query("SELECT * FROM orders", max_rows=rows), counts("rows", rows)
        ),
        "`execute_query`, a write": Case(
            query("UPDATE orders SET total = total + 1 WHERE id = 7"), has("rows_affected", 1)
        ),
        "`confirm_destructive_operation`": Case(
            tool("confirm_destructive_operation", query="DELETE FROM wide", confirmation_phrase=PHRASE),
            has("rows_affected", 1),
            query("INSERT INTO wide (c0) VALUES (1)"),
        ),
        "`export_data`, a tenth of the tables": Case(
            tool("export_data", format="csv", tables=some_tables), counts("exports", len(some_tables))
        ),
        "`open_connection_window`": Case(tool("open_connection_window"), has("status", "opened")),
        "`open_table_tab`": Case(tool("open_table_tab", table_name="t0"), has("status", "opened")),
        "`focus_query_tab`": Case(unconnected("focus_query_tab", tab_id=tab), has("status", "focused")),
        "`list_recent_tabs`, all of them": Case(
            unconnected("list_recent_tabs", limit=500), lambda result: len(result["tabs"]) >= TABS * scale
        ),
    }
    if kind != "postgres":
        del found["`switch_schema`"]
    return found


def measure(space: Workspace, kind: str) -> dict[str, float]:
    """The median milliseconds of each case."""

    def once(case: Case) -> float:
        case.before()
        return timed(case.run, case.check)

    return {
        name: median([once(case) for _ in range(WARM_UPS + RUNS)][WARM_UPS:])
        for name, case in cases(space, kind).items()
    }
