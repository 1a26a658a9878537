"""Times an export in each format, and finds how much memory it takes."""

import os
from contextlib import closing
from statistics import median
from typing import Any

from client import timed
from workspace import ROWS, Workspace

RUNS = 5


def export(space: Workspace, format: str, to_file: bool) -> tuple[float, float]:
    """The median milliseconds, and the peak of a new server in MiB. An inline export has a tenth of the rows."""
    rows = ROWS * space.scale // (1 if to_file else 10)
    arguments = {"connection_id": space.id, "format": format, "tables": ["orders"], "max_rows": rows}
    if to_file:
        arguments["output_path"] = "export"

    def has_every_row(result: Any) -> bool:
        found = result["structuredContent"]
        if not to_file:
            return bool(found["data"].count("neighbour") == rows)
        with open(found["path"], encoding="utf-8") as file:
            written = file.read().count("neighbour")
        os.remove(found["path"])
        return written == rows

    with closing(space.serve()) as server:
        times = [timed(lambda: server.call("export_data", **arguments), has_every_row) for _ in range(RUNS)]
        return median(times), server.mebibytes("VmHWM")


def measure(space: Workspace) -> dict[str, tuple[float, float]]:
    return {
        f"`{format}`, {'to a file' if to_file else 'inline'}": export(space, format, to_file)
        for to_file in (True, False)
        for format in ("csv", "json", "sql")
    }
