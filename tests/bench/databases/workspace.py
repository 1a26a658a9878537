"""A database and a home folder of a given size, with tablepro-mcp serving them."""

import sqlite3
import subprocess
import tempfile
import time
import uuid
from contextlib import closing
from typing import Any

from client import OURS, Server
from engines import Engine

# The usual size.
TABLES, COLUMNS, SCHEMAS, ROWS, CONNECTIONS, HISTORY, TABS = 100, 50, 10, 10_000, 10, 1_000, 50


def schema(engine: Engine, scale: int) -> str:
    small = "(id INT PRIMARY KEY, order_id INT, name VARCHAR(40), made DATE, amount DECIMAL(10, 2))"
    statements = [f"CREATE TABLE t{n} {small}; INSERT INTO t{n} (id) VALUES (1);" for n in range(TABLES * scale - 2)]
    columns = ", ".join(f"c{n} INT DEFAULT {n}" for n in range(COLUMNS * scale))
    statements.append(f"CREATE TABLE wide ({columns}, PRIMARY KEY (c0), FOREIGN KEY (c1) REFERENCES orders (id));")
    statements += [f"CREATE INDEX by_c{n} ON wide (c{n});" for n in range(2, COLUMNS * scale, 10)]
    if engine.kind == "postgres":
        statements += [f"CREATE SCHEMA s{n};" for n in range(SCHEMAS * scale - 1)]
    return "\n".join([engine.orders(ROWS * scale), *statements])


class Workspace:
    def __init__(self, engine: Engine, scale: int) -> None:
        self.scale = scale
        self.home = tempfile.mkdtemp(dir=engine.folder)
        self.url = engine.create(f"size{scale}", schema(engine, scale))
        for number in range(CONNECTIONS * scale - 1):
            add = [str(OURS), "connections", "add", f"saved{number}", "postgresql://ann@db.invalid/shop"]
            subprocess.run(add, env={"TABLEPRO_HOME": self.home}, check=True, capture_output=True)
        self.server = self.serve()
        self.id = self.server.call("list_connections")["structuredContent"]["connections"][0]["id"]
        for number in range(TABS * scale - 1):
            self.call("open_table_tab", table_name=f"t{number}")
        self.fill_history()

    def serve(self) -> Server:
        return Server([OURS, "serve", "--write", "--connect", self.url, "--export-folder", self.home], self.home)

    def call(self, tool: str, **arguments: Any) -> Any:
        """The result of a tool that takes this workspace's connection."""
        return self.server.call(tool, connection_id=self.id, **arguments)["structuredContent"]

    def fill_history(self) -> None:
        entries = [
            (str(uuid.uuid4()), self.id, f"SELECT name FROM t{number % 10} WHERE id = {number}", time.time())
            for number in range(HISTORY * self.scale)
        ]
        with closing(sqlite3.connect(f"{self.home}/state.db")) as state, state:
            state.executemany("INSERT INTO history VALUES (NULL, ?, ?, 'shop', ?, ?, 1, 1, NULL)", entries)

    def close(self) -> None:
        self.server.close()
