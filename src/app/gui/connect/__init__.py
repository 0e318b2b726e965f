"""“Connect an agent”: what the common MCP clients need to be told."""
