"""Throw-away databases on SQLite, PostgreSQL and MariaDB."""

import socket
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
NAMES = {"sqlite": "SQLite", "postgres": "PostgreSQL", "mysql": "MariaDB"}


@dataclass
class Engine:
    """A running database server, or for SQLite a folder."""

    kind: str
    folder: str
    port: int = 0

    def create(self, name: str, sql: str) -> str:
        """Makes a database by running `sql` in it, and gives its URL."""
        if self.kind == "sqlite":
            with closing(sqlite3.connect(f"{self.folder}/{name}.db")) as connection:
                connection.executescript(f"BEGIN; {sql} COMMIT")
            return f"sqlite:///{self.folder}/{name}.db"
        url = f"{self.kind}://tester:tester@127.0.0.1:{self.port}"
        if self.kind == "postgres":
            client = ["psql", "-Xq", "-vON_ERROR_STOP=1", f"{url}/postgres"]
            script = f"CREATE DATABASE {name};\n\\c {name}\n{sql} VACUUM ANALYZE;"
        else:
            client = ["mariadb", "--no-defaults", "-h127.0.0.1", f"-P{self.port}", "-utester", "-ptester"]
            script = f"CREATE DATABASE {name}; USE {name}; {sql}"
        subprocess.run(client, input=script, text=True, check=True)
        return f"{url}/{name}?sslmode=disable"

    def numbers(self, count: int) -> str:
        """A table whose column `i` counts from 1."""
        return {
            "sqlite": f"(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {count}) SELECT i FROM n) n",
            "postgres": f"generate_series(1, {count}) n(i)",
            "mysql": f"(SELECT seq AS i FROM seq_1_to_{count}) n",
        }[self.kind]

    def orders(self, rows: int) -> str:
        """The SQL that makes the table `orders`."""
        return f"""
            CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), total DECIMAL(10, 2), placed DATE, note TEXT);
            INSERT INTO orders SELECT i, replace('customer #', '#', CAST(i AS CHAR(6))), i * 0.37, '2026-03-01',
                'leave it with the neighbour' FROM {self.numbers(rows)};
        """


@contextmanager
def start(kind: str) -> Iterator[Engine]:
    with tempfile.TemporaryDirectory() as folder:
        if kind == "sqlite":
            yield Engine(kind, folder)
            return
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [str(ROOT / "tablepro-tools/tests/tablepro/support/server.sh"), kind, str(port)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            assert server.stdout and server.stdout.readline().startswith(b"/"), "the database server did not start"
            yield Engine(kind, folder, port)
