//! An independent, headless MCP server with the API of the TablePro database client.
