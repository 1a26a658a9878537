"""python_client.py MODE COMMAND...: explores a database through the official SDK, and prints what it found.

The SDK checks each result against the tool's output schema.
"""

import asyncio
import json
import os
import sys
from typing import Any

from mcp import Client, StdioServerParameters


async def explore(mode: Any, command: list[str]) -> dict[str, Any]:
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with Client(server, mode=mode) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            return result.structured_content

        tools = (await client.list_tools()).tools
        connection = (await call("list_connections"))["connections"][0]["id"]
        table = (await call("list_tables", connection_id=connection))["tables"][0]["name"]
        described = await call("describe_table", connection_id=connection, table=table)
        return {
            "revision": client.protocol_version,
            "tools": len(tools),
            "columns": [column["name"] for column in described["columns"]],
            "rows": (await call("execute_query", connection_id=connection, query=f"SELECT * FROM {table}"))["rows"],
            "csv": (await call("export_data", connection_id=connection, format="csv", tables=[table]))["data"],
            "history": (await call("search_query_history", query=""))["entries"][0]["query"],
        }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(asyncio.wait_for(explore(sys.argv[1], sys.argv[2:]), 60))))
