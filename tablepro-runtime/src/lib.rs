//! A framework for MCP servers whose tools cannot break their clients by accident.
