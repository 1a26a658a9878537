"""Measures tablepro-mcp over stdio, and prints Markdown tables. Linux only.

    tests/bench/run databases [sqlite] [postgres] [mysql]

TABLEPRO_MCP names another build of the program.
"""

import sys
from contextlib import closing

import beside_dbhub
import each_tool
import engines
import exports
from workspace import COLUMNS, CONNECTIONS, HISTORY, ROWS, TABLES, TABS, Workspace

# For each row's label, its cell under each heading.
Table = dict[str, dict[str, str]]


def show(corner: str, table: Table) -> None:
    headings = list(dict.fromkeys(heading for row in table.values() for heading in row))
    rows = [[label, *(row.get(heading, "") for heading in headings)] for label, row in table.items()]
    for cells in [[corner, *headings], ["---"] * (1 + len(headings)), *rows]:
        print("|", " | ".join(cells), "|")
    print()


def main() -> None:
    kinds = sys.argv[1:] or list(engines.NAMES)
    if not set(kinds) <= set(engines.NAMES):
        sys.exit(__doc__)
    peers: Table = {}
    tools: Table = {}
    formats: Table = {}
    for kind in kinds:
        name = engines.NAMES[kind]
        with engines.start(kind) as engine:
            peers[name] = dict(zip(beside_dbhub.HEADINGS, beside_dbhub.measure(engine)))
            with closing(Workspace(engine, 1)) as usual, closing(Workspace(engine, 10)) as large:
                few, many = each_tool.measure(usual, kind), each_tool.measure(large, kind)
                short, long = exports.measure(usual), exports.measure(large)
        for case in few:
            tools.setdefault(case, {})[name] = f"{few[case]:.1f} / {many[case]:.1f}"
        for case in short:
            times, peaks = (" / ".join(f"{figure:.1f}" for figure in pair) for pair in zip(short[case], long[case]))
            formats.setdefault(case, {}).update({f"{name}, ms": times, f"{name}, peak MiB": peaks})

    show("Ours / DBHub (ratio)", peers)
    print(
        f"The usual size is {TABLES} tables, one with {COLUMNS} columns and one with {ROWS:,} rows, {CONNECTIONS} connections,"
    )
    print(f"{TABS} tabs and {HISTORY:,} statements of history. Ten times that multiplies them all at once.\n")
    show("Usual size / ten times, ms", tools)
    print(
        "An export to a file has all of the rows, and an inline one a tenth. The peak is that of the whole process.\n"
    )
    show("Usual size / ten times", formats)


if __name__ == "__main__":
    main()
